// The dial: levels between the tiers, and the level that suits a person.
namespace Ladderproof
{
    using System;
    using System.Collections.Generic;
    using System.Linq;

    /// <summary>One of a person's games.</summary>
    public struct PlayedGame
    {
        public double Level;

        /// <summary>Their part of the win: 1 for a win, 0 for a loss, and 0.5 for a draw between two.</summary>
        public double Result;

        public PlayedGame(double level, double result)
        {
            Level = level;
            Result = result;
        }
    }

    public static partial class Tiers
    {
        static readonly Dial[] Dials = LevelRows().Select(row => new Dial(Json.Parse(row))).ToArray();

        /// <summary>
        /// The level for a person's next game, at which they should take this share. The games are their earlier ones,
        /// oldest first. Keep the level for the whole game.
        /// </summary>
        public static double NextLevel(IEnumerable<PlayedGame> games, double share = 0.5, object board = null) =>
            DialOn(board ?? Dials.FirstOrDefault()?.Board ?? "default").NextLevel(games.ToArray(), share);

        static Dial DialOn(object board) => Array.Find(Dials, dial => dial.Board == Plain.Text(board))
            ?? throw new ArgumentException(
                $"there are no levels on board {Plain.Text(board)}: they are on {string.Join(", ", Dials.Select(dial => dial.Board))}");

        /// <summary>How many thousandths of a step a level is above the lowest tier.</summary>
        static int PlaceOnDial(double level)
        {
            if (level >= 1 && level <= Names.Count) return (int)Math.Floor((level - 1) * 1000 + 0.5);
            throw new ArgumentException($"a level is a number from 1 to {Names.Count}, not {Plain.Text(level)}");
        }

        /// <summary>What `build` or `levels` has measured on one board.</summary>
        sealed class Dial
        {
            /// <summary>This index in a move's stream of numbers decides which of two tiers makes it.</summary>
            const int LevelStream = (1 << 21) + 1;

            /// <summary>A newcomer is first taken to be this far above the lowest tier, give or take at least this, in log odds.</summary>
            const double NewcomerRating = 0.85, NewcomerSpread = 1.5;

            /// <summary>People get better, so each game counts this much of the next.</summary>
            const double Fading = 0.97;

            /// <summary>A rating is sought up to this far beyond the dial at both ends, in so many halvings.</summary>
            const int Margin = 8, Halvings = 24;

            public readonly string Board;

            /// <summary>Null if no tier is a dense network.</summary>
            public readonly Analyst Analyst;

            /// <summary>Each tier's strength, in the log odds of a win. They rise.</summary>
            readonly double[] ratings;

            /// <summary>For each step, the odds that the upper tier makes a move halfway up it, in thousandths.</summary>
            readonly long[] odds;

            public Dial(Json data)
            {
                Board = data["board"].Text;
                ratings = data["ratings"].Each(rating => rating.Long / 1000.0);
                odds = data["odds"].Longs;
                if (data["analyst"].Exists) Analyst = new Analyst(data["analyst"], Board);
            }

            /// <summary>Between two tiers, each move is drawn to be the one's or the other's.</summary>
            public string TierAt(double level, long seed, int ply)
            {
                int step = PlaceOnDial(level) / 1000, climbed = PlaceOnDial(level) % 1000;
                if (climbed == 0) return Names[step];
                long upper = climbed * odds[step];
                bool isUpper = Draw(Draw(seed, ply), LevelStream) % (upper + 1000 * (1000 - climbed)) < upper;
                return Names[isUpper ? step + 1 : step];
            }

            public double NextLevel(PlayedGame[] games, double share)
            {
                if (!(share > 0 && share < 1))
                    throw new ArgumentException($"a share is a number between 0 and 1, such as 0.6, not {Plain.Text(share)}");
                if (!games.All(game => game.Result >= 0 && game.Result <= 1))
                    throw new ArgumentException("a result is a number from 0 to 1");
                int rivals = SeatingOf(Names[0], Board).Sides - 1;
                if (rivals == 0) throw new InvalidOperationException("NextLevel() needs a game in which the tiers are a person's opponents");

                // Find the level that stands far enough below the person.
                double wanted = RatingOf(games, rivals) - Math.Log(share / (1 - share));
                int above = Array.FindIndex(ratings, rating => rating > wanted);
                if (above <= 0) return above == 0 ? 1 : ratings.Length;
                double climbed = (wanted - ratings[above - 1]) / (ratings[above] - ratings[above - 1]);
                return Math.Floor(100 * (above + climbed) + 0.5) / 100;
            }

            /// <summary>
            /// Bisects for the likeliest rating, under a normal prior around a newcomer's. The surplus is the person's wins,
            /// less those that a rating predicts.
            /// </summary>
            double RatingOf(PlayedGame[] games, int rivals)
            {
                double spread = Math.Max(NewcomerSpread, ratings.Last()), low = -Margin, high = ratings.Last() + Margin;
                for (int halving = 0; halving < Halvings; halving++)
                {
                    double rating = (low + high) / 2, surplus = 0;
                    foreach (PlayedGame game in games)
                        surplus = Fading * surplus + game.Result - 1 / (1 + rivals * Math.Exp(RatingAt(game.Level) - rating));
                    if (surplus > (rating - NewcomerRating) / (spread * spread)) low = rating;
                    else high = rating;
                }
                return low;
            }

            double RatingAt(double level)
            {
                int step = PlaceOnDial(level) / 1000, climbed = PlaceOnDial(level) % 1000;
                return ratings[step] + (climbed == 0 ? 0 : (ratings[step + 1] - ratings[step]) * climbed / 1000);
            }
        }
    }
}
