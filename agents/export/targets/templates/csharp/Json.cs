// JSON, for which .NET Standard has no reader.
namespace Ladderproof
{
    using System;
    using System.Collections.Generic;
    using System.Globalization;
    using System.Linq;
    using System.Text;

    public static partial class Tiers
    {
        /// <summary>A way into plain data. What is missing reads as 0, or as empty.</summary>
        sealed class Json
        {
            public readonly object Value;

            Json(object value) { Value = value; }

            public static Json Parse(string text) => new Json(new JsonReader(text).ReadAll());

            public Json this[string key] =>
                new Json(Fields != null && Fields.TryGetValue(key, out object item) ? item : null);

            public Json this[int index] => new Json(Items[index]);

            public bool Exists => Value != null;

            public int Count => Items.Count;

            public IEnumerable<string> Keys => Fields?.Keys ?? Enumerable.Empty<string>();

            public string Text => Value as string ?? Plain.Text(Long);

            public long Long => (long)(double)(Value ?? 0.0);

            public int Int => (int)Long;

            public long[] Longs => Each(item => item.Long);

            public int[] Ints => Each(item => item.Int);

            public List<object> Items => (List<object>)Value ?? new List<object>();

            Dictionary<string, object> Fields => Value as Dictionary<string, object>;

            public IEnumerable<Json> Each() => Items.Select(item => new Json(item));

            public T[] Each<T>(Func<Json, T> read) => Each().Select(read).ToArray();
        }

        sealed class JsonReader
        {
            static readonly CultureInfo Invariant = CultureInfo.InvariantCulture;

            readonly string text;
            int at;

            public JsonReader(string text) { this.text = text; }

            public object ReadAll()
            {
                object value = ReadValue();
                SkipSpace();
                if (at < text.Length) throw Broken();
                return value;
            }

            object ReadValue()
            {
                if (Take("\"")) return ReadText();
                if (Take("[")) return ReadItems();
                if (Take("{")) return ReadFields();
                if (Take("null")) return null;
                return Take("true") ? 1 : Take("false") ? 0 : ReadNumber();
            }

            List<object> ReadItems()
            {
                var items = new List<object>();
                if (Take("]")) return items;
                do items.Add(ReadValue());
                while (Take(","));
                Expect("]");
                return items;
            }

            Dictionary<string, object> ReadFields()
            {
                var fields = new Dictionary<string, object>();
                if (Take("}")) return fields;
                do
                {
                    Expect("\"");
                    string key = ReadText();
                    Expect(":");
                    fields[key] = ReadValue();
                }
                while (Take(","));
                Expect("}");
                return fields;
            }

            string ReadText()
            {
                var read = new StringBuilder();
                for (char letter = Next(); letter != '"'; letter = Next())
                    read.Append(letter == '\\' ? ReadEscape() : letter);
                return read.ToString();
            }

            char ReadEscape()
            {
                char letter = Next();
                if (letter == 'u') return (char)Convert.ToInt32($"{Next()}{Next()}{Next()}{Next()}", 16);
                int control = "bfnrt".IndexOf(letter);
                return control < 0 ? letter : "\b\f\n\r\t"[control];
            }

            double ReadNumber()
            {
                int start = at;
                while (at < text.Length && "+-.0123456789eE".IndexOf(text[at]) >= 0) at++;
                string word = text.Substring(start, at - start);
                if (long.TryParse(word, NumberStyles.Integer, Invariant, out long whole)) return whole;
                if (!double.TryParse(word, NumberStyles.Float, Invariant, out double rough)) throw Broken();
                return Math.Sign(rough) * Nearest(word.TrimStart('-'), Math.Abs(rough));
            }

            /// <summary>Mono's parser can miss the nearest double, so this finds the 53 bits anew.</summary>
            static double Nearest(string word, double rough)
            {
                long exponent = BitConverter.DoubleToInt64Bits(rough) >> 52;
                if (exponent == 0 || double.IsInfinity(rough)) return rough;
                string[] parts = word.Split('e', 'E');
                int point = parts[0].IndexOf('.'), places = point < 0 ? 0 : parts[0].Length - point - 1;
                if (parts.Length > 1) places -= int.Parse(parts[1], Invariant);
                var digits = parts[0].Where(char.IsDigit).Select(digit => digit - '0').Reverse().ToList();
                for (; places < 1; places++) digits.Insert(0, 0);
                for (long k = exponent; k < 1075; k++) Multiply(digits, 2);
                for (long k = exponent; k > 1075; k--, places++) Multiply(digits, 5);
                long bits = 0;
                for (int k = digits.Count - 1; k >= places; k--) bits = 10 * bits + digits[k];
                bool isTie = digits[places - 1] == 5 && digits.Take(places - 1).All(digit => digit == 0);
                if (isTie ? bits % 2 == 1 : digits[places - 1] >= 5) bits++;
                return BitConverter.Int64BitsToDouble(((exponent - 1) << 52) + bits);
            }

            /// <summary>Multiplies a number in place. Its digits are decimal, lowest first.</summary>
            static void Multiply(List<int> digits, int factor)
            {
                int carry = 0;
                for (int k = 0; k < digits.Count; k++)
                {
                    int product = digits[k] * factor + carry;
                    digits[k] = product % 10;
                    carry = product / 10;
                }
                if (carry > 0) digits.Add(carry);
            }

            char Next()
            {
                if (at == text.Length) throw Broken();
                return text[at++];
            }

            void SkipSpace()
            {
                while (at < text.Length && text[at] <= ' ') at++;
            }

            bool Take(string word)
            {
                SkipSpace();
                if (string.CompareOrdinal(text, at, word, 0, word.Length) != 0) return false;
                at += word.Length;
                return true;
            }

            void Expect(string word)
            {
                if (!Take(word)) throw Broken();
            }

            FormatException Broken() => new FormatException($"this is not JSON, from character {at + 1} on");
        }
    }
}
