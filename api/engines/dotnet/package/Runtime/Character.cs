using System;
using System.Collections.Generic;
using System.Numerics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text;

namespace Backlot
{
    /// <summary>An animator and its weapons. Poses are as in glTF: right-handed, in metres, with +Y up.</summary>
    public sealed unsafe class Character : IDisposable
    {
        internal static readonly List<string> Slots = ReadSlots();

        readonly IntPtr animator, equipment;
        readonly int turn;
        IntPtr own;
        GCHandle self, pin;
        // The runtime writes the model pose straight into this array, so a span of it can never dangle.
        byte[] loan = Array.Empty<byte>();
        int jointCount;
        float[] morphs = Array.Empty<float>();
        Rig rig;
        Matrix4x4* firstJoint;
        Crowd.Ticket ticket;

        public Link Link { get; }
        public string Id { get; }

        public event Action<GraphEvent> Fired;
        public event Action<WeaponEvent> WeaponChanged;

        internal Character(Link link, string id, string graph, CharacterOptions options)
        {
            Link = link;
            Id = id;
            var tags = new List<GCHandle>();
            self = GCHandle.Alloc(this);
            try
            {
                foreach (string tag in options.Tags ?? Array.Empty<string>())
                    if (tag != null) tags.Add(GCHandle.Alloc(Utf8.Encode(tag), GCHandleType.Pinned));
                own = Native.bl_dotnet_character_create(link.Own, GCHandle.ToIntPtr(self), Utf8.Encode(id), Utf8.Encode(graph),
                    Utf8.Encode(options.Label), Utf8.Encode(options.Model), tags.ConvertAll(tag => tag.AddrOfPinnedObject()).ToArray(),
                    tags.Count, Utf8.Encode(options.Set), options.Seed, Native.Flag(options.LogicOnly));
                if (IsDisposed) throw link.Failure();
            }
            finally
            {
                foreach (GCHandle tag in tags) tag.Free();
                if (IsDisposed) self.Free();
            }
            turn = link.Characters.Count;
            link.Characters.Add(this);
            animator = Native.bl_dotnet_character_animator(own);
            equipment = Native.bl_dotnet_character_equipment(own);
            RenewLoan();
        }

        public bool IsDisposed => own == IntPtr.Zero;

        IntPtr Own => Guard(own);
        IntPtr Animator => Guard(animator);
        IntPtr Equipment => Guard(equipment);
        IntPtr Graph => Native.bl_animator_graph(Animator);

        /// <summary>Before any call into the runtime, which may change the pose.</summary>
        IntPtr Guard(IntPtr pointer)
        {
            if (IsDisposed) throw new ObjectDisposedException(nameof(Character));
            Link.Inputs.Flush();
            Link.Crowd.Touch(ref ticket);
            return pointer;
        }

        /// <summary>
        /// Sets an input for the updates to come. An edit can remove an input while the game runs, so an unknown one
        /// is no exception: Link.Logged hears of it once, as of a value that is not finite.
        /// </summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public void Set(string input, double value)
        {
            if (IsDisposed) throw new ObjectDisposedException(nameof(Character));
            Link.Inputs.Add(animator, input, value);
        }

        /// <summary>Sets a bool, or with no value fires a trigger.</summary>
        public void Set(string input, bool value = true) => Set(input, value ? 1.0 : 0.0);

        /// <summary>Whether a window of this name is open in any node.</summary>
        public bool InWindow(string name) => Native.bl_animator_in_window(Animator, Link.Names.Borrow(name)) != 0;

        /// <summary>A curve of its clips after the last update, blended as the pose is. 0 when none that plays has it.</summary>
        public double Curve(string name) => Native.bl_animator_curve(Animator, Link.Names.Borrow(name));

        /// <summary>Switches to an animation set, keeping every phase. False when there is no such set.</summary>
        public bool UseSet(string set) =>
            Native.bl_animator_use_set(Animator, Native.bl_graph_find_set(Graph, Link.Names.Borrow(set))) != 0;

        /// <summary>Makes a far character cheaper to pose, with its logic unchanged. False for `every` below 1 or an unknown mask.</summary>
        /// <param name="every">It gets a new pose in one of so many updates.</param>
        /// <param name="without">A mask of the graph, whose joints and morph targets stay at rest.</param>
        public bool SetDetail(int every = 1, string without = null) =>
            Native.bl_animator_set_detail(Animator, every, turn, Link.Names.Borrow(without ?? "")) != 0;

        /// <summary>The pose is still the one from before the last update, so what was drawn from it can stay.</summary>
        public bool KeepsPose => Native.bl_animator_keeps_pose(Animator) != 0;

        /// <summary>Has an IK chain reach for a point in model space. A weight of 0 lets go. False when there is no such chain.</summary>
        /// <param name="pole">The point that the knee or elbow points towards. By default it bends as the body does.</param>
        /// <param name="rotation">The last joint's rotation.</param>
        public bool Reach(string chain, Vector3 target, float weight = 1, Vector3? pole = null, Quaternion? rotation = null)
        {
            int index = Native.bl_graph_find_chain(Graph, Link.Names.Borrow(chain));
            Vector3 place = pole.GetValueOrDefault();
            Quaternion turn = rotation.GetValueOrDefault();
            return Native.bl_animator_reach(Animator, index, &target, weight) != 0 &&
                Native.bl_animator_pole(Animator, index, pole.HasValue ? &place : null) != 0 &&
                Native.bl_animator_orient(Animator, index, rotation.HasValue ? &turn : null) != 0;
        }

        /// <summary>Has the graph's lookAt face a point in model space. A weight of 0 lets go. False when the graph has none.</summary>
        public bool LookAt(Vector3 target, float weight = 1) => Native.bl_animator_look_at(Animator, &target, weight) != 0;

        /// <summary>The ends of the ray that finds a foot's ground, in model space. Ask after an update. False past the last foot.</summary>
        public bool TryGetFootRay(int foot, out Vector3 from, out Vector3 to)
        {
            Vector3 start = default(Vector3), end = default(Vector3);
            bool isFound = Native.bl_animator_foot_ray(Animator, foot, &start, &end) != 0;
            from = start;
            to = end;
            return isFound;
        }

        /// <summary>Gives a foot its ground, in model space, until it is set again. False when there is no such foot.</summary>
        public bool SetGround(int foot, Vector3 point, Vector3 normal) => Native.bl_animator_ground(Animator, foot, &point, &normal) != 0;

        /// <summary>Leaves a foot with no ground, as in a jump.</summary>
        public bool ClearGround(int foot) => Native.bl_animator_ground(Animator, foot, null, null) != 0;

        /// <summary>Updates this character alone, for a game that calls Link.Poll() in place of Link.Update().</summary>
        public void Update(double seconds)
        {
            Native.bl_dotnet_character_update(Own, seconds);
            Link.Deliver();
        }

        /// <summary>Of the last update. It is zero while a debugger has the character paused.</summary>
        public RootMotion RootMotion
        {
            get
            {
                Vector3 translation;
                float turn = Native.bl_dotnet_character_root_motion(Own, &translation);
                return new RootMotion { Translation = translation, Turn = turn };
            }
        }

        /// <summary>Empty when there is no pose. It is the same object until an edit or a restore.</summary>
        public Rig Rig
        {
            get
            {
                RenewLoan();
                return rig ?? (rig = new Rig(Graph, jointCount, morphs.Length));
            }
        }

        /// <summary>A matrix for each of the rig's joints, in model space. Ask again after each update.</summary>
        public ReadOnlySpan<Matrix4x4> ModelPose
        {
            [MethodImpl(MethodImplOptions.AggressiveInlining)]
            get
            {
                if (!Link.Crowd.HasPosed(ref ticket) && Native.bl_dotnet_character_pose(Own) == 0) RenewLoan();
                Link.Crowd.Book(ref ticket, own);
                // The collector follows a span into the array, whatever it was made from.
                return new ReadOnlySpan<Matrix4x4>(firstJoint, jointCount);
            }
        }

        /// <summary>A weight for each of the rig's morph targets. Ask again after each update.</summary>
        public ReadOnlySpan<float> MorphWeights
        {
            get
            {
                RenewLoan();
                if (morphs.Length > 0) Marshal.Copy((IntPtr)Native.bl_animator_morph_weights(animator), morphs, 0, morphs.Length);
                return new ReadOnlySpan<float>(morphs);
            }
        }

        /// <summary>Writes each joint relative to its parent. If you want ModelPose too, call this first.</summary>
        public void CopyLocalPose(Span<Vector3> translations, Span<Quaternion> rotations, Span<Vector3> scales)
        {
            RenewLoan();
            if (translations.Length < jointCount || rotations.Length < jointCount || scales.Length < jointCount)
                throw new ArgumentException($"Each span needs room for the rig's {jointCount} joints.");
            if (jointCount == 0) return;
            fixed (Vector3* t = &MemoryMarshal.GetReference(translations), s = &MemoryMarshal.GetReference(scales))
            fixed (Quaternion* r = &MemoryMarshal.GetReference(rotations))
                Native.bl_dotnet_character_local_pose(own, t, r, s);
        }

        /// <summary>
        /// Writes the matrices that take the vertices of one of the file's skins to model space. Returns their number,
        /// or 0 when there is no such skin or too little room.
        /// </summary>
        public int CopySkinningMatrices(int skin, Span<Matrix4x4> matrices)
        {
            fixed (Matrix4x4* first = &MemoryMarshal.GetReference(matrices))
                return Native.bl_animator_skinning_matrices(Animator, skin, first, matrices.Length);
        }

        /// <summary>Puts a weapon, named by its id or its file's stem, in a slot. A failure keeps what the slot held.</summary>
        public void Equip(string weapon, string slot = "rightHand", string posture = null) =>
            EndChange(Native.bl_equipment_equip(Equipment, FindSlot(slot), Utf8.Encode(weapon ?? ""), Utf8.Encode(posture)));

        public void SetPosture(string posture, string slot = "rightHand") =>
            EndChange(Native.bl_equipment_set_posture(Equipment, FindSlot(slot), Link.Names.Borrow(posture)));

        public void Unequip(string slot = "rightHand")
        {
            Native.bl_equipment_unequip(Equipment, FindSlot(slot));
            Link.Deliver();
        }

        /// <summary>Where the slot's weapon is in model space. False when the slot is empty or there is no pose.</summary>
        public bool TryPlaceWeapon(string slot, out Matrix4x4 place)
        {
            Matrix4x4 found = Matrix4x4.Identity;
            bool isHeld = Native.bl_equipment_place(Equipment, FindSlot(slot), null, &found) != 0;
            place = found;
            return isHeld;
        }

        /// <summary>The animator's whole state, as JSON.</summary>
        public string Save()
        {
            Link.Check(Native.bl_dotnet_character_save(Own));
            return Encoding.UTF8.GetString(Link.Reply());
        }

        public void Restore(string snapshot) => Link.Check(Native.bl_dotnet_character_restore(Own, Utf8.Encode(snapshot ?? "")));

        /// <summary>Any later use throws ObjectDisposedException. A span that it gave can still be read.</summary>
        public void Dispose()
        {
            if (IsDisposed) return;
            Link.Crowd.Cancel(ref ticket);
            Native.bl_dotnet_character_destroy(Own);
            own = IntPtr.Zero;
            Link.Characters.Remove(this);
            self.Free();
            if (pin.IsAllocated) pin.Free();
        }

        internal void Raise(GraphEvent fired)
        {
            if (!IsDisposed) Fired?.Invoke(fired);
        }

        internal void Raise(WeaponEvent change)
        {
            if (!IsDisposed) WeaponChanged?.Invoke(change);
        }

        void EndChange(byte hasSucceeded)
        {
            BacklotException failure = hasSucceeded == 0 ? Link.Failure() : null;
            Link.Deliver();
            if (failure != null) throw failure;
        }

        /// <summary>Lends the animator the array again if an edit or a restore has ended the loan.</summary>
        void RenewLoan()
        {
            if (Native.bl_dotnet_character_has_loan(Own) != 0) return;
            int size = Native.bl_dotnet_character_loan_size(own);
            int morphCount = size == 0 ? 0 : Native.bl_graph_morph_count(Graph);
            if (morphs.Length != morphCount) morphs = new float[morphCount];
            if (loan.Length < size)
            {
                loan = new byte[size];
                if (pin.IsAllocated) pin.Free();
                pin = GCHandle.Alloc(loan, GCHandleType.Pinned);
            }
            rig = null;
            jointCount = size == 0 ? 0 : Native.bl_graph_joint_count(Graph);
            IntPtr memory = pin.AddrOfPinnedObject();
            firstJoint = (Matrix4x4*)(memory + Native.bl_dotnet_character_lend(own, memory));
        }

        static int FindSlot(string name)
        {
            int slot = Slots.IndexOf(name);
            return slot >= 0 ? slot : throw new ArgumentException($"There is no slot \"{name}\". There are {string.Join(", ", Slots)}.");
        }

        static List<string> ReadSlots()
        {
            var slots = new List<string>();
            for (string name; (name = Utf8.Decode(Native.bl_weapon_slot_name(slots.Count))) != null;) slots.Add(name);
            return slots;
        }
    }
}
