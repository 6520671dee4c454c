// Telling the client of moves and inputs that a tier does not know. No move depends on this.
namespace Ladderproof
{
    using System;
    using System.Collections.Generic;
    using System.Linq;

    public static partial class Tiers
    {
        /// <summary>Something in the client's position that a tier did not meet when it was made.</summary>
        public sealed class Unknown
        {
            public readonly string Tier;

            /// <summary>"move" for a legal move, "input" for a place in the observation, or "feature".</summary>
            public readonly string Kind;

            /// <summary>What it is, such as <c>the move Fireball</c> or <c>observation.hand[] = "Wolf"</c>.</summary>
            public readonly string Text;

            internal Unknown(string tier, string kind, string text)
            {
                Tier = tier;
                Kind = kind;
                Text = text;
            }
        }

        /// <summary>The default listener warns of this many different things of each kind.</summary>
        const int MostWarnings = 5;

        static readonly List<Unknown> Warned = new List<Unknown>();
        static readonly double[][] FeatureBounds = Plain.Rows(Json.Parse(FeatureBoundsText).Items);

        /// <summary>
        /// Hears of every such thing, at every move, on the thread that asked for the move. By default it
        /// warns of the first few, in Unity's console or on standard error.
        /// </summary>
        public static Action<Unknown> OnUnknown { get; set; } = WarnOnce;

        static void WarnOnce(Unknown unknown)
        {
            int told;
            lock (Warned)
            {
                told = Warned.Count(other => other.Kind == unknown.Kind);
                if (told >= MostWarnings || Warned.Any(other => other.Text == unknown.Text)) return;
                Warned.Add(unknown);
            }
            string warning =
                $"Ladderproof: the tier {unknown.Tier} does not know {unknown.Text}, and plays on. Unless that is " +
                "merely rare, the game differs from the one that was measured.";
            if (told + 1 == MostWarnings)
                warning += $" No further {unknown.Kind}s are told: Tiers.OnUnknown hears of them all.";
#if UNITY_5_3_OR_NEWER
            UnityEngine.Debug.LogWarning(warning);
#else
            Console.Error.WriteLine(warning);
#endif
        }

        static void Tell(string tier, string kind, IEnumerable<string> texts)
        {
            foreach (string text in texts.Distinct()) OnUnknown?.Invoke(new Unknown(tier, kind, text));
        }

        static IEnumerable<string> UnknownFeatures(double[][] rows)
        {
            foreach (double[] row in rows)
                for (int k = 0; k < row.Length; k++)
                {
                    double[] bounds = FeatureBounds[k];
                    if (bounds.Length > 0 && (row[k] < bounds[0] || row[k] > bounds[1]))
                        yield return $"the feature {Features[k]} = {Plain.Text(row[k])}";
                }
        }

        sealed partial class Player
        {
            /// <summary>Reports what the tier does not know in the real position, never in one that a search or a look imagines.</summary>
            public void TellUnknown<TState, TAction>(Position<TState, TAction> position) where TState : class
            {
                TAction[] legal = position.Legal();
                if (playouts > 0 || (IsNetwork && legal.Length == 1)) return;
                Encoder encoder = IsNetwork ? Network.Named(digest).Encoder : null;
                if (encoder == null || encoder.ReadsFeatures)
                    Tell(Tier, "feature", UnknownFeatures(position.Features(legal.Length)));
                if (encoder == null) return;
                Tell(Tier, "move", encoder.UnknownMoves(position, legal));
                Tell(Tier, "input", encoder.UnknownInputs(position));
            }
        }

        sealed partial class Encoder
        {
            public bool ReadsFeatures => featureLevels.Columns > 0;

            public IEnumerable<string> UnknownMoves<TState, TAction>(Position<TState, TAction> position, TAction[] legal)
                where TState : class
            {
                foreach (TAction action in legal)
                {
                    string name = rowsByName.Count > 0 ? position.Name(action) : null;
                    if (RowOf(ActionNumber(action), name) >= ownRows) yield return $"the move {name ?? Plain.Text(action)}";
                }
            }

            public List<string> UnknownInputs<TState, TAction>(Position<TState, TAction> position) where TState : class
            {
                var texts = new List<string>();
                layout?.FindUnknown(TurnedView(position), "observation", levels, texts);
                return texts;
            }
        }

        sealed partial class Layout
        {
            static readonly Layout Empty = new Layout(Json.Parse("{}"));

            /// <summary>
            /// Adds to the texts each place of the value that this layout passes over, or would read as another
            /// value. The levels are null inside an "each", whose slots hold sums.
            /// </summary>
            public void FindUnknown(object value, string path, Levels levels, List<string> texts)
            {
                if (value == null)
                {
                    if (number != null && present == null) texts.Add($"a missing {path}");
                }
                else if (value is double amount)
                {
                    if (!Knows(amount, levels)) texts.Add($"{path} = {Plain.Text(amount)}");
                }
                else if (value is List<object> list) FindUnknownItems(list, path, levels, texts);
                else if (value is Dictionary<string, object> fields) FindUnknownFields(fields, path, levels, texts);
                else if (words.ContainsKey(value)) return;
                else if (items.Length > 0) FindUnknownItems(Letters((string)value), path, levels, texts);
                else texts.Add($"{path} = \"{value}\"");
            }

            /// <summary>Where whole numbers have slots of their own, they name things, as a hand's cards do.</summary>
            bool Knows(double amount, Levels levels) => words.Keys.Any(word => word is double)
                ? words.ContainsKey(amount)
                : number != null && (levels == null || levels.IsNear(number.Value, amount));

            void FindUnknownItems(List<object> list, string path, Levels levels, List<string> texts)
            {
                // A list that never varied in length has no "each", and must have all of its items.
                int count = Math.Max(list.Count, length == null ? items.Length : 0);
                for (int k = 0; k < count; k++)
                {
                    object item = k < list.Count ? list[k] : null;
                    if (each != null && (k >= items.Length || item is string || each.words.Count > 0))
                        each.FindUnknown(item, $"{path}[]", null, texts);
                    else (k < items.Length ? items[k] : Empty).FindUnknown(item, $"{path}[{k}]", levels, texts);
                }
            }

            void FindUnknownFields(Dictionary<string, object> fields, string path, Levels levels, List<string> texts)
            {
                foreach (string key in fields.Keys.Union(keys.Keys))
                {
                    fields.TryGetValue(key, out object field);
                    (keys.TryGetValue(key, out Layout part) ? part : Empty).FindUnknown(field, $"{path}.{key}", levels, texts);
                }
            }
        }

        sealed partial class Levels
        {
            /// <summary>No further outside its levels than they are wide. Good play often goes a little outside.</summary>
            public bool IsNear(int column, double value)
            {
                double low = columns[column].First() / (double)Unit, high = columns[column].Last() / (double)Unit;
                return low - (high - low) <= value && value <= high + (high - low);
            }
        }
    }
}
