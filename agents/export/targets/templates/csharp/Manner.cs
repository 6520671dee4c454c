// A tier's manner: the rules' marks, then what it notices, then what it never plays, and last its scores.
namespace Ladderproof
{
    using System;
    using System.Collections.Generic;
    using System.Linq;

    public static partial class Tiers
    {
        /// <summary>What a move lets the opponent do, which is whichever seat of another side moves next. A tier that notices prefers the lowest.</summary>
        enum Danger { None, AllowsWin, LosesAtOnce }

        /// <summary>The habits that a tier follows on top of its scores. A move here is an index into the legal actions.</summary>
        sealed class Manner
        {
            /// <summary>This index in a move's stream of numbers is past any that a search uses.</summary>
            const int LookStream = 1 << 21;

            public const int NoticingDraw = 0, CopyDraw = 1, FirstRedraw = 2;

            /// <summary>A look tries only this many moves of a position, those with the best scores.</summary>
            public readonly int Sight;

            /// <summary>An exact game has no luck and no secrets.</summary>
            public readonly bool IsExact, HasScore;

            /// <summary>The chance, in millionths, that at a move the tier looks for a win and for a threat.</summary>
            readonly int noticing;

            /// <summary>By seat, the moves that are made only to win, to stop a win, or for want of any other.</summary>
            readonly long[][] neverNumbers;
            readonly string[][] neverNames;

            /// <summary>The tier obeys the marks that the rules give to this name, unless it is empty.</summary>
            readonly string marks;

            /// <summary>Without names of its own, a move is called by its text.</summary>
            readonly bool hasNames;

            public Manner(Json data)
            {
                noticing = data["noticing"].Int;
                Sight = data["sight"].Int;
                neverNumbers = data["never"].Each(moves => moves.Items.OfType<double>().Select(n => (long)n).ToArray());
                neverNames = data["never"].Each(moves => moves.Items.OfType<string>().ToArray());
                marks = data["marks"].Text.ToLowerInvariant();
                IsExact = data["exact"].Int != 0;
                HasScore = data["hasScore"].Int != 0;
                hasNames = data["hasNames"].Int != 0;
            }

            public Steps<TAction> Choose<TState, TAction>(Player player, Position<TState, TAction> position, long seed, int ply)
                where TState : class
            {
                position.Require(
                    marks: marks != "", names: hasNames && neverNames.Any(names => names.Length > 0),
                    copies: noticing > 0, scores: noticing > 0 && HasScore);
                TAction[] legal = position.Legal();
                if (legal.Length == 1) return OneStep(() => legal[0]);
                return AndThen<Wide[], TAction>(player.Scores(position, seed, ply), scores => ChooseFrom(scores, player, position, seed, ply));
            }

            Steps<TAction> ChooseFrom<TState, TAction>(Wide[] scores, Player player, Position<TState, TAction> position, long seed, int ply)
                where TState : class
            {
                TAction[] legal = position.Legal();
                int[] permitted = Permitted(position, legal), usual = Usual(position, legal, permitted);
                int intended = usual[player.PickIndex(Array.ConvertAll(usual, move => scores[move]), seed, ply)];
                long lookSeed = Draw(Draw(seed, ply), LookStream);
                bool notices = Draw(lookSeed, NoticingDraw) % 1000000 < noticing;
                if (!notices || permitted.Length == 1) return OneStep(() => legal[intended]);

                // Take an obvious win. LINQ's sorting keeps equals in their order.
                var lookout = new Lookout<TState, TAction>(
                    this, position, lookSeed, reply => player.ScoresAtAGlance(reply, ply + 1));
                int[] ranked = permitted.OrderByDescending(move => scores[move]).ToArray();
                TAction win;
                if (lookout.FindsWin(ranked.Select(move => legal[move]), out win)) return OneStep(() => win);

                // If the intended move is dangerous, seek a safer one, among the usual moves before the rest. Each is a step.
                int safest = intended;
                Danger least = lookout.DangerOf(legal[intended]);
                var untried = new Queue<int>(ranked.Where(move => move != intended).OrderBy(move => Array.BinarySearch(usual, move) < 0));
                Func<bool> tryAnother = () =>
                {
                    if (least == Danger.None || untried.Count == 0) return false;
                    int move = untried.Dequeue();
                    Danger danger = lookout.DangerAtBest(legal[move]);
                    if (danger >= least) return true;
                    safest = move;
                    least = danger;
                    return true;
                };
                return Repeated(tryAnother, () => legal[safest]);
            }

            /// <summary>The moves marked "always" if there are any, else those not marked "never", else all.</summary>
            int[] Permitted<TState, TAction>(Position<TState, TAction> position, TAction[] legal) where TState : class
            {
                int[] all = Enumerable.Range(0, legal.Length).ToArray();
                if (marks == "") return all;
                string[] words = Array.ConvertAll(legal, action => OwnMark(position.Mark(action)));
                int[] always = Array.FindAll(all, move => words[move] == "always");
                int[] notNever = Array.FindAll(all, move => words[move] != "never");
                return always.Length > 0 ? always : notNever.Length > 0 ? notNever : all;
            }

            /// <summary>What a mark asks of this tier, whatever the case of its name.</summary>
            string OwnMark(object mark)
            {
                if (mark is Dictionary<string, object> byTier)
                    mark = byTier.FirstOrDefault(entry => entry.Key.ToLowerInvariant() == marks).Value;
                if (mark == null || Equals(mark, "never") || Equals(mark, "always")) return (string)mark;
                throw new ArgumentException(
                    $"ActionMark must give \"never\", \"always\", null, or those by tier, not {Shown(mark)}");
            }

            /// <summary>The permitted moves less those that the tier never plays, if any remain.</summary>
            int[] Usual<TState, TAction>(Position<TState, TAction> position, TAction[] legal, int[] permitted)
                where TState : class
            {
                int seat = position.ToMove().Value;
                long[] numbers = neverNumbers[seat];
                string[] names = neverNames[seat];
                Func<TAction, bool> isBanned = action =>
                    (numbers.Length > 0 && numbers.Contains(ActionNumber(action))) ||
                    (names.Length > 0 && names.Contains(hasNames ? position.Name(action) : Plain.Text(action)));
                int[] usual = Array.FindAll(permitted, move => !isBanned(legal[move]));
                return usual.Length > 0 ? usual : permitted;
            }
        }

        /// <summary>
        /// The looks of the seat to move in one position, which is never changed. A win is obvious if a short look
        /// finds its line of moves, and the line still wins each time that the seat's unknowns are drawn anew.
        /// </summary>
        sealed class Lookout<TState, TAction> where TState : class
        {
            /// <summary>After the first move of a turn, a look tries at most this many further moves in all.</summary>
            const int MostFollowUps = 100;

            /// <summary>A look follows a turn, which is all that one seat plays in a row, for at most this many moves.</summary>
            const int LongestTurn = 6;

            /// <summary>With luck or secrets, a line must win in this many copies of the position.</summary>
            const int Redraws = 5;

            struct Step
            {
                public int Seat;
                public TAction Action;
            }

            /// <summary>A position later in the turn. The lead is that of the seat whose turn it is.</summary>
            sealed class Branch
            {
                public double Lead;
                public Step[] Line;
                public Position<TState, TAction> Position;
            }

            static readonly Step[] NoMoves = new Step[0];

            readonly Manner manner;
            readonly Position<TState, TAction> start;
            readonly int own, longestTurn;
            readonly long lookSeed, copySeed;

            /// <summary>Scores the opponent's replies, to say which of them to try.</summary>
            readonly Func<Position<TState, TAction>, Wide[]> glance;

            /// <summary>The opponent's winning lines so far. Most moves that fail to block meet the same one.</summary>
            readonly List<Step[]> threats = new List<Step[]>();

            public Lookout(
                Manner manner, Position<TState, TAction> start, long lookSeed, Func<Position<TState, TAction>, Wide[]> glance)
            {
                this.manner = manner;
                this.start = start;
                this.lookSeed = lookSeed;
                this.glance = glance;
                own = start.ToMove().Value;
                longestTurn = start.Seating.Seats > 1 ? LongestTurn : 1; // In a game for one, each move is a turn.
                copySeed = Draw(lookSeed, Manner.CopyDraw);
            }

            /// <summary>Finds the first move of an obvious win in this turn. The actions are tried in their order.</summary>
            public bool FindsWin(IEnumerable<TAction> actions, out TAction first)
            {
                Step[] line = WinningLine(start, own, actions, NoMoves);
                first = line == null ? default(TAction) : line[0].Action;
                return line != null;
            }

            /// <summary>What a move lets the opponent do, which is nothing yet if the same seat moves again.</summary>
            public Danger DangerOf(TAction action)
            {
                Position<TState, TAction> after = Tried(start, action);
                return TurnGoesOn(after) ? Danger.None : DangerIn(after, Longer(NoMoves, own, action));
            }

            /// <summary>As DangerOf, but a turn that goes on is safe only if one further move ends it safely.</summary>
            public Danger DangerAtBest(TAction action)
            {
                Position<TState, TAction> after = Tried(start, action);
                Step[] line = Longer(NoMoves, own, action);
                if (!TurnGoesOn(after)) return DangerIn(after, line);
                foreach (TAction followUp in after.Legal().Take(MostFollowUps))
                {
                    Position<TState, TAction> end = Tried(after, followUp);
                    if (end.ToMove() != own && DangerIn(end, Longer(line, own, followUp)) == Danger.None) return Danger.None;
                }
                return Danger.AllowsWin;
            }

            bool TurnGoesOn(Position<TState, TAction> after) => after.ToMove() == own && longestTurn > 1;

            /// <summary>The danger in a position where the line has ended the turn or the game.</summary>
            Danger DangerIn(Position<TState, TAction> position, Step[] line)
            {
                if (position.ToMove() == null)
                {
                    if (start.Seating.AimsAtScore) return Danger.None; // To stop with a good score may be the best that can be done.
                    bool isLost = position.Ending().OutcomeFor(own) == Outcome.Lost && AlwaysEnds(line, Outcome.Lost);
                    return isLost ? Danger.LosesAtOnce : Danger.None;
                }
                int opponent = position.ToMove().Value;
                if (!start.Seating.AreRivals(opponent, own)) return Danger.None;
                if (threats.Any(known => AlwaysEnds(line.Concat(known), Outcome.Lost))) return Danger.AllowsWin;
                TAction[] legal = position.Legal();
                IEnumerable<TAction> replies = legal;
                if (legal.Length > manner.Sight)
                {
                    Wide[] scores = glance(position);
                    replies = Enumerable.Range(0, legal.Length).OrderByDescending(k => scores[k]).Select(k => legal[k]);
                }
                Step[] threat = WinningLine(position, opponent, replies, line);
                if (threat == null) return Danger.None;
                threats.Add(threat);
                return Danger.AllowsWin;
            }

            /// <summary>A line that begins with one of the first moves, and obviously wins in this turn, or else null.</summary>
            Step[] WinningLine(Position<TState, TAction> position, int seat, IEnumerable<TAction> first, Step[] before)
            {
                var branches = new List<Branch>();
                var branch = new Branch { Line = NoMoves, Position = position };
                TAction[] actions = first.Take(manner.Sight).ToArray();
                Outcome ownOutcome = seat == own ? Outcome.Won : Outcome.Lost;
                int followUpsLeft = Math.Min(manner.Sight, MostFollowUps);
                while (true)
                {
                    // Stop at the first move that wins, and keep those after which the turn goes on.
                    foreach (TAction action in actions)
                    {
                        Position<TState, TAction> after = Tried(branch.Position, action);
                        Step[] line = Longer(branch.Line, seat, action);
                        int? mover = after.ToMove();
                        if (mover == null && after.Ending().IsWonBy(seat) && AlwaysEnds(before.Concat(line), ownOutcome)) return line;
                        if (mover != seat || line.Length >= longestTurn) continue;
                        double lead = manner.HasScore ? after.Lead(seat) : 0;
                        branches.Add(new Branch { Lead = lead, Line = line, Position = after });
                    }
                    if (branches.Count == 0 || followUpsLeft == 0) return null;

                    // Go on from the largest lead. Of equal leads, take the one that was reached first.
                    branch = branches.Aggregate((best, each) => each.Lead > best.Lead ? each : best);
                    branches.Remove(branch);
                    actions = branch.Position.Legal().Take(followUpsLeft).ToArray();
                    followUpsLeft -= actions.Length;
                }
            }

            /// <summary>Whether the line can be played from the start, with this outcome for the seat that looks, in every fresh copy.</summary>
            bool AlwaysEnds(IEnumerable<Step> line, Outcome outcome) => Enumerable.Range(0, manner.IsExact ? 1 : Redraws)
                .All(number => EndsIn(start.Copy(Draw(lookSeed, Manner.FirstRedraw + number)), line, outcome));

            bool EndsIn(Position<TState, TAction> copy, IEnumerable<Step> line, Outcome outcome)
            {
                foreach (Step step in line)
                {
                    if (copy.ToMove() != step.Seat) return false;
                    TAction[] legal = copy.Legal();
                    long number = ActionNumber(step.Action);
                    int index = Array.FindIndex(legal, action => ActionNumber(action) == number);
                    if (index < 0) return false;
                    copy.Play(legal[index]);
                    if (copy.ToMove() == null) return copy.Ending().OutcomeFor(own) == outcome;
                }
                return false;
            }

            Position<TState, TAction> Tried(Position<TState, TAction> position, TAction action)
            {
                Position<TState, TAction> copy = position.Copy(copySeed);
                copy.Play(action);
                return copy;
            }

            static Step[] Longer(Step[] line, int seat, TAction action)
            {
                Array.Resize(ref line, line.Length + 1);
                line[line.Length - 1] = new Step { Seat = seat, Action = action };
                return line;
            }
        }
    }
}
