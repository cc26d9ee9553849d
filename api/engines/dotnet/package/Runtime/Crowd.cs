using System;
using System.Runtime.CompilerServices;

namespace Backlot
{
    /// <summary>
    /// The characters whose model pose was read in this frame. It most likely will be in the next, so Link.Update()
    /// poses them together, and reading it then needs no call into the runtime.
    /// </summary>
    sealed class Crowd
    {
        /// <summary>What a character keeps of its place here. All zero is no place.</summary>
        public struct Ticket
        {
            public long Round;
            public int Place;
            /// <summary>The last round in which a call may have changed the character.</summary>
            public long TouchedRound;
        }

        IntPtr[] booked = new IntPtr[64];
        int count;
        long round = 1, posedRound = -1;

        /// <summary>Whether its pose is in its array already.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public bool HasPosed(ref Ticket ticket) => ticket.Round == posedRound && ticket.TouchedRound != round;

        /// <summary>The character may change, so the pose that it got with the crowd no longer counts.</summary>
        public void Touch(ref Ticket ticket) => ticket.TouchedRound = round;

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public void Book(ref Ticket ticket, IntPtr character)
        {
            if (ticket.Round == round) return;
            if (count == booked.Length) MakeRoom();
            ticket.Round = round;
            ticket.Place = count;
            booked[count++] = character;
        }

        public void Cancel(ref Ticket ticket)
        {
            if (ticket.Round == round) booked[ticket.Place] = IntPtr.Zero;
            ticket = default(Ticket);
        }

        public void Pose()
        {
            posedRound = Native.bl_dotnet_characters_pose(booked, count) != 0 ? round : -1;
            round++;
            count = 0;
        }

        /// <summary>A poll may change any character.</summary>
        public void Expire() => posedRound = -1;

        /// <summary>A game that never calls Link.Update() would fill it with disposed characters, so it starts over.</summary>
        void MakeRoom()
        {
            int cancelled = 0;
            foreach (IntPtr character in booked) cancelled += character == IntPtr.Zero ? 1 : 0;
            if (2 * cancelled < count)
            {
                Array.Resize(ref booked, 2 * count);
                return;
            }
            Expire();
            round++;
            count = 0;
        }
    }
}
