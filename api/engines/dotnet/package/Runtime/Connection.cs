using System;
using System.Collections.Generic;
using System.IO;
using System.Net;
using System.Net.Http;
using System.Net.WebSockets;
using System.Runtime.InteropServices;
using System.Threading;
using System.Threading.Tasks;

namespace Backlot
{
    /// <summary>One WebSocket, from the attempt to open it until it has closed.</summary>
    sealed class Connection
    {
        const int LargestMessage = 256 << 20;

        /// <summary>Messages, end to end. It keeps its room, so that the game's thread sends without allocating.</summary>
        sealed class Batch
        {
            // The link stops sending frames at a backlog of 256 KiB, so a slow socket does not make this grow.
            public byte[] Bytes = new byte[512 << 10];
            public int Size;
            public readonly List<KeyValuePair<int, bool>> SizesAndAreBinary = new List<KeyValuePair<int, bool>>(1024);
        }

        readonly Network network;
        readonly IntPtr handle;
        readonly CancellationTokenSource closing = new CancellationTokenSource();
        readonly object gate = new object();
        Batch waiting;
        int backlog;
        bool isClosed;

        public Connection(Network network, IntPtr handle)
        {
            this.network = network;
            this.handle = handle;
        }

        public int Backlog => Volatile.Read(ref backlog);

        public void Send(IntPtr bytes, int size, bool isBinary)
        {
            lock (gate)
            {
                if (isClosed || waiting == null) return;
                if (size > waiting.Bytes.Length - waiting.Size && !Grow(size)) return;
                Marshal.Copy(bytes, waiting.Bytes, waiting.Size, size);
                waiting.Size += size;
                waiting.SizesAndAreBinary.Add(new KeyValuePair<int, bool>(size, isBinary));
                Interlocked.Add(ref backlog, size);
                Monitor.Pulse(gate);
            }
        }

        bool Grow(int size)
        {
            try
            {
                Array.Resize(ref waiting.Bytes, checked(2 * (waiting.Size + size)));
                return true;
            }
            catch (Exception)
            {
                Close();
                return false;
            }
        }

        public void Close()
        {
            lock (gate)
            {
                if (isClosed) return;
                isClosed = true;
                Monitor.Pulse(gate);
            }
            // Cancelling runs continuations, which must not answer on the thread of a hook that holds a lock.
            Task.Run(() => closing.Cancel());
        }

        public async Task Run()
        {
            bool hasOpened = false;
            string reason = null;
            try
            {
                using (var socket = new ClientWebSocket())
                using (closing.Token.Register(socket.Abort))
                {
                    await Open(socket);
                    hasOpened = true;
                    lock (gate) waiting = new Batch();
                    new Thread(() => SendAll(socket)) { IsBackground = true, Name = "Backlot sending" }.Start();
                    network.Answer(() => Native.bl_host_socket_opened(handle));
                    await ReceiveAll(socket);
                }
            }
            catch (Exception exception)
            {
                if (!hasOpened) reason = $"No connection to {network.Url}: {Network.Describe(exception)}";
            }
            bool isRefused = !hasOpened && await IsTokenRefused();
            Close();
            network.Answer(() => Native.bl_host_socket_closed(handle, Native.Flag(isRefused), Utf8.Encode(isRefused ? null : reason)));
        }

        Task Open(ClientWebSocket socket)
        {
            socket.Options.AddSubProtocol(Utf8.Decode(Native.bl_dotnet_live_protocol()));
            if (network.Authorization != null) socket.Options.SetRequestHeader("Authorization", network.Authorization);
            if (network.IsLoopback) socket.Options.Proxy = null;
            closing.CancelAfter(Network.Patience);
            var address = new Uri("ws" + network.Url.Substring("http".Length) + Utf8.Decode(Native.bl_dotnet_live_path()));
            return socket.ConnectAsync(address, closing.Token);
        }

        /// <summary>ClientWebSocket does not tell the status of a handshake that failed, so a request asks.</summary>
        async Task<bool> IsTokenRefused()
        {
            try
            {
                using (HttpResponseMessage reply = await network.Send("POST", "/api/v1/tickets", null, closing.Token))
                    return reply.StatusCode == HttpStatusCode.Unauthorized || reply.StatusCode == HttpStatusCode.Forbidden;
            }
            catch (Exception)
            {
                return false;
            }
        }

        async Task ReceiveAll(ClientWebSocket socket)
        {
            closing.CancelAfter(Timeout.Infinite);
            var block = new ArraySegment<byte>(new byte[16 << 10]);
            var message = new MemoryStream();
            while (message.Length <= LargestMessage)
            {
                WebSocketReceiveResult part = await socket.ReceiveAsync(block, closing.Token);
                if (part.MessageType == WebSocketMessageType.Close) return;
                message.Write(block.Array, 0, part.Count);
                if (!part.EndOfMessage) continue;
                if (part.MessageType == WebSocketMessageType.Text && message.Length > 0)
                    network.Answer(() => Native.bl_host_socket_received(handle, message.GetBuffer(), (UIntPtr)message.Length));
                message.SetLength(0);
            }
        }

        /// <summary>It has a thread of its own, since waking a task would allocate on the game's.</summary>
        void SendAll(ClientWebSocket socket)
        {
            try
            {
                for (var batch = new Batch(); (batch = Exchange(batch)) != null;)
                {
                    int start = 0;
                    foreach (KeyValuePair<int, bool> message in batch.SizesAndAreBinary)
                    {
                        var type = message.Value ? WebSocketMessageType.Binary : WebSocketMessageType.Text;
                        socket.SendAsync(new ArraySegment<byte>(batch.Bytes, start, message.Key), type, true, CancellationToken.None).Wait();
                        start += message.Key;
                        Interlocked.Add(ref backlog, -message.Key);
                    }
                }
            }
            catch (Exception)
            {
                Close();
            }
        }

        /// <summary>Waits for messages, and leaves the batch that was sent in their place. Null once it is closed.</summary>
        Batch Exchange(Batch sent)
        {
            sent.Size = 0;
            sent.SizesAndAreBinary.Clear();
            lock (gate)
            {
                while (!isClosed && waiting.SizesAndAreBinary.Count == 0) Monitor.Wait(gate);
                Batch full = waiting;
                waiting = sent;
                return isClosed ? null : full;
            }
        }
    }
}
