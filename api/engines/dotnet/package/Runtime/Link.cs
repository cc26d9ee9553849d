using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace Backlot
{
    /// <summary>
    /// A game's files and characters, which follow edits and which a debugger can attach to. One thread at a time may
    /// use a link and its characters. Their events are raised on that thread once the runtime has returned, so a handler
    /// may call anything, Dispose() too.
    /// </summary>
    public sealed class Link : IDisposable
    {
        internal enum NoticeKind { Change, Edit, Log, Connection, Event, Weapon }

        /// <summary>What a callback has heard, and a handler is yet to.</summary>
        internal struct Notice
        {
            public NoticeKind Kind;
            public Character Character;
            public GraphEvent Event;
            public WeaponEvent Weapon;
            public string Message;
            public List<string> Paths;
            public bool IsConnected;
        }

        internal readonly Queue<Notice> Notices = new Queue<Notice>(64);
        internal readonly HashSet<Character> Characters = new HashSet<Character>();
        internal readonly Utf8 Names = new Utf8();
        internal readonly InputQueue Inputs;
        internal readonly Crowd Crowd = new Crowd();
        internal readonly Network Network;
        internal readonly Cache Cache;

        readonly IntPtr link;
        IntPtr own;
        GCHandle self;
        bool isDelivering, wasConnected;

        /// <summary>The game now runs another revision, or a file that ReadFile() asked for is in.</summary>
        public event Action Edited;
        /// <summary>Just before Edited: the paths of the files that were added, changed or removed.</summary>
        public event Action<IReadOnlyList<string>> Changed;
        public event Action<bool> ConnectionChanged;
        /// <summary>Words for people on what goes wrong, and on reaching the server.</summary>
        public event Action<string> Logged;

        /// <summary>Starts a link, and returns at once. It lasts until it is disposed.</summary>
        public Link(LinkOptions options)
        {
            if (options == null) throw new ArgumentNullException(nameof(options));
            Inputs = new InputQueue(this);
            if (!string.IsNullOrEmpty(options.Cache)) Cache = new Cache(options.Cache);
            self = GCHandle.Alloc(this);
            try
            {
                own = Callbacks.CreateLink(GCHandle.ToIntPtr(self));
                if (own == IntPtr.Zero) throw new OutOfMemoryException();
                bool isPublished = !string.IsNullOrEmpty(options.Published);
                if (options.Project != null || isPublished)
                    Network = new Network(isPublished ? options.Published : options.Url, options.Token, isPublished);
                if (Network != null) Callbacks.AddNetwork(own);
                if (Cache != null) Callbacks.AddCache(own);
                // An empty array may reach C as NULL, which would mean that there is no bundle.
                byte[] bundle = options.Bundle?.Length == 0 ? new byte[1] : options.Bundle;
                link = Native.bl_dotnet_link_start(own, Utf8.Encode(Network?.Url), Utf8.Encode(options.Project),
                    Utf8.Encode(options.Name), Utf8.Encode(options.Channel), Utf8.Encode(options.Branch), Native.Flag(isPublished),
                    options.History, Native.Flag(options.RefusesControl), bundle, (UIntPtr)(options.Bundle?.Length ?? 0), Callbacks.OnEdit, Callbacks.OnLog);
                if (link == IntPtr.Zero) throw Failure();
            }
            catch
            {
                Dispose();
                throw;
            }
        }

        public bool IsDisposed => own == IntPtr.Zero;

        /// <summary>The commit that the game runs, or -1 before the first.</summary>
        public long Revision => Native.bl_link_revision(Handle);

        /// <summary>As of the last poll.</summary>
        public bool IsConnected => Native.bl_link_is_connected(Handle) != 0;

        internal IntPtr Own => Enter(own);
        IntPtr Handle => Enter(link);

        IntPtr Enter(IntPtr pointer)
        {
            if (IsDisposed) throw new ObjectDisposedException(nameof(Link));
            Inputs.Flush();
            return pointer;
        }

        /// <summary>
        /// For a loading screen: blocks until there are files to start on. Throws with the status "refused" when the
        /// server turns the game away, and with "pending" when the time is up.
        /// </summary>
        public void Wait(double seconds)
        {
            BacklotException failure = Native.bl_dotnet_link_wait(Own, seconds) == 0 ? Failure() : null;
            EndPoll();
            if (failure != null) throw failure;
        }

        /// <summary>Applies edits and answers editors. It never blocks. Call it or Update() once a frame.</summary>
        public void Poll()
        {
            Native.bl_link_poll(Handle);
            EndPoll();
        }

        /// <summary>Polls, and then updates every character.</summary>
        public void Update(double seconds)
        {
            Poll();
            if (IsDisposed) return;
            Native.bl_dotnet_link_update(Own, seconds);
            Crowd.Pose();
            Deliver();
        }

        /// <param name="id">Unique in this link.</param>
        /// <param name="graph">A graph's stem or path.</param>
        /// <param name="options">May be null.</param>
        public Character CreateCharacter(string id, string graph, CharacterOptions options = null) =>
            new Character(this, id, graph, options ?? new CharacterOptions());

        /// <summary>Writes each character's history to the cache, from where the link uploads it when it can.</summary>
        public void Capture(string note = null) => Check(Native.bl_dotnet_link_capture(Own, Utf8.Encode(note)));

        /// <summary>The JSON of a document, such as ("weapons", "sword"). The name is a path, an id or a stem.</summary>
        public string ReadDocument(string kind, string name)
        {
            Check(Native.bl_dotnet_link_read_document(Own, Utf8.Encode(kind ?? ""), Utf8.Encode(name ?? "")));
            return Encoding.UTF8.GetString(Reply());
        }

        /// <summary>The JSON of one of the game's own data files, by its path or its stem.</summary>
        public string ReadData(string name) => ReadDocument("data", name);

        /// <summary>
        /// Bakes a graph's clips ahead of its first character, which would otherwise hold up a frame. False while another
        /// thread does that: ask again after a poll.
        /// </summary>
        public bool PrepareGraph(string graph)
        {
            if (Native.bl_dotnet_link_prepare_graph(Own, Utf8.Encode(graph ?? "")) != 0) return true;
            BacklotException failure = Failure();
            return failure.Status == "pending" ? false : throw failure;
        }

        /// <summary>The bytes of any file. Null while it is being downloaded: ask again after Edited.</summary>
        public byte[] ReadFile(string path)
        {
            if (Native.bl_dotnet_link_read_file(Own, Utf8.Encode(path ?? "")) != 0) return Reply();
            BacklotException failure = Failure();
            return failure.Status == "pending" ? (byte[])null : throw failure;
        }

        /// <summary>Disposes of its characters too. Any later use of them throws ObjectDisposedException.</summary>
        public void Dispose()
        {
            foreach (Character character in new List<Character>(Characters)) character.Dispose();
            if (own != IntPtr.Zero) Native.bl_dotnet_link_destroy(own);
            own = IntPtr.Zero;
            Network?.Stop();
            Notices.Clear();
            if (self.IsAllocated) self.Free();
        }

        /// <summary>Runs inside the runtime's callback, which is the only time that it lists the paths.</summary>
        internal void NoteEdit()
        {
            var paths = new List<string>();
            int cursor = 0;
            for (IntPtr path; link != IntPtr.Zero && (path = Native.bl_link_next_change(link, ref cursor)) != IntPtr.Zero;)
                paths.Add(Utf8.Decode(path));
            Notices.Enqueue(new Notice { Kind = NoticeKind.Change, Paths = paths });
            Notices.Enqueue(new Notice { Kind = NoticeKind.Edit });
        }

        internal BacklotException Failure()
        {
            IntPtr status, message = Native.bl_dotnet_error(own, out status);
            return new BacklotException(Utf8.Decode(status), Utf8.Decode(message));
        }

        internal void Check(byte hasSucceeded)
        {
            if (hasSucceeded == 0) throw Failure();
        }

        internal byte[] Reply()
        {
            UIntPtr size;
            return Callbacks.Copy(Native.bl_dotnet_reply(own, out size), size);
        }

        void EndPoll()
        {
            Crowd.Expire();
            if (wasConnected != IsConnected)
                Notices.Enqueue(new Notice { Kind = NoticeKind.Connection, IsConnected = wasConnected = !wasConnected });
            Deliver();
        }

        /// <summary>A handler's exception goes to the caller, and the notices after it wait for the next call.</summary>
        internal void Deliver()
        {
            if (isDelivering) return;
            isDelivering = true;
            try
            {
                while (Notices.Count > 0)
                {
                    Notice notice = Notices.Dequeue();
                    switch (notice.Kind)
                    {
                        case NoticeKind.Change: Changed?.Invoke(notice.Paths); break;
                        case NoticeKind.Edit: Edited?.Invoke(); break;
                        case NoticeKind.Log: Logged?.Invoke(notice.Message); break;
                        case NoticeKind.Connection: ConnectionChanged?.Invoke(notice.IsConnected); break;
                        case NoticeKind.Event: notice.Character.Raise(notice.Event); break;
                        case NoticeKind.Weapon: notice.Character.Raise(notice.Weapon); break;
                    }
                }
            }
            finally
            {
                isDelivering = false;
            }
        }
    }
}
