using System;
using System.Collections.Generic;
using System.Text;

namespace Backlot
{
    /// <summary>
    /// Inputs on their way to the runtime. A call into C costs a tenth of a character's whole frame, so they go in one
    /// call, before anything else is asked of the link.
    /// </summary>
    sealed unsafe class InputQueue
    {
        const int Room = 1024, MostReported = 1024;

        readonly Link link;
        readonly IntPtr[] animators = new IntPtr[Room];
        readonly double[] values = new double[Room];
        readonly int[] refused = new int[Room];
        readonly HashSet<string> reported = new HashSet<string>();
        byte[] names = new byte[16 * Room]; // Each ends in a NUL.
        int count, size;

        public InputQueue(Link link) { this.link = link; }

        public void Add(IntPtr animator, string name, double value)
        {
            if (count == Room || 3L * name.Length >= names.Length - size) MakeRoom(name);
            fixed (byte* bytes = names)
            fixed (char* letters = name)
            {
                byte* next = bytes + size;
                int length = name.Length, i = 0;
                // Encoding takes several times as long over a short name.
                for (; i < length && (uint)(letters[i] - 1) < 127; i++) next[i] = (byte)letters[i];
                if (i < length) i = Encode(name);
                next[i] = 0;
                size += i + 1;
            }
            animators[count] = animator;
            values[count++] = value;
        }

        public void Flush()
        {
            if (count == 0) return;
            int refusals = Native.bl_dotnet_set_inputs(animators, names, values, count, refused);
            count = size = 0;
            for (int i = 0; i < refusals; i++) Report(refused[i]);
        }

        int Encode(string name) => Encoding.UTF8.GetBytes(Utf8.Check(name), 0, name.Length, names, size);

        void MakeRoom(string name)
        {
            Flush();
            if (3L * name.Length >= names.Length) names = new byte[3L * name.Length + 1];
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
