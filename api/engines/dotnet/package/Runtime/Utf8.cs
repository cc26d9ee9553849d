using System;
using System.Collections.Generic;
using System.Text;

namespace Backlot
{
    /// <summary>Texts on their way to C and from it. An instance does that without allocating, for one thread.</summary>
    sealed unsafe class Utf8
    {
        const int MostNames = 4096;

        readonly Dictionary<long, KeyValuePair<byte[], string>> names = new Dictionary<long, KeyValuePair<byte[], string>>();
        byte[] scratch = new byte[256];

        /// <summary>The bytes with a NUL after them, or null for null.</summary>
        public static byte[] Encode(string text) => text == null ? null : Encoding.UTF8.GetBytes(Check(text) + "\0");

        public static string Check(string text) =>
            text.IndexOf('\0') < 0 ? text : throw new ArgumentException("A text for Backlot can't have a NUL in it.");

        public static string Decode(IntPtr text) =>
            text == IntPtr.Zero ? null : Encoding.UTF8.GetString((byte*)text, Measure((byte*)text));

        static int Measure(byte* text)
        {
            int size = 0;
            while (text[size] != 0) size++;
            return size;
        }

        /// <summary>Encodes a name into an array that the next call writes over.</summary>
        public byte[] Borrow(string name)
        {
            if (name == null) throw new ArgumentNullException(nameof(name));
            if (scratch.Length <= 3 * name.Length) scratch = new byte[3 * name.Length + 1];
            scratch[Encoding.UTF8.GetBytes(Check(name), 0, name.Length, scratch, 0)] = 0;
            return scratch;
        }

        /// <summary>Decodes a name the first time that it is seen, and gives the same string from then on.</summary>
        public string Intern(IntPtr text)
        {
            var bytes = (byte*)text;
            int size = Measure(bytes);
            long hash = 0;
            for (int i = 0; i < size; i++) hash = unchecked(hash * 1099511628211 + bytes[i]);
            KeyValuePair<byte[], string> known;
            if (names.TryGetValue(hash, out known) && Equal(known.Key, bytes, size)) return known.Value;
            if (names.Count == MostNames) names.Clear();
            known = new KeyValuePair<byte[], string>(new ReadOnlySpan<byte>(bytes, size).ToArray(), Decode(text));
            names[hash] = known;
            return known.Value;
        }

        static bool Equal(byte[] known, byte* bytes, int size)
        {
            if (known.Length != size) return false;
            for (int i = 0; i < size; i++)
                if (known[i] != bytes[i]) return false;
            return true;
        }
    }
}
