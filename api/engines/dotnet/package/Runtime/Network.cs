using System;
using System.IO;
using System.Net.Http;
using System.Net.Http.Headers;
using System.Threading;
using System.Threading.Tasks;

namespace Backlot
{
    /// <summary>The host's requests and jobs, and the gate through which every answer goes to the runtime.</summary>
    sealed class Network
    {
        /// <summary>How long the server may say nothing while a socket opens or a reply comes.</summary>
        public static readonly TimeSpan Patience = TimeSpan.FromSeconds(30);

        // As deep as a thread's stack on Linux, for which the runtime's limits on nesting are set.
        const int JobStackSize = 8 << 20;

        public readonly string Url;
        /// <summary>The value of the Authorization header, or null with no token.</summary>
        public readonly string Authorization;
        public readonly bool IsLoopback;
        public volatile Connection Connection;

        readonly HttpClient http;
        readonly CancellationTokenSource stopping = new CancellationTokenSource();
        readonly AutoResetEvent answered = new AutoResetEvent(false), hasJob = new AutoResetEvent(false);
        readonly object gate = new object();
        readonly Thread jobs;
        volatile IntPtr job;
        volatile bool isStopped;

        public Network(string url, string token, bool isPublished)
        {
            url = Setting(url, "BACKLOT_URL") ?? "http://127.0.0.1:7480";
            token = isPublished ? null : Setting(token, "BACKLOT_TOKEN");
            Uri address;
            if (!Uri.TryCreate(url.Contains("://") ? url : "http://" + url, UriKind.Absolute, out address) ||
                (address.Scheme != "http" && address.Scheme != "https") || address.UserInfo != "")
                throw new BacklotException("invalid", $"\"{url}\" is not a server's address. One looks like http://127.0.0.1:7480.");
            if (token != null && Array.Exists(token.ToCharArray(), letter => char.IsControl(letter)))
                throw new BacklotException("invalid", "The token has a line end or another control character in it.");
            Url = address.GetLeftPart(UriPartial.Path).TrimEnd('/');
            Authorization = token == null ? null : "Bearer " + token;
            IsLoopback = address.IsLoopback;
            var handler = new HttpClientHandler { AllowAutoRedirect = false, UseCookies = false, UseProxy = !IsLoopback };
            http = new HttpClient(handler) { Timeout = Timeout.InfiniteTimeSpan };
            jobs = new Thread(RunJobs, JobStackSize) { IsBackground = true, Name = "Backlot loading" };
            jobs.Start();
        }

        static string Setting(string given, string variable)
        {
            string value = string.IsNullOrEmpty(given) ? Environment.GetEnvironmentVariable(variable) : given;
            return string.IsNullOrEmpty(value) ? null : value;
        }

        /// <summary>Calls into the runtime from another thread, unless the link is gone.</summary>
        public void Answer(Action call)
        {
            lock (gate)
                if (!isStopped) call();
            answered.Set();
        }

        public void Wait(double seconds) => answered.WaitOne((int)Math.Ceiling(Math.Max(0, Math.Min(seconds, 60)) * 1000));

        /// <summary>When it returns, no answer is under way and none will follow.</summary>
        public void Stop()
        {
            lock (gate)
            {
                if (isStopped) return;
                isStopped = true;
            }
            hasJob.Set();
            jobs.Join();
            Connection?.Close();
            Task.Run(() =>
            {
                stopping.Cancel();
                http.Dispose();
            });
        }

        public void Open(IntPtr socket)
        {
            if (isStopped) return;
            var connection = new Connection(this, socket);
            Connection = connection;
            Task.Run(() => connection.Run());
        }

        public void StartJob(IntPtr next)
        {
            job = next;
            hasJob.Set();
        }

        void RunJobs()
        {
            while (hasJob.WaitOne() && !isStopped)
            {
                Native.bl_host_job_run(job);
                answered.Set();
            }
        }

        public void StartRequest(IntPtr request, string method, string target, byte[] body)
        {
            string condition = Utf8.Decode(Native.bl_host_request_condition(request));
            Task.Run(() => RunRequest(request, method, target, body, condition));
        }

        /// <summary>Returns once the reply's headers are in.</summary>
        public Task<HttpResponseMessage> Send(string method, string target, byte[] body, CancellationToken cancel, string condition = null)
        {
            var message = new HttpRequestMessage(new HttpMethod(method), Url + target);
            message.Headers.ExpectContinue = false;
            if (Authorization != null) message.Headers.TryAddWithoutValidation("Authorization", Authorization);
            if (condition != null) message.Headers.TryAddWithoutValidation("If-None-Match", condition);
            if (body != null)
            {
                message.Content = new ByteArrayContent(body);
                message.Content.Headers.ContentType = new MediaTypeHeaderValue("application/json");
            }
            return http.SendAsync(message, HttpCompletionOption.ResponseHeadersRead, cancel);
        }

        async Task RunRequest(IntPtr request, string method, string target, byte[] body, string condition)
        {
            int status = 0;
            double retryAfter = 0;
            string fault = null;
            try
            {
                using (var silence = CancellationTokenSource.CreateLinkedTokenSource(stopping.Token))
                {
                    silence.CancelAfter(Patience);
                    using (HttpResponseMessage reply = await Send(method, target, body, silence.Token, condition))
                    using (silence.Token.Register(reply.Dispose)) // Mono's streams ignore a token once a read has begun.
                    {
                        retryAfter = reply.Headers.RetryAfter?.Delta?.TotalSeconds ?? 0;
                        byte[] etag = System.Text.Encoding.UTF8.GetBytes(reply.Headers.ETag?.ToString() ?? "");
                        Answer(() => Native.bl_host_request_set_etag(request, etag, (UIntPtr)etag.Length));
                        // A 304 has no body, whatever its Content-Length says.
                        if ((int)reply.StatusCode == 304 || await PassOn(reply, request, silence)) status = (int)reply.StatusCode;
                    }
                }
            }
            catch (Exception exception)
            {
                fault = Describe(exception);
            }
            Answer(() => Native.bl_host_request_finish(request, status, retryAfter, Utf8.Encode(fault)));
        }

        /// <summary>False when the body was cut short, or the link had no room for it.</summary>
        async Task<bool> PassOn(HttpResponseMessage reply, IntPtr request, CancellationTokenSource silence)
        {
            long? expected = reply.Content.Headers.ContentLength;
            Stream stream = await reply.Content.ReadAsStreamAsync();
            var block = new byte[64 << 10];
            for (long total = 0; ; silence.CancelAfter(Patience))
            {
                int size = await stream.ReadAsync(block, 0, block.Length, silence.Token);
                if (size == 0) return total == (expected ?? total) && !silence.IsCancellationRequested;
                total += size;
                bool isTaken = false;
                Answer(() => isTaken = Native.bl_host_request_receive(request, block, (UIntPtr)size) != 0);
                if (!isTaken) return false;
            }
        }

        public static string Describe(Exception exception) =>
            exception is OperationCanceledException ? "The server did not answer in time." : exception.GetBaseException().Message.Replace('\0', ' ');
    }
}
