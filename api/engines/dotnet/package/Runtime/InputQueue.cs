using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using System.Text;

namespace Backlot
{
    /// <summary>
    /// Inputs on their way to the runtime. A call into C costs a tenth of a character's whole frame, so they go in one
    /// call, before anything else is asked of the link.
    /// </summary>
    sealed unsafe class InputQueue
    {
        const int Room = 1024, MostNames = 64, MostReported = 1024;

        readonly Link link;
        readonly IntPtr[] animators = new IntPtr[Room];
        readonly double[] values = new double[Room];
        readonly int[] starts = new int[Room]; // Of their names.
        readonly HashSet<string> reported = new HashSet<string>();

        // The names in the queue, each encoded once and ending in a NUL. A game's are mostly the same few literals.
        readonly string[] known = new string[MostNames];
        readonly int[] knownStarts = new int[MostNames];
        byte[] names = new byte[64 * MostNames];
        int count, knownCount, size;

        public InputQueue(Link link) { this.link = link; }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public void Add(IntPtr animator, string name, double value)
        {
            if (count == Room) Flush();
            int found = 0;
            while (found < knownCount && !ReferenceEquals(known[found], name)) found++;
            int start = found < knownCount ? knownStarts[found] : Learn(name), place = count++;
            starts[place] = start;
            animators[place] = animator;
            values[place] = value;
        }

        public void Flush()
        {
            if (count == 0) return;
            int refusals = Native.bl_dotnet_set_inputs(animators, names, starts, values, count);
            count = knownCount = size = 0;
            for (int i = 0; i < refusals; i++) Report(starts[i]);
        }

        int Learn(string name)
        {
            long most = 3L * Utf8.Check(name ?? throw new ArgumentNullException("input")).Length + 1;
            if (knownCount == MostNames || most > names.Length - size) Flush();
            if (most > names.Length) names = new byte[most];
            int start = size;
            size += Encoding.UTF8.GetBytes(name, 0, name.Length, names, start);
            names[size++] = 0;
            known[knownCount] = name;
            return knownStarts[knownCount++] = start;
        }

        void Report(int start)
        {
            string name;
            fixed (byte* bytes = names) name = link.Names.Intern((IntPtr)(bytes + start));
            if (reported.Count == MostReported || !reported.Add(name)) return;
            string message = $"The input \"{name}\" was not set: the graph lacks it, or the value is not finite.";
            link.Notices.Enqueue(new Link.Notice { Kind = Link.NoticeKind.Log, Message = message });
        }
    }
}
