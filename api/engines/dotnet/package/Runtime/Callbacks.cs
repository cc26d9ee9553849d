using System;
using System.Diagnostics;
using System.Runtime.InteropServices;

namespace Backlot
{
    /// <summary>
    /// All that C calls. Each is a static method, as compiling ahead of time requires, whose delegate is kept for good.
    /// None runs the game's own code, so none of the game's exceptions can unwind through C.
    /// </summary>
    static class Callbacks
    {
        public static readonly Native.PointerHook OnEdit = HearEdit, OnLog = HearLog;
        static readonly Native.EventHook onEvent = HearEvent;
        static readonly Native.WeaponHook onWeapon = HearWeapon;
        static readonly Native.ClockHook clock = ReadClock;
        static readonly Native.WaitHook wait = Wait;
        static readonly Native.Hook stop = Stop, closeSocket = CloseSocket;
        static readonly Native.PointerHook openSocket = OpenSocket, startJob = StartJob, removeFromCache = RemoveFromCache;
        static readonly Native.SendHook send = Send;
        static readonly Native.BacklogHook backlog = MeasureBacklog;
        static readonly Native.RequestHook startRequest = StartRequest;
        static readonly Native.ReadHook readCache = ReadCache;
        static readonly Native.WriteHook writeCache = WriteCache;
        static readonly Native.ListHook listCache = ListCache;

        public static IntPtr CreateLink(IntPtr context) => Native.bl_dotnet_link_create(context, clock, onEvent, onWeapon);

        public static void AddNetwork(IntPtr own)
        {
            Native.bl_dotnet_link_add_socket(own, openSocket, send, backlog, closeSocket);
            Native.bl_dotnet_link_add_work(own, startRequest, startJob, wait, stop);
        }

        public static void AddCache(IntPtr own) =>
            Native.bl_dotnet_link_add_cache(own, readCache, writeCache, removeFromCache, listCache);

        public static byte[] Copy(IntPtr bytes, UIntPtr size)
        {
            var copy = new byte[(int)size];
            if (copy.Length > 0) Marshal.Copy(bytes, copy, 0, copy.Length);
            return copy;
        }

        static Link LinkOf(IntPtr context) => (Link)GCHandle.FromIntPtr(context).Target;
        static Character CharacterOf(IntPtr context) => (Character)GCHandle.FromIntPtr(context).Target;

        [MonoPInvokeCallback(typeof(Native.PointerHook))]
        static void HearEdit(IntPtr context, IntPtr library) =>
            LinkOf(context).NoteEdit();

        [MonoPInvokeCallback(typeof(Native.PointerHook))]
        static void HearLog(IntPtr context, IntPtr message) =>
            LinkOf(context).Notices.Enqueue(new Link.Notice { Kind = Link.NoticeKind.Log, Message = Utf8.Decode(message) });

        [MonoPInvokeCallback(typeof(Native.EventHook))]
        static void HearEvent(IntPtr context, IntPtr name, IntPtr path, double weight, int count, int window, IntPtr data)
        {
            Character character = CharacterOf(context);
            Utf8 names = character.Link.Names;
            var fired = new GraphEvent { Name = names.Intern(name), Path = names.Intern(path), Weight = weight, Count = count };
            fired.Window = (WindowEdge)window;
            fired.Data = data == IntPtr.Zero ? null : names.Intern(data);
            character.Link.Notices.Enqueue(new Link.Notice { Kind = Link.NoticeKind.Event, Character = character, Event = fired });
        }

        [MonoPInvokeCallback(typeof(Native.WeaponHook))]
        static void HearWeapon(IntPtr context, byte isAttached, int slot, IntPtr weapon, IntPtr posture, IntPtr attachmentPoint, IntPtr reason)
        {
            Character character = CharacterOf(context);
            Utf8 names = character.Link.Names;
            var change = new WeaponEvent
            {
                Change = reason != IntPtr.Zero ? WeaponChange.Failed : isAttached != 0 ? WeaponChange.Attached : WeaponChange.Detached,
                Slot = Character.Slots[slot],
                Weapon = names.Intern(weapon),
                Posture = names.Intern(posture),
                AttachmentPoint = names.Intern(attachmentPoint),
                Reason = Utf8.Decode(reason),
            };
            character.Link.Notices.Enqueue(new Link.Notice { Kind = Link.NoticeKind.Weapon, Character = character, Weapon = change });
        }

        [MonoPInvokeCallback(typeof(Native.ClockHook))]
        static double ReadClock(IntPtr context) => (double)Stopwatch.GetTimestamp() / Stopwatch.Frequency;

        [MonoPInvokeCallback(typeof(Native.WaitHook))]
        static void Wait(IntPtr context, double seconds) => LinkOf(context).Network.Wait(seconds);

        [MonoPInvokeCallback(typeof(Native.Hook))]
        static void Stop(IntPtr context) => LinkOf(context).Network.Stop();

        [MonoPInvokeCallback(typeof(Native.PointerHook))]
        static void OpenSocket(IntPtr context, IntPtr socket) => LinkOf(context).Network.Open(socket);

        [MonoPInvokeCallback(typeof(Native.SendHook))]
        static void Send(IntPtr context, IntPtr bytes, UIntPtr size, byte isBinary) =>
            LinkOf(context).Network.Connection?.Send(bytes, (int)size, isBinary != 0);

        [MonoPInvokeCallback(typeof(Native.BacklogHook))]
        static UIntPtr MeasureBacklog(IntPtr context) => (UIntPtr)(LinkOf(context).Network.Connection?.Backlog ?? 0);

        [MonoPInvokeCallback(typeof(Native.Hook))]
        static void CloseSocket(IntPtr context) => LinkOf(context).Network.Connection?.Close();

        [MonoPInvokeCallback(typeof(Native.RequestHook))]
        static void StartRequest(IntPtr context, IntPtr request, IntPtr method, IntPtr target, IntPtr body, UIntPtr size) =>
            LinkOf(context).Network.StartRequest(request, Utf8.Decode(method), Utf8.Decode(target), body == IntPtr.Zero ? null : Copy(body, size));

        [MonoPInvokeCallback(typeof(Native.PointerHook))]
        static void StartJob(IntPtr context, IntPtr job) => LinkOf(context).Network.StartJob(job);

        [MonoPInvokeCallback(typeof(Native.ReadHook))]
        static void ReadCache(IntPtr context, IntPtr request, IntPtr name) => LinkOf(context).Cache.Read(request, Utf8.Decode(name));

        [MonoPInvokeCallback(typeof(Native.WriteHook))]
        static byte WriteCache(IntPtr context, IntPtr name, IntPtr bytes, UIntPtr size, IntPtr error) =>
            Native.Flag(LinkOf(context).Cache.Write(Utf8.Decode(name), bytes, size, error));

        [MonoPInvokeCallback(typeof(Native.PointerHook))]
        static void RemoveFromCache(IntPtr context, IntPtr name) => LinkOf(context).Cache.Remove(Utf8.Decode(name));

        [MonoPInvokeCallback(typeof(Native.ListHook))]
        static void ListCache(IntPtr context, IntPtr folder, IntPtr visit, IntPtr visitor)
        {
            foreach (string name in LinkOf(context).Cache.List(Utf8.Decode(folder)))
                Native.bl_dotnet_visit(visit, visitor, Utf8.Encode(name));
        }
    }
}
