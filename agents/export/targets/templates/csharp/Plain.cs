namespace Ladderproof
{
    using System;
    using System.Collections;
    using System.Collections.Concurrent;
    using System.Collections.Generic;
    using System.Globalization;
    using System.Linq;
    using System.Reflection;

    public static partial class Tiers
    {
        /// <summary>Until it is disposed, this thread writes numbers as it would on any other machine.</summary>
        sealed class InvariantCulture : IDisposable
        {
            readonly CultureInfo before = CultureInfo.CurrentCulture;

            public InvariantCulture() { CultureInfo.CurrentCulture = CultureInfo.InvariantCulture; }

            public void Dispose() { CultureInfo.CurrentCulture = before; }
        }

        /// <summary>
        /// A client's values as Ladderproof's host sends them: null, a double, a string, a list of such
        /// values, or a dictionary of them by string. True is 1.
        /// </summary>
        static class Plain
        {
            const int MaxDepth = 64;
            const BindingFlags Visible = BindingFlags.Public | BindingFlags.Instance;
            static readonly ConcurrentDictionary<Type, MemberInfo[]> Members =
                new ConcurrentDictionary<Type, MemberInfo[]>();

            public static object Of(object value, int depth = 0)
            {
                if (value == null || value is string) return value;
                if (value is char || value is Enum) return value.ToString();
                if (value is bool || IsInteger(value) || value is double || value is float || value is decimal)
                    return Number(value);
                if (depth == MaxDepth)
                    throw new ArgumentException($"the observation never ends, in a {value.GetType().Name}");
                if (value is IDictionary entries) return OfEntries(entries, depth + 1);
                if (value is IEnumerable items) return OfItems(items, depth + 1);
                return OfMembers(value, depth + 1);
            }

            public static bool IsInteger(object value) =>
                value is int || value is long || value is byte || value is short ||
                value is uint || value is ulong || value is sbyte || value is ushort;

            /// <summary>A tuple or a record writes the numbers in it in the thread's culture, whatever it is given.</summary>
            public static string Text(object value)
            {
                if (value is string || value is Enum || IsInteger(value))
                    return Convert.ToString(value, CultureInfo.InvariantCulture);
                using (new InvariantCulture()) return Convert.ToString(value, CultureInfo.InvariantCulture);
            }

            public static double[] Numbers(IEnumerable items) =>
                items as double[] ?? items.Cast<object>().Select(Number).ToArray();

            public static double[][] Rows(IEnumerable rows) =>
                Nested(rows).Cast<IEnumerable>().Select(Numbers).ToArray();

            static double Number(object value) => Convert.ToDouble(value, CultureInfo.InvariantCulture);

            static List<object> OfItems(IEnumerable items, int depth)
            {
                var list = new List<object>((items as ICollection)?.Count ?? 0);
                foreach (object item in Nested(items)) list.Add(Of(item, depth));
                return list;
            }

            static Dictionary<string, object> OfEntries(IDictionary entries, int depth)
            {
                var fields = new Dictionary<string, object>();
                foreach (DictionaryEntry entry in entries) fields[Text(entry.Key)] = Of(entry.Value, depth);
                return fields;
            }

            static Dictionary<string, object> OfMembers(object value, int depth)
            {
                var fields = new Dictionary<string, object>();
                foreach (MemberInfo member in Members.GetOrAdd(value.GetType(), FindMembers))
                {
                    object item = member is FieldInfo field
                        ? field.GetValue(value)
                        : ((PropertyInfo)member).GetValue(value);
                    fields[member.Name] = Of(item, depth);
                }
                return fields;
            }

            static MemberInfo[] FindMembers(Type type)
            {
                var properties = type.GetProperties(Visible)
                    .Where(each => each.GetGetMethod() != null && each.GetIndexParameters().Length == 0);
                return type.GetFields(Visible).Concat<MemberInfo>(properties).ToArray();
            }

            /// <summary>An array of several dimensions would otherwise enumerate as one flat list.</summary>
            static IEnumerable Nested(IEnumerable items) =>
                items is Array array && array.Rank > 1 ? Slice(array, 0, array.GetEnumerator()) : items;

            static List<object> Slice(Array array, int dimension, IEnumerator cells)
            {
                var slice = new List<object>();
                for (int k = 0; k < array.GetLength(dimension); k++)
                {
                    if (dimension < array.Rank - 1) slice.Add(Slice(array, dimension + 1, cells));
                    else if (cells.MoveNext()) slice.Add(cells.Current);
                }
                return slice;
            }
        }
    }
}
