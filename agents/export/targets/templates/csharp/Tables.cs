// Weights tables. Weights and temperatures are in millionths.
namespace Ladderproof
{
    using System;
    using System.Globalization;
    using System.Linq;

    public static partial class Tiers
    {
        const long FeatureScale = 5644800;

        /// <summary>A half goes to the even neighbour. Math.Round differs between runtimes near one.</summary>
        static double FeatureCount(double feature)
        {
            double scaled = feature * FeatureScale, below = Math.Floor(scaled), rest = scaled - below;
            return rest > 0.5 || (rest == 0.5 && below % 2 != 0) ? below + 1 : below;
        }

        static double[][] CheckedRows(double[][] rows)
        {
            foreach (double[] row in rows)
                if (row.Length != Features.Count || !Array.TrueForAll(row, value => Math.Abs(value) <= 1e100))
                    throw new ArgumentException($"a row needs {Features.Count} finite features");
            return rows;
        }

        sealed class Table
        {
            readonly long[] openingWeights, endgameWeights;
            readonly long openingTemperature, endgameTemperature;
            readonly int switchPly, variety;

            public Table(Json data)
            {
                Json opening = data["opening"], endgame = data["endgame"].Exists ? data["endgame"] : opening;
                openingWeights = opening["weights"].Longs;
                openingTemperature = opening["temperature"].Long;
                endgameWeights = endgame["weights"].Longs;
                endgameTemperature = endgame["temperature"].Long;
                switchPly = data["switchPly"].Int;
                variety = data["variety"].Int;
            }

            public int Choose(double[][] rows, long seed, int ply)
            {
                if (rows.Length == 0) throw new ArgumentException("there is no legal action");
                return PickIndex(Scores(rows, ply), seed, ply);
            }

            public int PickIndex(Wide[] scores, long seed, int ply)
            {
                // At the highest temperature, a move that is 2^63 behind still has no chance.
                long[] behind = Wide.LessTheBest(scores);
                long temperature = ply < switchPly ? openingTemperature : endgameTemperature;
                return Pick(ply < 2 * variety ? Levelled(behind) : behind, temperature * FeatureScale, Draw(seed, ply));
            }

            /// <summary>Each row's score, times 10^6 * FeatureScale.</summary>
            public Wide[] Scores(double[][] rows, int ply)
            {
                long[] weights = ply < switchPly ? openingWeights : endgameWeights;
                return Array.ConvertAll(CheckedRows(rows), row => Score(weights, row));
            }

            static Wide Score(long[] weights, double[] row)
            {
                double total = 0, reach = 0;
                for (int k = 0; k < row.Length; k++)
                {
                    double term = weights[k] * FeatureCount(row[k]);
                    total += term;
                    reach += Math.Abs(term);
                }
                // Doubles are exact below 2^53, and far quicker.
                if (reach < 1L << 53) return Wide.Of(total);
                var terms = row.Select((feature, k) => Wide.Of(FeatureCount(feature)) * weights[k]);
                return terms.Aggregate((a, b) => a + b);
            }
        }

        /// <summary>An integer that holds any score. BigInteger would need a reference under Mono.</summary>
        sealed class Wide : IComparable<Wide>
        {
            const long Base = 1000000;
            const int Length = 22;

            // Lowest first. Only the last can be negative.
            readonly long[] digits = new long[Length];

            Wide(Func<int, long> uncarried)
            {
                long carry = 0;
                for (int k = 0; k < Length - 1; k++)
                {
                    long sum = uncarried(k) + carry;
                    carry = FloorDivide(sum, Base);
                    digits[k] = sum - carry * Base;
                }
                digits[Length - 1] = uncarried(Length - 1) + carry;
            }

            public static Wide Of(double whole) =>
                Math.Abs(whole) < 1L << 62 ? new Wide(k => k == 0 ? (long)whole : 0) : Of(whole / 1024) * 1024;

            public static Wide operator +(Wide a, Wide b) => new Wide(k => a.digits[k] + b.digits[k]);

            public static Wide operator -(Wide a, Wide b) => new Wide(k => a.digits[k] - b.digits[k]);

            /// <summary>The factor is below 10^12, as a weight is.</summary>
            public static Wide operator *(Wide a, long factor) => new Wide(k => a.digits[k] * factor);

            public bool IsNegative => digits[Length - 1] < 0;

            public int CompareTo(Wide other)
            {
                int k = Length - 1;
                while (k > 0 && digits[k] == other.digits[k]) k--;
                return digits[k].CompareTo(other.digits[k]);
            }

            /// <summary>Returns each score less the best, as far as a long can hold that.</summary>
            public static long[] LessTheBest(Wide[] scores)
            {
                Wide best = scores.Max();
                return Array.ConvertAll(scores, score => -(best - score).Saturated());
            }

            /// <summary>Returns the number, which must not be negative, capped at the highest long.</summary>
            public long Saturated()
            {
                long value = 0;
                for (int k = Length - 1; k >= 0; k--)
                {
                    if (value > (long.MaxValue - digits[k]) / Base) return long.MaxValue;
                    value = value * Base + digits[k];
                }
                return value;
            }

            public override string ToString()
            {
                if (IsNegative) return "-" + this * -1;
                var groups = Enumerable.Reverse(digits)
                    .Select(d => d.ToString("D6", CultureInfo.InvariantCulture));
                return string.Concat(groups).TrimStart('0').PadLeft(1, '0');
            }
        }
    }
}
