// From a position to a dense network's inputs, in which 64 stands for 1.
namespace Ladderproof
{
    using System;
    using System.Collections.Generic;
    using System.Linq;
    using System.Text;

    public static partial class Tiers
    {
        /// <summary>All that a network reads of a position.</summary>
        sealed class Sight
        {
            public int Seat;
            public int[] Inputs;

            // For each legal action: its number, its row of the network's head, and its features.
            public long[] Actions;
            public int[] Rows;
            public int[][] ActionInputs;

            /// <summary>Returns a text that is equal for positions that look the same to the network.</summary>
            public string Key()
            {
                var key = new StringBuilder().Append(Seat);
                foreach (int input in Inputs) key.Append((char)input);
                for (int k = 0; k < Actions.Length; k++)
                {
                    key.Append(Actions[k]).Append(',').Append((char)Rows[k]);
                    foreach (int input in ActionInputs[k]) key.Append((char)input);
                }
                return key.ToString();
            }
        }

        sealed partial class Encoder
        {
            const int SpareRows = 61, MostMaskedActions = 400;

            readonly Layout layout;
            readonly string[][] pairs;
            readonly Levels levels, featureLevels;
            readonly Dictionary<long, int> rowsByNumber;
            readonly Dictionary<string, int> rowsByName;
            readonly int ownRows, maskedRows;

            public Encoder(Json data)
            {
                layout = Layout.Of(data["observation"]);
                pairs = data["pairs"].Each(pair => pair.Each(key => key.Text));
                levels = new Levels(data["levels"]);
                featureLevels = new Levels(data["feature_levels"]);
                rowsByNumber = Places(data["actions"].Longs);
                rowsByName = Places(data["names"].Each(name => name.Text));
                ownRows = rowsByNumber.Count + rowsByName.Count;
                maskedRows = rowsByNumber.Count <= MostMaskedActions ? rowsByNumber.Count : 0;
            }

            public Sight Look<TState, TAction>(Position<TState, TAction> position, TAction[] legal)
                where TState : class
            {
                int seat = position.ToMove().Value;
                double[][] features = featureLevels.Columns > 0 ? position.Features(legal.Length) : null;
                var numbers = new double[levels.Columns];
                if (layout != null) layout.Add(TurnedView(position), numbers);
                else Summarize(features, LeadOf(position, seat), numbers);
                numbers[numbers.Length - 1] = seat;
                var sight = new Sight
                {
                    Seat = seat,
                    Inputs = levels.Spread(numbers, maskedRows),
                    Actions = new long[legal.Length],
                    Rows = new int[legal.Length],
                    ActionInputs = new int[legal.Length][],
                };
                for (int k = 0; k < legal.Length; k++)
                {
                    sight.Actions[k] = ActionNumber(legal[k]);
                    string name = rowsByName.Count > 0 ? position.Name(legal[k]) : null;
                    sight.Rows[k] = RowOf(sight.Actions[k], name);
                    sight.ActionInputs[k] = featureLevels.Spread(features?[k], 0);
                    if (sight.Rows[k] < maskedRows) sight.Inputs[levels.Width + sight.Rows[k]] = 64;
                }
                return sight;
            }

            int RowOf(long number, string name)
            {
                if (rowsByNumber.TryGetValue(number, out int row)) return row;
                if (name != null && rowsByName.TryGetValue(name, out row)) return row;
                return ownRows + (int)((number % SpareRows + SpareRows) % SpareRows);
            }

            /// <summary>The observation of the seat to move, with its own item first in each list that has one for each seat.</summary>
            object TurnedView<TState, TAction>(Position<TState, TAction> position) where TState : class
            {
                int seat = position.ToMove().Value;
                object view = position.View(seat);
                if (seat > 0)
                    foreach (string[] keys in pairs) TurnRound(view, keys, seat, position.Seating.Seats);
                return view;
            }

            static void TurnRound(object value, string[] keys, int seat, int seats)
            {
                foreach (string key in keys)
                    if (!(value is Dictionary<string, object> fields) || !fields.TryGetValue(key, out value))
                        return;
                if (!(value is List<object> items) || items.Count != seats) return;
                items.AddRange(items.GetRange(0, seat));
                items.RemoveRange(0, seat);
            }

            /// <summary>For a game with only features: the range of each, the choices and the lead.</summary>
            static void Summarize(double[][] features, double lead, double[] numbers)
            {
                int count = features[0].Length;
                for (int k = 0; k < count; k++)
                {
                    numbers[k] = features.Min(row => row[k]);
                    numbers[count + k] = features.Max(row => row[k]);
                }
                numbers[2 * count] = features.Length;
                numbers[2 * count + 1] = lead;
            }

            double LeadOf<TState, TAction>(Position<TState, TAction> position, int seat) where TState : class =>
                position.HasScores || !levels.MayBeAlwaysZero(levels.Columns - 2) ? position.Lead(seat) : 0;

            static Dictionary<T, int> Places<T>(T[] keys) =>
                Enumerable.Range(0, keys.Length).ToDictionary(place => keys[place]);
        }

        /// <summary>Where one place of an observation goes. Each slot is a number to which it adds.</summary>
        sealed partial class Layout
        {
            readonly int? present, number, length;
            readonly Dictionary<object, int> words;
            readonly Dictionary<string, Layout> keys;
            readonly Layout[] items;
            readonly Layout each, last;

            Layout(Json data)
            {
                present = Slot(data["present"]);
                number = Slot(data["number"]);
                length = Slot(data["length"]);
                words = data["words"].Each().ToDictionary(word => word[0].Value, word => word[1].Int);
                keys = data["keys"].Keys.ToDictionary(key => key, key => Of(data["keys"][key]));
                items = data["items"].Each(Of);
                each = Of(data["each"]);
                last = Of(data["last"]);
            }

            public static Layout Of(Json data) => data.Exists ? new Layout(data) : null;

            public void Add(object value, double[] numbers)
            {
                if (value == null) return;
                if (present != null) numbers[present.Value]++;
                if (words.Count > 0 && words.TryGetValue(value, out int slot)) numbers[slot]++;
                if (value is double) AddNumber((double)value, numbers);
                else if (value is List<object> list) AddItems(list, numbers);
                else if (value is Dictionary<string, object> fields) AddFields(fields, numbers);
                else if (items.Length > 0) AddItems(Letters((string)value), numbers);
            }

            void AddNumber(double value, double[] numbers)
            {
                if (double.IsNaN(value) || double.IsInfinity(value))
                    throw new ArgumentException("the observation holds NaN or infinity");
                if (number != null) numbers[number.Value] += value;
            }

            void AddItems(List<object> list, double[] numbers)
            {
                if (length != null) numbers[length.Value] += list.Count;
                for (int k = 0; k < items.Length && k < list.Count; k++) items[k].Add(list[k], numbers);
                if (each != null)
                    foreach (object item in list) each.Add(item, numbers);
                if (list.Count > 0) last?.Add(list[list.Count - 1], numbers);
            }

            void AddFields(Dictionary<string, object> fields, double[] numbers)
            {
                foreach (var part in keys)
                    if (fields.TryGetValue(part.Key, out object item)) part.Value.Add(item, numbers);
            }

            /// <summary>Splits a text into code points, which are what Python counts as letters.</summary>
            static List<object> Letters(string text)
            {
                var letters = new List<object>(text.Length);
                for (int at = 0, size; at < text.Length; at += size)
                {
                    size = char.IsSurrogatePair(text, at) ? 2 : 1;
                    letters.Add(text.Substring(at, size));
                }
                return letters;
            }

            static int? Slot(Json data) => data.Exists ? data.Int : (int?)null;
        }

        /// <summary>A number gives one input that rises with it and, past two levels, one for each.</summary>
        sealed partial class Levels
        {
            const int Unit = 4096;

            public readonly int Width;
            readonly long[][] columns;

            public Levels(Json data)
            {
                columns = data["columns"].Each(column => column.Longs);
                Width = columns.Sum(levels => levels.Length > 2 ? levels.Length + 1 : 1);
            }

            public int Columns => columns.Length;

            public bool MayBeAlwaysZero(int column) => columns[column].SequenceEqual(new long[] { 0, Unit });

            public int[] Spread(double[] numbers, int spare)
            {
                var inputs = new int[Width + spare];
                for (int column = 0, at = 0; column < columns.Length; column++)
                {
                    long[] levels = columns[column];
                    long low = levels[0], high = levels[levels.Length - 1];
                    double scaled = Math.Floor(numbers[column] * Unit + 0.5);
                    long value = scaled <= low ? low : scaled >= high ? high : (long)scaled;
                    inputs[at++] = Share(value, low, high);
                    if (levels.Length < 3) continue;
                    int below = 0;
                    while (below < levels.Length - 2 && levels[below + 1] <= value) below++;
                    int part = Share(value, levels[below], levels[below + 1]);
                    inputs[at + below] = 64 - part;
                    inputs[at + below + 1] = part;
                    at += levels.Length;
                }
                return inputs;
            }

            static int Share(long value, long low, long high) => (int)((value - low) * 64 / (high - low));
        }
    }
}
