using System;
using System.Runtime.InteropServices;
using System.Threading;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>
/// Flushes the ports when something other than Scheme ends the process: a signal, or .NET code. It only listens, so
/// the process ends as it would have, and goes on if another handler cancels the signal.
/// </summary>
internal static class Shutdown
{
    /// <summary>How long a port that can't be flushed, such as a full pipe, may delay a signal.</summary>
    private const int PatienceMilliseconds = 1000;

    /// <summary>A process that outlives a signal by this much is taken to have handled it.</summary>
    private const int SignalMilliseconds = 2 * PatienceMilliseconds;

    /// <summary>
    /// How many writes go straight to the console. Watching costs more, so a short program never starts to.
    /// </summary>
    private const int UnwatchedWrites = 32;

    /// <summary>A registration lasts only while it is reachable.</summary>
    private static IDisposable[]? registrations;

    private static int writes;
    private static long nearUntil;

    /// <summary>Whether the ports have had their last flush.</summary>
    public static bool IsNear => nearUntil != 0 && Environment.TickCount64 < nearUntil;

    /// <summary>Whether what has just been written may wait in a buffer.</summary>
    public static bool MayHoldBack()
    {
        if (registrations is null && ++writes > UnwatchedWrites)
        {
            Watch();
        }

        return registrations is not null && !IsNear;
    }

    public static void Watch()
    {
        lock (typeof(Shutdown))
        {
            registrations ??= Register();
        }
    }

    public static void OnExit(object? sender, EventArgs arguments)
    {
        nearUntil = long.MaxValue;
        Environment.ExitCode = Ending.Finish(Environment.ExitCode);
    }

    private static PosixSignalRegistration[] Register()
    {
        // A program has listened for these from its start.
        if (!Process.IsProgram)
        {
            AppDomain.CurrentDomain.ProcessExit += OnExit;
            AppDomain.CurrentDomain.UnhandledException += OnExit;
        }

        Action<PosixSignalContext> handler = OnSignal;
        return
        [
            PosixSignalRegistration.Create(PosixSignal.SIGHUP, handler),
            PosixSignalRegistration.Create(PosixSignal.SIGINT, handler),
            PosixSignalRegistration.Create(PosixSignal.SIGQUIT, handler),
            PosixSignalRegistration.Create(PosixSignal.SIGTERM, handler),
        ];
    }

    /// <summary>
    /// Other threads do the flushing, and a new one takes over the rest of the ports whenever one is stuck.
    /// </summary>
    private static void OnSignal(PosixSignalContext signal)
    {
        if (signal.Cancel)
        {
            return;
        }

        Extend();
        OutputPort?[] ports = [.. OpenPorts.AllFiles(), ConsolePorts.ProcessOutput];
        int taken = 0;
        Thread flusher;
        do
        {
            Extend();
            flusher = new Thread(FlushRest) { IsBackground = true };
            flusher.UnsafeStart();
        }
        while (!flusher.Join(PatienceMilliseconds) && Volatile.Read(ref taken) < ports.Length);

        static void Extend() => nearUntil = Math.Max(nearUntil, Environment.TickCount64 + SignalMilliseconds);

        void FlushRest()
        {
            for (int index; (index = Interlocked.Increment(ref taken) - 1) < ports.Length;)
            {
                try
                {
                    ports[index]?.FlushThrough(Site.None);
                    if (index == ports.Length - 1)
                    {
                        UnjoinedFailure.ReportAll();
                    }
                }
                catch (PrimitiveFailure failure)
                {
                    Ending.Report(failure);
                }
            }
        }
    }
}
