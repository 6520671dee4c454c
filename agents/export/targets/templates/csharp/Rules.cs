namespace Ladderproof
{
    using System;
    using System.Collections;
    using System.Collections.Generic;
    using System.Linq;

    /// <summary>
    /// How the tiers read and play your state. Give them the very rules that were measured.
    /// Every tier needs ToMove and LegalActions, and says so if it needs one of the others.
    /// An action is an integer, or else anything whose ToString() tells it from the others.
    /// </summary>
    public sealed class Rules<TState, TAction> where TState : class
    {
        /// <summary>0 or 1, or null once the game is over.</summary>
        public Func<TState, int?> ToMove { get; set; }

        public Func<TState, IEnumerable<TAction>> LegalActions { get; set; }

        /// <summary>What a seat sees: numbers, text, enums, lists, dictionaries and objects.</summary>
        public Func<TState, int, object> Observation { get; set; }

        /// <summary>Rows of 0, 1 (the owner) or -1 (empty). It stands in for a missing observation.</summary>
        public Func<TState, IEnumerable> Grid { get; set; }

        /// <summary>A row of numbers for each legal action, in the order of Tiers.Features.</summary>
        public Func<TState, IEnumerable> ActionFeatures { get; set; }

        public Func<TState, TAction, string> ActionName { get; set; }

        /// <summary>"never", "always", null, or a dictionary of those by tier name.</summary>
        public Func<TState, TAction, object> ActionMark { get; set; }

        /// <summary>Each seat's points.</summary>
        public Func<TState, IEnumerable> Scores { get; set; }

        /// <summary>Changes the state.</summary>
        public Action<TState, TAction> Play { get; set; }

        /// <summary>0 or 1, or null for a draw.</summary>
        public Func<TState, int?> Winner { get; set; }

        /// <summary>A copy in which all that the seat to move can't know is drawn anew from the seed.</summary>
        public Func<TState, long, TState> SearchCopy { get; set; }
    }

    public static partial class Tiers
    {
        /// <summary>A client's state, in the terms that the tiers work in.</summary>
        struct Position<TState, TAction> where TState : class
        {
            readonly Rules<TState, TAction> rules;
            readonly TState state;

            public Position(Rules<TState, TAction> rules, TState state)
            {
                if (rules == null) throw new ArgumentNullException(nameof(rules));
                if (state == null) throw new ArgumentNullException(nameof(state));
                this.rules = rules;
                this.state = state;
            }

            public int? ToMove() => Needed(rules.ToMove, nameof(rules.ToMove))(state);

            public int? Winner() => Needed(rules.Winner, nameof(rules.Winner))(state);

            public void Play(TAction action) => Needed(rules.Play, nameof(rules.Play))(state, action);

            public string Name(TAction action)
            {
                using (new InvariantCulture()) return Needed(rules.ActionName, nameof(rules.ActionName))(state, action);
            }

            /// <summary>Returns a move's mark as plain data.</summary>
            public object Mark(TAction action) => Plain.Of(Needed(rules.ActionMark, nameof(rules.ActionMark))(state, action));

            /// <summary>Throws now, and not at some rare move, if the rules lack what a manner calls.</summary>
            public void Require(bool marks, bool names, bool copies, bool scores)
            {
                if (marks) Needed(rules.ActionMark, nameof(rules.ActionMark));
                if (names) Needed(rules.ActionName, nameof(rules.ActionName));
                if (scores) Needed(rules.Scores, nameof(rules.Scores));
                if (!copies) return;
                Needed(rules.SearchCopy, nameof(rules.SearchCopy));
                Needed(rules.Play, nameof(rules.Play));
                Needed(rules.Winner, nameof(rules.Winner));
            }

            public double[][] Grid() => Plain.Rows(Needed(rules.Grid, nameof(rules.Grid))(state));

            public void RequireUnfinished()
            {
                if (ToMove() == null) throw new ArgumentException("the game is over: there is no legal action");
            }

            public TAction[] Legal()
            {
                TAction[] legal = Needed(rules.LegalActions, nameof(rules.LegalActions))(state).ToArray();
                if (legal.Length == 0) throw new ArgumentException("there is no legal action");
                return legal;
            }

            public double[][] Features(int actions)
            {
                if (Tiers.Features.Count == 0) return Enumerable.Repeat(new double[0], actions).ToArray();
                double[][] rows = Plain.Rows(Needed(rules.ActionFeatures, nameof(rules.ActionFeatures))(state));
                if (rows.Length != actions)
                    throw new ArgumentException($"ActionFeatures gave {rows.Length} rows, not {actions}");
                return CheckedRows(rows);
            }

            /// <summary>Returns what the seat sees as plain data, which the caller may change.</summary>
            public object View(int seat)
            {
                using (new InvariantCulture())
                {
                    object seen = rules.Observation?.Invoke(state, seat) ?? rules.Grid?.Invoke(state);
                    return Plain.Of(Needed(seen, "Observation or Rules.Grid"));
                }
            }

            /// <summary>The first seat's points less the second's.</summary>
            public double Lead()
            {
                double[] points = Plain.Numbers(Needed(rules.Scores, nameof(rules.Scores))(state));
                if (points.Length != 2) throw new ArgumentException("Scores must give a number for each seat");
                return points[0] - points[1];
            }

            public bool HasScores => rules.Scores != null;

            public Position<TState, TAction> Copy(long seed)
            {
                TState copy = Needed(rules.SearchCopy, nameof(rules.SearchCopy))(state, seed);
                if (copy == state) throw new ArgumentException("SearchCopy gave the state itself, and no copy");
                return new Position<TState, TAction>(rules, copy);
            }

            static T Needed<T>(T given, string name) where T : class
            {
                if (given == null) throw new InvalidOperationException($"this tier needs Rules.{name}");
                return given;
            }
        }
    }
}
