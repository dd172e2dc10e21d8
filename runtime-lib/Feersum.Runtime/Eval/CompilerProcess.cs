using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Text;
using System.Threading;
using System.Threading.Tasks;
using ChildProcess = System.Diagnostics.Process;

namespace Feersum;

/// <summary>
/// The compiler, which all of this process's evaluators share. It ends when its input closes, as it does however this
/// process ends. <c>src/eval/protocol.rs</c> gives the messages.
/// </summary>
internal sealed class CompilerProcess
{
    private const int EverySession = 0;

    /// <summary>It outlasts its last session by this much, for hosts that make one engine after another.</summary>
    private const int LingerMilliseconds = 1000;

    /// <summary>Also guards each one's <see cref="inboxes"/>.</summary>
    private static readonly Dictionary<string, CompilerProcess> Running = [];

    private readonly string key;
    private readonly ChildProcess child;
    private readonly Stream requests;
    private readonly Dictionary<int, Inbox> inboxes = [];
    private int lastSession = EverySession;

    private CompilerProcess(string executable, string key)
    {
        this.key = key;
        child = ChildProcess.Start(new ProcessStartInfo(executable, "service")
        {
            RedirectStandardInput = true,
            RedirectStandardOutput = true,
        })!;
        requests = child.StandardInput.BaseStream;
        new Thread(ReadReplies) { IsBackground = true, Name = "Feersum compiler" }.UnsafeStart();
    }

    /// <summary>Starts the process, unless it is running in the current folder.</summary>
    /// <exception cref="System.ComponentModel.Win32Exception">It can't be started.</exception>
    public static Line Connect(string executable)
    {
        string key = string.Concat(executable, "\0", Environment.CurrentDirectory);
        lock (Running)
        {
            if (!Running.TryGetValue(key, out CompilerProcess? process))
            {
                Running[key] = process = new(executable, key);
            }

            return new Line(process, ++process.lastSession, process.inboxes[process.lastSession] = new());
        }
    }

    /// <summary>If the process has ended, whoever waits for a reply hears of that.</summary>
    private void Send(int session, string[] request)
    {
        using var message = new MemoryStream();
        using var writer = new BinaryWriter(message);
        writer.Write(session);
        writer.Write(request.Length);
        foreach (string field in request)
        {
            byte[] bytes = Encoding.UTF8.GetBytes(field);
            writer.Write(bytes.Length);
            writer.Write(bytes);
        }

        try
        {
            lock (requests)
            {
                message.WriteTo(requests);
                requests.Flush();
            }
        }
        catch (Exception failure) when (failure is IOException or ObjectDisposedException)
        {
            Retire();
        }
    }

    private void Disconnect(int session)
    {
        Send(session, ["end"]);
        lock (Running)
        {
            if (inboxes.Remove(session) && inboxes.Count == 0)
            {
                int last = lastSession;
                Task.Delay(LingerMilliseconds).ConfigureAwait(false).GetAwaiter()
                    .UnsafeOnCompleted(() => RetireIfUnusedSince(last));
            }
        }
    }

    private void RetireIfUnusedSince(int session)
    {
        lock (Running)
        {
            if (lastSession == session)
            {
                Retire();
            }
        }
    }

    private void Retire()
    {
        lock (Running)
        {
            if (Running.GetValueOrDefault(key) == this)
            {
                Running.Remove(key);
                child.Kill();
            }
        }
    }

    private void ReadReplies()
    {
        try
        {
            using var replies = new BinaryReader(new BufferedStream(child.StandardOutput.BaseStream));
            while (true)
            {
                Deliver(replies.ReadInt32(), new Reply(replies));
            }
        }
        catch (Exception)
        {
            // Whatever has gone wrong, the sessions can only go on in another process.
            Retire();
        }

        lock (Running)
        {
            foreach (Inbox inbox in inboxes.Values)
            {
                inbox.Put(null);
            }

            inboxes.Clear();
        }

        requests.Dispose();
        child.Dispose();
    }

    private void Deliver(int session, Reply reply)
    {
        if (session == EverySession)
        {
            Array.ForEach(reply.Libraries(), StandardAssemblies.Offer);
        }

        lock (Running)
        {
            inboxes.GetValueOrDefault(session)?.Put(reply);
        }
    }

    /// <summary>One session's use of the process. A line that is dropped ends its session.</summary>
    public sealed class Line(CompilerProcess process, int session, Inbox inbox) : IDisposable
    {
        ~Line() => process.Disconnect(session);

        public bool IsBroken => inbox.HasEnded;

        public void Send(params string[] request) => process.Send(session, request);

        /// <summary>Null if the process has ended. The running machine's interrupts end the wait.</summary>
        public Reply? Receive() => inbox.Take();

        public void Dispose()
        {
            GC.SuppressFinalize(this);
            process.Disconnect(session);
        }
    }

    public sealed class Inbox
    {
        private const int PatienceMilliseconds = 5;

        private readonly Queue<Reply> replies = [];

        public bool HasEnded { get; private set; }

        /// <param name="reply">Null once there will be no more.</param>
        public void Put(Reply? reply)
        {
            lock (replies)
            {
                HasEnded = reply is null;
                if (reply is not null)
                {
                    replies.Enqueue(reply);
                }

                Monitor.Pulse(replies);
            }
        }

        public Reply? Take()
        {
            for (Interrupts? interrupts = Interrupts.Current; ; interrupts?.Check())
            {
                lock (replies)
                {
                    if (replies.Count > 0
                        || HasEnded
                        || Monitor.Wait(replies, interrupts is null ? Timeout.Infinite : PatienceMilliseconds))
                    {
                        return replies.Count > 0 ? replies.Dequeue() : null;
                    }
                }
            }
        }
    }
}
