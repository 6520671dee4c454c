// Search by random playouts: a ladder's `mcts` player.
namespace Ladderproof
{
    using System;
    using System.Collections.Generic;
    using System.Linq;

    public static partial class Tiers
    {
        /// <summary>A move, as the seat that made it sees it.</summary>
        sealed class Tried
        {
            public int Seat, Visits;

            /// <summary>The sum of that seat's part of each game's pot.</summary>
            public long Points;

            /// <summary>The move was legal this many times.</summary>
            public int Offers = 1;

            Dictionary<long, Tried>[] replies;

            /// <summary>Returns the seat's tried replies to this move, by their numbers.</summary>
            public Dictionary<long, Tried> Replies(int seat, int seats)
            {
                if (replies == null) replies = new Dictionary<long, Tried>[seats];
                return replies[seat] ?? (replies[seat] = new Dictionary<long, Tried>());
            }

            public double Promise(int pot) => Points / ((double)pot * Visits) + 0.7 * Math.Sqrt(RoughLog(Offers) / Visits);

            /// <summary>Near the natural logarithm, and the same on every machine.</summary>
            static double RoughLog(int count)
            {
                int exponent = 0;
                while (count >> exponent != 0) exponent++;
                return 0.6931471805599453 * (exponent + 2 * ((double)count / (1L << exponent)) - 2);
            }
        }

        sealed class Playouts<TState, TAction> where TState : class
        {
            const int LongestGame = 100000;

            readonly Position<TState, TAction> start;
            readonly long stream;
            readonly Twister random;
            readonly Tried root = new Tried();
            readonly int playouts;
            int played;
            double totalScore;

            public Playouts(Position<TState, TAction> start, long stream, int playouts)
            {
                this.playouts = playouts;
                this.start = start;
                this.stream = stream;
                random = new Twister(stream);
            }

            /// <summary>Runs one playout, or returns false if there are no more to run.</summary>
            public bool Step()
            {
                if (played == playouts) return false;
                PlayOut(start.Copy(Draw(stream, played)), played++);
                return true;
            }

            /// <summary>The index of the legal action that the playouts favour.</summary>
            public int Choice(bool varies)
            {
                long[] merits = varies ? Levelled(Array.ConvertAll(FirstMoves(), move => (long)move.Visits)) : Scores();
                long best = merits.Max();
                return random.Any(Enumerable.Range(0, merits.Length).Where(k => merits[k] == best).ToArray());
            }

            /// <summary>Each legal action's score, by its visits and then by its points.</summary>
            public long[] Scores() =>
                Array.ConvertAll(FirstMoves(), move => move.Visits * ((long)start.Seating.Pot * playouts + 1) + move.Points);

            /// <summary>How each legal action has fared.</summary>
            Tried[] FirstMoves()
            {
                Dictionary<long, Tried> tried = root.Replies(start.ToMove().Value, start.Seating.Seats);
                return Array.ConvertAll(start.Legal(), action =>
                    tried.TryGetValue(ActionNumber(action), out Tried move) ? move : new Tried());
            }

            /// <summary>Runs one playout, after so many earlier ones.</summary>
            void PlayOut(Position<TState, TAction> position, int earlier)
            {
                var path = new List<Tried>();
                for (Tried move = root; position.ToMove() != null;)
                {
                    path.Add(move = Descend(move, position));
                    if (move.Visits == 0) break;
                }
                for (int ply = 0; position.ToMove() != null; ply++)
                {
                    if (ply == LongestGame) throw new InvalidOperationException("a random game did not end");
                    position.Play(random.Any(position.Legal()));
                }
                Ending ending = position.Ending();
                int consolation = start.Seating.AimsAtScore ? Consolation(position.Lead(0), earlier) : 0;
                foreach (Tried move in path)
                {
                    move.Visits++;
                    int points = ending.PointsFor(move.Seat);
                    move.Points += points > 0 ? points : consolation;
                }
            }

            /// <summary>With no rival, failures differ too: one that scores above the earlier playouts' mean gets half the pot.</summary>
            int Consolation(double score, int earlier)
            {
                bool isAboveMean = score * earlier > totalScore;
                totalScore += score;
                return isAboveMean ? start.Seating.Pot / 2 : 0;
            }

            /// <summary>Plays a reply that is yet untried, or else the most promising.</summary>
            Tried Descend(Tried last, Position<TState, TAction> position)
            {
                int seat = position.ToMove().Value;
                Dictionary<long, Tried> tried = last.Replies(seat, start.Seating.Seats);
                var untried = new List<TAction>();
                TAction action = default(TAction);
                double most = -1;
                foreach (TAction option in position.Legal())
                {
                    if (!tried.TryGetValue(ActionNumber(option), out Tried reply))
                    {
                        untried.Add(option);
                        continue;
                    }
                    reply.Offers++;
                    double promise = reply.Promise(start.Seating.Pot);
                    if (promise < most || (promise == most && random.Uniform() >= 0.5)) continue;
                    action = option;
                    most = promise;
                }
                if (untried.Count > 0) action = random.Any(untried);
                long number = ActionNumber(action);
                if (untried.Count > 0) tried[number] = new Tried { Seat = seat };
                position.Play(action);
                return tried[number];
            }
        }

        /// <summary>The numbers of Python's random.Random(seed), which is the Mersenne Twister.</summary>
        sealed class Twister
        {
            const int Size = 624;

            readonly uint[] words = new uint[Size];
            int next;

            public Twister(long seed)
            {
                unchecked
                {
                    uint low = (uint)seed, high = (uint)(seed >> 32);
                    uint[] key = high == 0 ? new[] { low } : new[] { low, high };
                    words[0] = 19650218;
                    for (int k = 1; k < Size; k++) words[k] = Mixed(k - 1, 1812433253) + (uint)k;
                    for (int k = 0, at = 1; k < 2 * Size - 1; k++)
                    {
                        uint part = (uint)(k % key.Length);
                        if (k < Size) words[at] = (words[at] ^ Mixed(at - 1, 1664525)) + key[part] + part;
                        else words[at] = (words[at] ^ Mixed(at - 1, 1566083941)) - (uint)at;
                        if (++at < Size) continue;
                        words[0] = words[Size - 1];
                        at = 1;
                    }
                    words[0] = 0x80000000;
                }
            }

            public double Uniform() => ((Word() >> 5) * 67108864.0 + (Word() >> 6)) / (1L << 53);

            public T Any<T>(IList<T> items) => items[(int)(Uniform() * items.Count)];

            uint Mixed(int at, uint factor) => unchecked((words[at] ^ (words[at] >> 30)) * factor);

            uint Word()
            {
                uint joined = (words[next] & 0x80000000) | (words[(next + 1) % Size] & 0x7FFFFFFF);
                uint y = words[next] = words[(next + 397) % Size] ^ (joined >> 1) ^ ((joined & 1) * 0x9908B0DF);
                next = (next + 1) % Size;
                y ^= y >> 11;
                y ^= (y << 7) & 0x9D2C5680;
                y ^= (y << 15) & 0xEFC60000;
                return y ^ (y >> 18);
            }
        }
    }
}
