using System;
using System.Numerics;
using System.Runtime.InteropServices;

namespace Backlot
{
    /// <summary>IL2CPP knows this attribute by its name, and compiles a method that has it for C to call.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type type) { }
    }

    /// <summary>
    /// The runtime's public functions, and those of the glue in C. A byte is C's bool, and a byte[] is a text from Utf8.
    /// </summary>
    static unsafe class Native
    {
        const string Library = "backlot_native";

        public delegate void Hook(IntPtr context);
        public delegate void PointerHook(IntPtr context, IntPtr pointer);
        public delegate double ClockHook(IntPtr context);
        public delegate void WaitHook(IntPtr context, double seconds);
        public delegate void SendHook(IntPtr context, IntPtr bytes, UIntPtr size, byte isBinary);
        public delegate UIntPtr BacklogHook(IntPtr context);
        public delegate void RequestHook(IntPtr context, IntPtr request, IntPtr method, IntPtr target, IntPtr body, UIntPtr size);
        public delegate void ReadHook(IntPtr context, IntPtr request, IntPtr name);
        public delegate byte WriteHook(IntPtr context, IntPtr name, IntPtr bytes, UIntPtr size, IntPtr error);
        public delegate void ListHook(IntPtr context, IntPtr folder, IntPtr visit, IntPtr visitor);
        public delegate void EventHook(IntPtr character, IntPtr name, IntPtr path, double weight, int count, int window, IntPtr data);
        public delegate void WeaponHook(IntPtr character, byte isAttached, int slot, IntPtr weapon, IntPtr posture, IntPtr attachmentPoint, IntPtr reason);

        public static byte Flag(bool value) => value ? (byte)1 : (byte)0;

        // native/link.c
        [DllImport(Library)] public static extern IntPtr bl_dotnet_reply(IntPtr own, out UIntPtr size);
        [DllImport(Library)] public static extern IntPtr bl_dotnet_error(IntPtr own, out IntPtr status);
        [DllImport(Library)] public static extern IntPtr bl_dotnet_link_create(IntPtr context, ClockHook clock, EventHook onEvent, WeaponHook onWeapon);
        [DllImport(Library)] public static extern void bl_dotnet_link_add_socket(IntPtr own, PointerHook open, SendHook send, BacklogHook backlog, Hook close);
        [DllImport(Library)] public static extern void bl_dotnet_link_add_work(IntPtr own, RequestHook startRequest, PointerHook startJob, WaitHook wait, Hook stop);
        [DllImport(Library)] public static extern void bl_dotnet_link_add_cache(IntPtr own, ReadHook read, WriteHook write, PointerHook remove, ListHook list);
        [DllImport(Library)] public static extern void bl_dotnet_visit(IntPtr visit, IntPtr visitor, byte[] name);
        [DllImport(Library)] public static extern void bl_dotnet_fail_write(IntPtr error, byte[] message);
        [DllImport(Library)] public static extern IntPtr bl_dotnet_live_path();
        [DllImport(Library)] public static extern IntPtr bl_dotnet_live_protocol();
        [DllImport(Library)] public static extern IntPtr bl_dotnet_link_start(IntPtr own, byte[] url, byte[] project, byte[] name, byte[] channel, byte[] branch, byte isPublished, double history, byte refusesControl, byte[] bundle, UIntPtr size, PointerHook onEdit, PointerHook onLog);
        [DllImport(Library)] public static extern void bl_dotnet_link_destroy(IntPtr own);
        [DllImport(Library)] public static extern byte bl_dotnet_link_wait(IntPtr own, double seconds);
        [DllImport(Library)] public static extern byte bl_dotnet_link_capture(IntPtr own, byte[] note);
        [DllImport(Library)] public static extern byte bl_dotnet_link_prepare_graph(IntPtr own, byte[] graph);
        [DllImport(Library)] public static extern byte bl_dotnet_link_read_file(IntPtr own, byte[] path);
        [DllImport(Library)] public static extern byte bl_dotnet_link_read_document(IntPtr own, byte[] kind, byte[] name);

        // native/character.c
        [DllImport(Library)] public static extern IntPtr bl_dotnet_character_create(IntPtr link, IntPtr context, byte[] id, byte[] graph, byte[] label, byte[] model, IntPtr[] tags, int tagCount, byte[] set, ulong seed, byte logicOnly);
        [DllImport(Library)] public static extern void bl_dotnet_character_destroy(IntPtr own);
        [DllImport(Library)] public static extern IntPtr bl_dotnet_character_animator(IntPtr own);
        [DllImport(Library)] public static extern IntPtr bl_dotnet_character_equipment(IntPtr own);
        [DllImport(Library)] public static extern void bl_dotnet_character_update(IntPtr own, double seconds);
        [DllImport(Library)] public static extern void bl_dotnet_link_update(IntPtr link, double seconds);
        [DllImport(Library)] public static extern int bl_dotnet_set_inputs(IntPtr[] animators, byte[] names, [In, Out] int[] starts, double[] values, int count);
        [DllImport(Library)] public static extern byte bl_dotnet_characters_pose(IntPtr[] crowd, int count);
        [DllImport(Library)] public static extern float bl_dotnet_character_root_motion(IntPtr own, Vector3* translation);
        [DllImport(Library)] public static extern byte bl_dotnet_character_save(IntPtr own);
        [DllImport(Library)] public static extern byte bl_dotnet_character_restore(IntPtr own, byte[] snapshot);
        [DllImport(Library)] public static extern byte bl_dotnet_character_has_loan(IntPtr own);
        [DllImport(Library)] public static extern int bl_dotnet_character_loan_size(IntPtr own);
        [DllImport(Library)] public static extern int bl_dotnet_character_lend(IntPtr own, IntPtr memory);
        [DllImport(Library)] public static extern byte bl_dotnet_character_pose(IntPtr own);
        [DllImport(Library)] public static extern void bl_dotnet_character_local_pose(IntPtr own, Vector3* translations, Quaternion* rotations, Vector3* scales);

        // <backlot/link.h> and <backlot/host.h>
        [DllImport(Library)] public static extern void bl_link_poll(IntPtr link);
        [DllImport(Library)] public static extern IntPtr bl_link_next_change(IntPtr link, ref int cursor);
        [DllImport(Library)] public static extern long bl_link_revision(IntPtr link);
        [DllImport(Library)] public static extern byte bl_link_is_connected(IntPtr link);
        [DllImport(Library)] public static extern void bl_host_socket_opened(IntPtr socket);
        [DllImport(Library)] public static extern void bl_host_socket_received(IntPtr socket, byte[] text, UIntPtr size);
        [DllImport(Library)] public static extern void bl_host_socket_closed(IntPtr socket, byte isRefused, byte[] reason);
        [DllImport(Library)] public static extern IntPtr bl_host_request_condition(IntPtr request);
        [DllImport(Library)] public static extern void bl_host_request_set_etag(IntPtr request, byte[] etag, UIntPtr size);
        [DllImport(Library)] public static extern byte bl_host_request_receive(IntPtr request, byte[] bytes, UIntPtr size);
        [DllImport(Library)] public static extern void bl_host_request_finish(IntPtr request, int status, double retryAfter, byte[] fault);
        [DllImport(Library)] public static extern void bl_host_job_run(IntPtr job);

        // <backlot/animator.h>, <backlot/graph.h> and <backlot/pose.h>
        [DllImport(Library)] public static extern IntPtr bl_animator_graph(IntPtr animator);
        [DllImport(Library)] public static extern byte bl_animator_in_window(IntPtr animator, byte[] name);
        [DllImport(Library)] public static extern double bl_animator_curve(IntPtr animator, byte[] name);
        [DllImport(Library)] public static extern byte bl_animator_use_set(IntPtr animator, int set);
        [DllImport(Library)] public static extern byte bl_animator_set_detail(IntPtr animator, int every, int turn, byte[] without);
        [DllImport(Library)] public static extern byte bl_animator_keeps_pose(IntPtr animator);
        [DllImport(Library)] public static extern byte bl_animator_reach(IntPtr animator, int chain, Vector3* target, float weight);
        [DllImport(Library)] public static extern byte bl_animator_pole(IntPtr animator, int chain, Vector3* pole);
        [DllImport(Library)] public static extern byte bl_animator_orient(IntPtr animator, int chain, Quaternion* rotation);
        [DllImport(Library)] public static extern byte bl_animator_look_at(IntPtr animator, Vector3* target, float weight);
        [DllImport(Library)] public static extern byte bl_animator_foot_ray(IntPtr animator, int foot, Vector3* from, Vector3* to);
        [DllImport(Library)] public static extern byte bl_animator_ground(IntPtr animator, int foot, Vector3* point, Vector3* normal);
        [DllImport(Library)] public static extern float* bl_animator_morph_weights(IntPtr animator);
        [DllImport(Library)] public static extern int bl_animator_skinning_matrices(IntPtr animator, int skin, Matrix4x4* matrices, int room);
        [DllImport(Library)] public static extern int bl_graph_find_set(IntPtr graph, byte[] name);
        [DllImport(Library)] public static extern int bl_graph_find_chain(IntPtr graph, byte[] name);
        [DllImport(Library)] public static extern int bl_graph_joint_count(IntPtr graph);
        [DllImport(Library)] public static extern IntPtr bl_graph_joint_name(IntPtr graph, int joint);
        [DllImport(Library)] public static extern int bl_graph_joint_parent(IntPtr graph, int joint);
        [DllImport(Library)] public static extern int bl_graph_morph_count(IntPtr graph);
        [DllImport(Library)] public static extern IntPtr bl_graph_morph_name(IntPtr graph, int morph);

        // <backlot/equipment.h>
        [DllImport(Library)] public static extern IntPtr bl_weapon_slot_name(int slot);
        [DllImport(Library)] public static extern byte bl_equipment_equip(IntPtr equipment, int slot, byte[] weapon, byte[] posture);
        [DllImport(Library)] public static extern byte bl_equipment_set_posture(IntPtr equipment, int slot, byte[] posture);
        [DllImport(Library)] public static extern void bl_equipment_unequip(IntPtr equipment, int slot);
        [DllImport(Library)] public static extern byte bl_equipment_place(IntPtr equipment, int slot, Matrix4x4* character, Matrix4x4* weapon);
    }
}
