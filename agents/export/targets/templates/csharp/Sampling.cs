// Choosing among scores. Integers throughout, so that a tie is a tie here as in Python.
namespace Ladderproof
{
    using System;
    using System.Collections.Generic;
    using System.Linq;

    public static partial class Tiers
    {
        static readonly int[] OddsTable = FallingOdds().ToArray();

        /// <summary>A number of a seed's random stream (SplitMix64, top 53 bits). It keeps no state.</summary>
        public static long Draw(long seed, long index)
        {
            if (seed < 0 || seed >= 1L << 53)
                throw new ArgumentException($"a seed is a whole number from 0 to 2^53 - 1, not {seed}");
            unchecked
            {
                ulong z = (ulong)seed + (ulong)(index + 1) * 0x9E3779B97F4A7C15;
                z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9;
                z = (z ^ (z >> 27)) * 0x94D049BB133111EB;
                return (long)((z ^ (z >> 31)) >> 11);
            }
        }

        static IEnumerable<int> FallingOdds()
        {
            for (long next = 1 << 30; next > 0; next = (next * 4278222805) >> 32) yield return (int)next;
        }

        /// <summary>2^30 * exp(-step / 256).</summary>
        static long Odds(long step) => step < OddsTable.Length ? OddsTable[step] : 0;

        /// <summary>The index that a random number selects. The temperature is in the scores' units.</summary>
        static int Pick(long[] scores, long temperature, long drawn)
        {
            long best = scores.Max();
            long[] odds = Array.ConvertAll(scores, score => OddsBehind(best - score, temperature));
            long mark = drawn % odds.Sum();
            int index = 0;
            while (mark >= odds[index]) mark -= odds[index++];
            return index;
        }

        /// <summary>With the scores near the best raised to it, for a tier that varies its moves.</summary>
        static long[] Levelled(long[] scores, long most = 1L << 53)
        {
            long best = scores.Max();
            long[] gaps = scores.Select(score => Math.Min(best - score, 1L << 53)).OrderBy(gap => gap).ToArray();
            long reach = Math.Min(most, Math.Min(gaps[Math.Min(3, gaps.Length - 1)], gaps[2 * gaps.Length / 3] / 2));
            return Array.ConvertAll(scores, score => best - score <= reach ? best : score);
        }

        static long OddsBehind(long gap, long temperature)
        {
            if (temperature == 0) return gap == 0 ? 1 : 0;
            if (gap / temperature >= 16) return 0;
            // The product may outgrow a long. A decimal has digits enough to round down exactly.
            return Odds((long)(gap * 256m / temperature));
        }

        /// <summary>Rounds down, where C# rounds towards zero. The divisor is positive.</summary>
        static long FloorDivide(long value, long divisor) => value / divisor - (value % divisor < 0 ? 1 : 0);
    }
}
