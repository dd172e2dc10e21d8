using System;
using System.Collections.Generic;
using System.IO;
using System.Threading;
using System.Threading.Tasks;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>
/// The file ports that may still hold output when the process, or a call into a sandbox, ends. Being here doesn't
/// keep a port alive: one that becomes unreachable is flushed, and its file is closed.
/// </summary>
internal sealed class OpenPorts
{
    /// <summary>Has the ports of sandboxes too.</summary>
    private static OpenPorts? ofProcess;

    private readonly HashSet<WeakReference<OutputPort>> ports = [];

    /// <summary>Why an unreachable port couldn't be flushed. The next flush of all the ports gives it.</summary>
    private PrimitiveFailure? unreported;

    /// <summary>Flushes every open file of the process, and returns the first failure.</summary>
    public static Exception? FlushFiles() => ofProcess?.Flush();

    public static List<OutputPort> AllFiles() => ofProcess?.ToList() ?? [];

    /// <summary>
    /// Precedes opening a file for output. A port that an error left open would otherwise write what it holds
    /// later, over the new contents.
    /// </summary>
    public static void FlushFile(string fullPath, Site site) =>
        AllFiles()
            .FindAll(port => port.Device is FileDevice file && file.FullPath == fullPath && File.Exists(fullPath))
            .ForEach(port => port.Flush(site));

    public static T Add<T>(T port)
        where T : OutputPort
    {
        Shutdown.Watch();
        OpenPorts all = LazyInitializer.EnsureInitialized(ref ofProcess, () => new());
        port.Listing = new Listing(port, Sandbox.Current is { } sandbox ? [sandbox.Files, all] : [all]);
        return port;
    }

    /// <summary>Returns the first failure. If some ports fail, the others are still flushed.</summary>
    public Exception? Flush() => ForEach(port => port.FlushThrough(Site.None));

    /// <inheritdoc cref="Flush"/>
    public Exception? Close() => ForEach(port => port.Close(Site.None));

    private List<OutputPort> ToList()
    {
        List<OutputPort> open = [];
        lock (ports)
        {
            foreach (WeakReference<OutputPort> reference in ports)
            {
                if (reference.TryGetTarget(out OutputPort? port))
                {
                    open.Add(port);
                }
            }
        }

        return open;
    }

    private PrimitiveFailure? ForEach(Action<OutputPort> action)
    {
        foreach (OutputPort port in ToList())
        {
            Attempt(action, port);
        }

        return Interlocked.Exchange(ref unreported, null);
    }

    private void Attempt(Action<OutputPort> action, OutputPort port)
    {
        // Under the port's lock, so that whoever next flushes the port finds the failure noted.
        lock (port)
        {
            try
            {
                action(port);
            }
            catch (PrimitiveFailure failure)
            {
                unreported ??= port.Device?.Writes?.IsGivenUp == true ? null : failure;
            }
        }
    }

    /// <summary>
    /// Only its port refers to it, so the two become unreachable together. .NET finalizes the file's handle after it.
    /// </summary>
    private sealed class Listing : IDisposable
    {
        private readonly OutputPort port;
        private readonly OpenPorts[] lists;
        private readonly WeakReference<OutputPort> reference;

        /// <param name="lists">The first is told if the last flush fails.</param>
        public Listing(OutputPort port, OpenPorts[] lists)
        {
            (this.port, this.lists) = (port, lists);

            // The process may end while the port is waiting for its finalizer.
            reference = new(port, trackResurrection: true);
            Change(ports => ports.Add(reference));
        }

        ~Listing()
        {
            if (port.Device!.IsBorrowed)
            {
                // That may take as long as another program likes, and no other finalizer could run meanwhile.
                _ = Task.Run(Abandon);
            }
            else
            {
                lists[0].Attempt(static port => port.Flush(Site.None), port);
                port.Close(Site.None);
            }
        }

        public void Dispose()
        {
            Change(ports => ports.Remove(reference));
            GC.SuppressFinalize(this);
        }

        /// <summary>Flushes the port but leaves its object open, and holds no thread while a stream is full.</summary>
        private async Task Abandon()
        {
            Task Drained() => Task.WhenAny(port.Device!.Writes?.Last ?? Task.CompletedTask);

            await Drained().ConfigureAwait(false);
            lists[0].Attempt(static port => _ = port.StartFlush(Site.None), port);
            await Drained().ConfigureAwait(false);
            lists[0].Attempt(static port => port.FlushThrough(Site.None), port);
            lists[0].Attempt(static port => port.Release(Site.None), port);
        }

        private void Change(Action<HashSet<WeakReference<OutputPort>>> change)
        {
            foreach (OpenPorts list in lists)
            {
                lock (list.ports)
                {
                    change(list.ports);
                }
            }
        }
    }
}
