using System;
using System.Threading;
using System.Threading.Tasks;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>
/// The failure of a fiber, which is reported if nobody has seen it by the time that nobody can: when the fiber
/// becomes unreachable, or the process ends. Only its fiber refers to it.
/// </summary>
internal sealed class UnjoinedFailure
{
    /// <summary>How long a failure may go unseen before a collection looks for whether it still can be.</summary>
    private const int PatienceMilliseconds = 1000;

    private static WeakSet<UnjoinedFailure>? unseen;
    private static bool isCollectionDue;

    private readonly Task task;
    private readonly bool isVital;
    private readonly Sandbox? sandbox;
    private bool wasReported;

    /// <param name="isVital">Whether to report it also keeps a program from ending with success.</param>
    public UnjoinedFailure(Task task, Exception exception, bool isVital, Sandbox? sandbox)
    {
        (this.task, Exception, this.isVital, this.sandbox) = (task, exception, isVital, sandbox);
        LazyInitializer.EnsureInitialized(ref unseen, static () => new(static it => it.IsSettled)).Add(this);
        Shutdown.Watch();
        if (!Interlocked.Exchange(ref isCollectionDue, true))
        {
            Task.Delay(PatienceMilliseconds).ConfigureAwait(false).GetAwaiter().UnsafeOnCompleted(CollectIfAny);
        }
    }

    ~UnjoinedFailure() => Report();

    public Exception Exception { get; }

    private bool IsSettled => wasReported || TaskInternals.IsFailureObserved(task);

    public static void ReportAll() => unseen?.ToList().ForEach(static failure => failure.Report());

    /// <summary>A program that allocates little might otherwise not hear for hours.</summary>
    private static void CollectIfAny()
    {
        isCollectionDue = false;
        if (!unseen!.TrueForAll(static _ => false))
        {
            GC.Collect(GC.MaxGeneration, GCCollectionMode.Forced, blocking: false);
        }
    }

    private void Report()
    {
        // The lock keeps the process from ending in the middle of a report from the finalizer.
        lock (this)
        {
            if (IsSettled)
            {
                return;
            }

            if (isVital && sandbox is null && Process.IsProgram)
            {
                Ending.NoteFailure();
            }

            string text = $"error in a fiber that nothing joined: {SchemeException.Describe(Exception)}\n"
                + (Exception as SchemeException)?.Backtrace;
            Write(text);
            wasReported = true;
        }
    }

    private void Write(string text)
    {
        try
        {
            ConsolePorts.YieldToDotNet();
            (sandbox?.Error ?? ConsolePorts.Error).Write(text, Site.None);
        }
        catch (Exception failure) when (failure is PrimitiveFailure or ClosedPipe or ObjectDisposedException)
        {
            // There is nowhere else to tell.
        }
    }
}
