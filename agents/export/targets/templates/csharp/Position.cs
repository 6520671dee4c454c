// Reading and playing your state, one seat at a time.
namespace Ladderproof
{
    using System;
    using System.Collections;
    using System.Collections.Generic;
    using System.Linq;

    public static partial class Tiers
    {
        /// <summary>
        /// A client's state, in which a single seat is always to move. Seats that choose at once are asked in rising
        /// order, and the state hears nothing until it is given all their moves. Only copies and replays hold such moves.
        /// </summary>
        sealed class Position<TState, TAction> where TState : class
        {
            /// <summary>A copy's numbers from this index on guess the seats' choices, and are apart from its luck's.</summary>
            const int GuessStream = 1 << 22;

            public readonly Seating Seating;
            readonly Rules<TState, TAction> rules;
            readonly TState state;
            int? mover;

            /// <summary>These seats now choose at once, in rising order. It is null in an ordinary turn.</summary>
            int[] choosers;

            /// <summary>The moves that are held back, by seat, or null if there are none.</summary>
            SortedDictionary<int, TAction> chosen;

            public Position(
                Rules<TState, TAction> rules, TState state, Seating seating, SortedDictionary<int, TAction> chosen = null)
            {
                if (rules == null) throw new ArgumentNullException(nameof(rules));
                if (state == null) throw new ArgumentNullException(nameof(state));
                this.rules = rules;
                this.state = state;
                this.chosen = chosen;
                Seating = seating;
                FindMover();
            }

            public int? ToMove() => mover;

            /// <summary>Makes a seat the mover, and returns how many choose before it, each of which takes a ply.</summary>
            public int TurnTo(int? seat)
            {
                int[] movers = choosers ?? (mover == null ? new int[0] : new[] { mover.Value });
                if (movers.Length == 0) throw new ArgumentException("the game is over: there is no legal action");
                if (seat == null && movers.Length > 1)
                    throw new ArgumentException($"seats {string.Join(", ", movers)} choose at once: give the seat after the ply");
                mover = seat ?? movers[0];
                int before = Array.IndexOf(movers, mover.Value);
                if (before < 0) throw new ArgumentException($"seat {seat} is not to move: the rules give {string.Join(", ", movers)}");
                return before;
            }

            /// <summary>Makes the mover's move, or holds it back if other seats have yet to choose.</summary>
            public void Play(TAction action)
            {
                if (choosers == null) Needed(rules.Play, nameof(rules.Play))(state, action);
                else
                {
                    if (chosen == null) chosen = new SortedDictionary<int, TAction>();
                    chosen[mover.Value] = action;
                    if (chosen.Count == choosers.Length)
                    {
                        Needed(rules.PlayTogether, nameof(rules.PlayTogether))(state, new Dictionary<int, TAction>(chosen));
                        chosen = null;
                    }
                }
                FindMover();
            }

            /// <summary>A search copy. It has no held move, but a guess for every seat that chooses along with the mover.</summary>
            public Position<TState, TAction> Copy(long seed)
            {
                TState copy = GoesBySeat(rules.SearchCopyForSeat, rules.SearchCopy)
                    ? rules.SearchCopyForSeat(state, seed, mover.Value)
                    : Needed(rules.SearchCopy, nameof(rules.SearchCopy))(state, seed);
                if (copy == state) throw new ArgumentException("SearchCopy gave the state itself, and no copy");
                if (choosers == null) return new Position<TState, TAction>(rules, copy, Seating);
                var guesses = new SortedDictionary<int, TAction>();
                foreach (int seat in choosers)
                {
                    if (seat == mover) continue;
                    TAction[] legal = LegalFor(copy, seat);
                    guesses[seat] = legal[Draw(seed, GuessStream + seat) % legal.Length];
                }
                return new Position<TState, TAction>(rules, copy, Seating, guesses);
            }

            public TAction[] Legal() => choosers != null || GoesBySeat(rules.LegalActionsForSeat, rules.LegalActions)
                ? LegalFor(state, mover.Value)
                : Listed(Needed(rules.LegalActions, nameof(rules.LegalActions))(state));

            public double[][] Features(int actions)
            {
                if (Tiers.Features.Count == 0) return Enumerable.Repeat(new double[0], actions).ToArray();
                double[][] rows = Plain.Rows(choosers != null || GoesBySeat(rules.ActionFeaturesForSeat, rules.ActionFeatures)
                    ? Needed(rules.ActionFeaturesForSeat, nameof(rules.ActionFeaturesForSeat))(state, mover.Value)
                    : Needed(rules.ActionFeatures, nameof(rules.ActionFeatures))(state));
                if (rows.Length != actions)
                    throw new ArgumentException($"ActionFeatures gave {rows.Length} rows, not {actions}");
                return CheckedRows(rows);
            }

            public string Name(TAction action)
            {
                using (new InvariantCulture())
                {
                    return GoesBySeat(rules.ActionNameForSeat, rules.ActionName)
                        ? rules.ActionNameForSeat(state, action, mover.Value)
                        : Needed(rules.ActionName, nameof(rules.ActionName))(state, action);
                }
            }

            /// <summary>Returns a move's mark as plain data.</summary>
            public object Mark(TAction action) => Plain.Of(GoesBySeat(rules.ActionMarkForSeat, rules.ActionMark)
                ? rules.ActionMarkForSeat(state, action, mover.Value)
                : Needed(rules.ActionMark, nameof(rules.ActionMark))(state, action));

            /// <summary>Throws now, and not at some rare move, if the rules lack what a manner calls.</summary>
            public void Require(bool marks, bool names, bool copies, bool scores)
            {
                if (marks && rules.ActionMarkForSeat == null) Needed(rules.ActionMark, nameof(rules.ActionMark));
                if (names && rules.ActionNameForSeat == null) Needed(rules.ActionName, nameof(rules.ActionName));
                if (scores) Needed(rules.Scores, nameof(rules.Scores));
                if (!copies) return;
                if (rules.SearchCopyForSeat == null) Needed(rules.SearchCopy, nameof(rules.SearchCopy));
                if (rules.PlayTogether == null) Needed(rules.Play, nameof(rules.Play));
                if (rules.Winners == null) Needed(rules.Winner, nameof(rules.Winner));
            }

            public double[][] Grid() => Plain.Rows(Needed(rules.Grid, nameof(rules.Grid))(state));

            /// <summary>Returns what the seat sees as plain data, which the caller may change.</summary>
            public object View(int seat)
            {
                using (new InvariantCulture())
                {
                    object seen = rules.Observation?.Invoke(state, seat) ?? rules.Grid?.Invoke(state);
                    return Plain.Of(Needed(seen, "Observation or Rules.Grid"));
                }
            }

            public bool HasScores => rules.Scores != null;

            /// <summary>How far the seat's side leads in score.</summary>
            public double Lead(int seat) => Seating.Lead(Plain.Numbers(Needed(rules.Scores, nameof(rules.Scores))(state)), seat);

            /// <summary>How the game ended, once it is over.</summary>
            public Ending Ending()
            {
                if (rules.Winners != null) return Seating.EndingOf(SeatsIn(rules.Winners(state), nameof(rules.Winners)));
                int? winner = Needed(rules.Winner, "Winner or Rules.Winners")(state);
                return Seating.EndingOf(winner == null ? new int[0] : new[] { Seating.Checked(winner.Value, nameof(rules.Winner)) });
            }

            void FindMover()
            {
                choosers = null;
                if (rules.SeatsToMove == null)
                {
                    mover = Needed(rules.ToMove, "ToMove or Rules.SeatsToMove")(state);
                    if (mover != null) Seating.Checked(mover.Value, nameof(rules.ToMove));
                    return;
                }
                object given = rules.SeatsToMove(state);
                int[] seats = SeatsIn(given, nameof(rules.SeatsToMove));
                if (given is IEnumerable) choosers = seats;
                mover = seats.Where(seat => chosen == null || !chosen.ContainsKey(seat)).Cast<int?>().FirstOrDefault();
            }

            /// <summary>The seats in an answer that is a seat, a list of seats, or null, in rising order.</summary>
            int[] SeatsIn(object given, string method)
            {
                if (given == null) return new int[0];
                var listed = given is IEnumerable items ? items.Cast<object>() : new[] { given };
                return listed.Select(seat => Seating.Checked(Convert.ToInt32(seat), method)).OrderBy(seat => seat).ToArray();
            }

            /// <summary>Whether to call the form of a method that takes the mover's seat, and not its plain form.</summary>
            bool GoesBySeat(Delegate forSeat, Delegate plain) => forSeat != null && (choosers != null || plain == null);

            TAction[] LegalFor(TState asked, int seat) =>
                Listed(Needed(rules.LegalActionsForSeat, nameof(rules.LegalActionsForSeat))(asked, seat));

            static TAction[] Listed(IEnumerable<TAction> actions)
            {
                TAction[] legal = actions.ToArray();
                if (legal.Length == 0) throw new ArgumentException("there is no legal action");
                return legal;
            }

            static T Needed<T>(T given, string name) where T : class
            {
                if (given == null) throw new InvalidOperationException($"this tier needs Rules.{name}");
                return given;
            }
        }
    }
}
