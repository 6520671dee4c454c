// Who sits at the table, and what a finished game is worth to each seat.
namespace Ladderproof
{
    using System;
    using System.Linq;

    public static partial class Tiers
    {
        /// <summary>How a game ended for one seat. A win that is shared with other sides is a win.</summary>
        enum Outcome { Lost = -1, Drawn, Won }

        /// <summary>A board's seats, grouped into sides. A side is the seats that win together.</summary>
        sealed class Seating
        {
            /// <summary>Two opponents take turns on any board that lists no seating.</summary>
            public static readonly Seating Duel = new Seating(Json.Parse("{\"sides\": [[0], [1]], \"sideOf\": [0, 1], \"pot\": 2}"));

            /// <summary>By seat, the index of its side.</summary>
            public readonly int[] SideOf;

            /// <summary>The winning sides share this many points, and all sides do in a draw.</summary>
            public readonly int Pot;

            /// <summary>The game has one side and a score, so that one failure may be better than another.</summary>
            public readonly bool AimsAtScore;

            readonly int[][] sides;

            public Seating(Json data)
            {
                sides = data["sides"].Each(side => side.Ints);
                SideOf = data["sideOf"].Ints;
                Pot = data["pot"].Int;
                AimsAtScore = data["aimsAtScore"].Int != 0;
            }

            public int Seats => SideOf.Length;

            public int Sides => sides.Length;

            public bool AreRivals(int seat, int other) => SideOf[seat] != SideOf[other];

            /// <summary>A seat that one of the rules' methods gave, once it is known to be at the table.</summary>
            public int Checked(int seat, string method)
            {
                if (seat >= 0 && seat < Seats) return seat;
                throw new ArgumentException($"{method} gave {seat}, but the seats are 0 to {Seats - 1}, and null is nobody");
            }

            /// <summary>The ending of a game that these seats won. If all rivals did, it is a draw.</summary>
            public Ending EndingOf(int[] winners)
            {
                var ending = new Ending { Seating = this };
                foreach (int seat in winners)
                {
                    if (!ending.IsWonBy(seat)) ending.WinnerCount++;
                    ending.WinnerBits |= 1 << SideOf[seat];
                }
                return Sides > 1 && ending.WinnerCount == Sides ? new Ending { Seating = this } : ending;
            }

            /// <summary>The score of the seat's side, less the mean of the other sides'. A side's is the mean of its seats'.</summary>
            public double Lead(double[] scores, int seat)
            {
                if (scores.Length != Seats) throw new ArgumentException("Scores must give a number for each seat");
                double own = 0, others = 0;
                for (int side = 0; side < Sides; side++)
                {
                    double total = 0;
                    foreach (int each in sides[side]) total += scores[each];
                    if (side == SideOf[seat]) own = total / sides[side].Length;
                    else others += total / sides[side].Length;
                }
                return Sides > 1 ? own - others / (Sides - 1) : own;
            }
        }

        /// <summary>Which sides won a finished game. None did in a draw, or with one side in a failure.</summary>
        struct Ending
        {
            public Seating Seating;

            /// <summary>Bit k is set if side k won, and so many sides did.</summary>
            public int WinnerBits, WinnerCount;

            public bool IsWonBy(int seat) => (WinnerBits >> Seating.SideOf[seat] & 1) != 0;

            public Outcome OutcomeFor(int seat) =>
                IsWonBy(seat) ? Outcome.Won : WinnerCount > 0 || Seating.Sides == 1 ? Outcome.Lost : Outcome.Drawn;

            /// <summary>The part of the pot that the seat's side takes.</summary>
            public int PointsFor(int seat) =>
                IsWonBy(seat) ? Seating.Pot / WinnerCount : OutcomeFor(seat) == Outcome.Drawn ? Seating.Pot / Seating.Sides : 0;
        }
    }
}
