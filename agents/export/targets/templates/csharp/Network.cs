// Residual networks in integers: a stem, two layers for each block, and a head.
namespace Ladderproof
{
    using System;
    using System.Collections.Generic;
    using System.Linq;

    public static partial class Tiers
    {
        /// <summary>A network's logit and value for each legal action, in parts of 4096.</summary>
        struct Judgement
        {
            public long[] Logits, Values;
        }

        /// <summary>What a personality adds to its logits, in parts of 4096.</summary>
        sealed class Leaning
        {
            readonly int until;
            readonly Dictionary<int, long> byRow, byInput;

            public Leaning(Json data)
            {
                until = data["until"].Exists ? data["until"].Int : int.MaxValue;
                byRow = data["rows"].Each().ToDictionary(pair => pair[0].Int, pair => pair[1].Long);
                byInput = data["inputs"].Each().ToDictionary(pair => pair[0].Int, pair => pair[1].Long);
            }

            public bool LastsAt(int ply) => ply < until;

            /// <summary>An action gains that of its row of the head, and a part of that of each of its inputs.</summary>
            public long[] AddedTo(long[] logits, Sight sight) => logits.Select((logit, action) =>
            {
                long own;
                byRow.TryGetValue(sight.Rows[action], out own);
                return logit + own + FloorDivide(byInput.Sum(pair => sight.ActionInputs[action][pair.Key] * pair.Value), 64);
            }).ToArray();
        }

        sealed class Network
        {
            static readonly Dictionary<string, Lazy<Network>> ByDigest = NetworkDigests()
                .Zip(Unpackers(), (digest, unpack) => new { digest, unpack })
                .ToDictionary(each => each.digest, each => new Lazy<Network>(each.unpack));

            /// <summary>Null in a convolutional network.</summary>
            public readonly Encoder Encoder;
            readonly Layer[] layers;

            /// <summary>The judgements of up to this many recent positions are kept, and of as many before those.</summary>
            const int Remembered = 1000;
            readonly object memoryLock = new object();
            Dictionary<string, Judgement> recent = new Dictionary<string, Judgement>();
            Dictionary<string, Judgement> earlier = new Dictionary<string, Judgement>();

            /// <summary>The words hold each layer's weights in turn, in so many bytes each, lowest first.</summary>
            public Network(string[] shape, ulong[] words)
            {
                Json data = Json.Parse(string.Concat(shape));
                if (data["encoding"].Exists) Encoder = new Encoder(data["encoding"]);
                layers = new Layer[data["layers"].Count];
                int next = 0;
                Func<byte> nextByte = () => unchecked((byte)(words[next / 8] >> (next++ % 8 * 8)));
                for (int k = 0; k < layers.Length; k++)
                {
                    Json layer = data["layers"][k];
                    var weights = new short[layer["weights"].Int];
                    bool isNarrow = layer["bytes"].Int == 1;
                    for (int at = 0; at < weights.Length; at++)
                        weights[at] = unchecked(isNarrow ? (sbyte)nextByte() : (short)(nextByte() | nextByte() << 8));
                    layers[k] = new Layer(layer, weights);
                }
            }

            public static Network Named(string digest) => ByDigest[digest].Value;

            Layer Head => layers[layers.Length - 1];

            /// <summary>
            /// A search meets many of the positions that the one before it did, so they are remembered. The caller must not
            /// change the result.
            /// </summary>
            public Judgement Judge(Sight sight)
            {
                string key = sight.Key();
                Judgement judgement;
                bool isKnown;
                lock (memoryLock) isKnown = recent.TryGetValue(key, out judgement) || earlier.TryGetValue(key, out judgement);
                if (!isKnown) judgement = Run(sight);
                lock (memoryLock)
                {
                    if (recent.Count == Remembered)
                    {
                        earlier = recent;
                        recent = new Dictionary<string, Judgement>();
                    }
                    recent[key] = judgement;
                }
                return judgement;
            }

            /// <summary>The head has a shared row, one per input of an action, and the actions' own.</summary>
            Judgement Run(Sight sight)
            {
                int[] trunk = Tower(sight.Inputs, (layer, inputs, skip) => layer.Apply(inputs, skip));
                int actions = sight.Rows.Length, sharedRows = 1 + sight.ActionInputs[0].Length;
                var shared = new Pair[sharedRows];
                for (int row = 0; row < sharedRows; row++) shared[row] = Head.Row(row, trunk);
                var judgement = new Judgement { Logits = new long[actions], Values = new long[actions] };
                for (int action = 0; action < actions; action++)
                {
                    long logit = 0, value = 0;
                    for (int row = 1; row < sharedRows; row++)
                    {
                        long input = sight.ActionInputs[action][row - 1];
                        logit += input * shared[row].First;
                        value += input * shared[row].Second;
                    }
                    Pair own = Head.Row(sharedRows + sight.Rows[action], trunk);
                    judgement.Logits[action] = FloorDivide(logit, 64) + shared[0].First + own.First;
                    judgement.Values[action] = FloorDivide(value, 64) + shared[0].Second + own.Second;
                }
                return judgement;
            }

            /// <summary>For a convolutional network, where a move is an empty square of the grid.</summary>
            public long[] GridLogits<TState, TAction>(Position<TState, TAction> position, int[] scales)
                where TState : class
            {
                double[][] grid = position.Grid();
                int[] legal = Array.ConvertAll(position.Legal(), action => (int)ActionNumber(action));
                int seat = position.ToMove().Value, columns = grid[0].Length;
                int[][] planes = grid.SelectMany(row => row)
                    .Select(owner => Planes(owner, seat, scales.Length, legal.Length)).ToArray();
                double[][] features = position.Features(legal.Length);
                for (int action = 0; action < legal.Length; action++)
                    for (int k = 0; k < scales.Length; k++)
                    {
                        long count = (long)FeatureCount(features[action][k]) * scales[k];
                        planes[legal[action]][3 + k] = (int)FloorDivide(count, FeatureScale);
                    }
                int[][] trunk = Tower(planes, (layer, inputs, skip) => layer.Convolve(inputs, columns, skip));
                return Array.ConvertAll(legal, square => (long)Head.Row(0, trunk[square]).First);
            }

            /// <summary>A square's owner, room for its features, and a clock of the moves left.</summary>
            static int[] Planes(double owner, int seat, int features, int left)
            {
                var planes = new int[3 + features + 3];
                planes[owner == seat ? 0 : owner == 1 - seat ? 1 : 2] = 8;
                planes[3 + features] = left % 2 * 8;
                planes[4 + features] = Math.Min(left, 16);
                planes[5 + features] = Math.Min(left / 4, 255);
                return planes;
            }

            /// <summary>Runs every layer but the head. A step takes a layer, its inputs, and any residual to add.</summary>
            T Tower<T>(T inputs, Func<Layer, T, T, T> step) where T : class
            {
                T trunk = step(layers[0], inputs, null);
                for (int k = 1; k < layers.Length - 1; k += 2)
                    trunk = step(layers[k + 1], step(layers[k], trunk, null), trunk);
                return trunk;
            }
        }

        /// <summary>Two neighbouring outputs. In a head they are a logit and a value.</summary>
        struct Pair
        {
            public int First, Second;
        }

        /// <summary>
        /// output = (weights * inputs + bias) >> shift. No sum reaches 2^24, so a long holds those of two
        /// outputs, and one multiplication serves both.
        /// </summary>
        sealed class Layer
        {
            const int Ceiling = 1023;

            readonly long[][] weightsByInput;
            readonly long[] biases;
            readonly int[] shifts;

            public Layer(Json data, short[] weights)
            {
                int[] single = data["biases"].Ints;
                int inputs = data["weights"].Int / single.Length;
                shifts = data["shifts"].Ints;
                biases = new long[single.Length / 2];
                for (int k = 0; k < biases.Length; k++) biases[k] = Join(single[2 * k], single[2 * k + 1]);
                weightsByInput = new long[inputs][];
                for (int input = 0; input < inputs; input++)
                {
                    long[] pairs = weightsByInput[input] = new long[biases.Length];
                    for (int k = 0, at = input; k < pairs.Length; k++, at += 2 * inputs)
                        pairs[k] = Join(weights[at], weights[at + inputs]);
                }
            }

            /// <summary>One pair of outputs, not clipped.</summary>
            public Pair Row(int row, int[] inputs)
            {
                long sum = biases[row];
                for (int k = 0; k < inputs.Length; k++)
                    if (inputs[k] != 0) sum += inputs[k] * weightsByInput[k][row];
                return Split(sum, row);
            }

            /// <summary>All outputs, plus any that skip the layer, clipped.</summary>
            public int[] Apply(int[] inputs, int[] skip)
            {
                long[] sums = Sums(inputs);
                var outputs = new int[shifts.Length];
                for (int k = 0; k < sums.Length; k++)
                {
                    Pair pair = Split(sums[k], k);
                    outputs[2 * k] = Clip(pair.First + (skip == null ? 0 : skip[2 * k]));
                    outputs[2 * k + 1] = Clip(pair.Second + (skip == null ? 0 : skip[2 * k + 1]));
                }
                return outputs;
            }

            /// <summary>A square reads its 3x3 neighbours, plane by plane, and 0 off the board.</summary>
            public int[][] Convolve(int[][] squares, int columns, int[][] skip)
            {
                int rows = squares.Length / columns;
                var outputs = new int[squares.Length][];
                var window = new int[weightsByInput.Length];
                for (int square = 0; square < squares.Length; square++)
                {
                    Array.Clear(window, 0, window.Length);
                    for (int tap = 0; tap < 9; tap++)
                    {
                        int row = square / columns + tap / 3 - 1, column = square % columns + tap % 3 - 1;
                        if (row < 0 || row >= rows || column < 0 || column >= columns) continue;
                        int[] planes = squares[row * columns + column];
                        for (int k = 0; k < planes.Length; k++) window[9 * k + tap] = planes[k];
                    }
                    outputs[square] = Apply(window, skip?[square]);
                }
                return outputs;
            }

            /// <summary>Most inputs are 0. The others go four at a time, which spares stores.</summary>
            long[] Sums(int[] inputs)
            {
                var sums = new long[biases.Length];
                Array.Copy(biases, sums, sums.Length);
                var live = new int[4];
                int count = 0;
                for (int k = 0; k < inputs.Length; k++)
                {
                    live[count] = k;
                    count += (-inputs[k] >> 31) & 1; // A branch here would often be mispredicted.
                    if (count < 4) continue;
                    AddFour(sums, inputs, live);
                    count = 0;
                }
                while (count > 0) AddOne(sums, inputs, live[--count]);
                return sums;
            }

            void AddFour(long[] sums, int[] inputs, int[] which)
            {
                long a = inputs[which[0]], b = inputs[which[1]], c = inputs[which[2]], d = inputs[which[3]];
                long[] p = weightsByInput[which[0]], q = weightsByInput[which[1]];
                long[] r = weightsByInput[which[2]], s = weightsByInput[which[3]];
                for (int k = 0; k < sums.Length; k++) sums[k] += a * p[k] + b * q[k] + c * r[k] + d * s[k];
            }

            void AddOne(long[] sums, int[] inputs, int which)
            {
                long input = inputs[which];
                long[] weights = weightsByInput[which];
                for (int k = 0; k < sums.Length; k++) sums[k] += input * weights[k];
            }

            Pair Split(long sum, int row)
            {
                int first = unchecked((int)sum), second = (int)((sum - first) >> 32);
                return new Pair { First = first >> shifts[2 * row], Second = second >> shifts[2 * row + 1] };
            }

            static long Join(int first, int second) => first + ((long)second << 32);

            static int Clip(int value) => value < 0 ? 0 : value > Ceiling ? Ceiling : value;
        }
    }
}
