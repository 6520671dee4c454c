namespace Ladderproof
{
    using System;
    using System.Collections;
    using System.Collections.Generic;

    /// <summary>
    /// How the tiers read and play your state. Give them the very rules that were measured.
    /// Every tier needs the mover and the legal actions, and says so if it needs one of the others.
    /// An action is an integer, or else anything whose ToString() tells it from the others.
    /// </summary>
    public sealed class Rules<TState, TAction> where TState : class
    {
        /// <summary>The seat to move, or null once the game is over.</summary>
        public Func<TState, int?> ToMove { get; set; }

        public Func<TState, IEnumerable<TAction>> LegalActions { get; set; }

        /// <summary>What a seat sees: numbers, text, enums, lists, dictionaries and objects.</summary>
        public Func<TState, int, object> Observation { get; set; }

        /// <summary>Rows of the owner's seat, or -1 (empty). It stands in for a missing observation.</summary>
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

        /// <summary>The seat that won, or null for a draw or a failure.</summary>
        public Func<TState, int?> Winner { get; set; }

        /// <summary>In place of Winner, where several may win: a seat, a list of seats, or null.</summary>
        public Func<TState, object> Winners { get; set; }

        /// <summary>A copy in which all that the seat to move can't know is drawn anew from the seed.</summary>
        public Func<TState, long, TState> SearchCopy { get; set; }

        /// <summary>In place of ToMove: a seat, a list of the seats that choose at once, or null once the game is over.</summary>
        public Func<TState, object> SeatsToMove { get; set; }

        /// <summary>Changes the state, given the move of each seat that chooses at once.</summary>
        public Action<TState, Dictionary<int, TAction>> PlayTogether { get; set; }

        /// <summary>LegalActions for one seat. Each "ForSeat" also serves in ordinary turns, if its namesake is left out.</summary>
        public Func<TState, int, IEnumerable<TAction>> LegalActionsForSeat { get; set; }

        public Func<TState, int, IEnumerable> ActionFeaturesForSeat { get; set; }

        public Func<TState, TAction, int, string> ActionNameForSeat { get; set; }

        public Func<TState, TAction, int, object> ActionMarkForSeat { get; set; }

        public Func<TState, long, int, TState> SearchCopyForSeat { get; set; }
    }
}
