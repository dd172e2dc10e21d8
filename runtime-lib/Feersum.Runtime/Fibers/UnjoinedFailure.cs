using System;
using System.Runtime.CompilerServices;
using System.Threading;
using System.Threading.Tasks;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>How much it matters if nobody sees a fiber's failure.</summary>
internal enum Concern
{
    None,

    /// <summary>It is reported, as one that came with another that was raised.</summary>
    Further,

    /// <summary>It is reported.</summary>
    Notable,

    /// <summary>It also keeps a program from ending with success.</summary>
    Vital,
}

/// <summary>
/// The failure of a fiber, which is reported if nobody has seen it by the time that nobody can: when the fiber
/// becomes unreachable, or the process ends. Only its fiber refers to it.
/// </summary>
internal sealed class UnjoinedFailure
{
    /// <summary>How long a failure may go unseen before a collection looks for whether it still can be.</summary>
    private const int PatienceMilliseconds = 1000;

    private static readonly ConditionalWeakTable<Exception, UnjoinedFailure> ByException = [];

    private static WeakSet<UnjoinedFailure>? unseen;
    private static bool isCollectionDue;

    private readonly Task task;
    private readonly Sandbox? sandbox;
    private Concern concern;

    /// <summary>
    /// Whether its task has been observed only as one of several, of which another's failure was raised.
    /// </summary>
    private bool isOvershadowed;

    public UnjoinedFailure(Task task, Exception exception, Concern concern, Sandbox? sandbox)
    {
        (this.task, Exception, this.concern, this.sandbox) = (task, exception, concern, sandbox);
        ByException.AddOrUpdate(SchemeException.ForDotNet(exception), this);
        Watch();
    }

    ~UnjoinedFailure() => Report();

    private Exception Exception { get; }

    private bool IsSettled => concern == Concern.None || (!isOvershadowed && TaskInternals.IsFailureObserved(task));

    public static void ReportAll() => unseen?.ToList().ForEach(static failure => failure.Report());

    /// <summary>
    /// Told of an exception that an awaited task had besides the one that is raised, as one of WhenAll may.
    /// </summary>
    public static void NoteOvershadowed(Exception exception)
    {
        if (ByException.TryGetValue(exception, out UnjoinedFailure? failure) && failure.concern != Concern.None)
        {
            (failure.isOvershadowed, failure.concern) = (true, Concern.Further);
            failure.Watch();
        }
    }

    /// <summary>The exception, for whoever is about to raise it.</summary>
    public Exception Join()
    {
        concern = Concern.None;
        return Exception;
    }

    /// <summary>A program that allocates little might otherwise not hear for hours.</summary>
    private static void CollectIfAny()
    {
        isCollectionDue = false;
        if (!unseen!.IsEmpty)
        {
            GC.Collect(GC.MaxGeneration, GCCollectionMode.Forced, blocking: false);
        }
    }

    private void Watch()
    {
        LazyInitializer.EnsureInitialized(ref unseen, static () => new(static it => it.IsSettled)).Add(this);
        Shutdown.Watch();
        if (!Interlocked.Exchange(ref isCollectionDue, true))
        {
            Task.Delay(PatienceMilliseconds).ConfigureAwait(false).GetAwaiter().UnsafeOnCompleted(CollectIfAny);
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

            if (concern == Concern.Vital && sandbox is null && Process.IsProgram)
            {
                Ending.NoteFailure();
            }

            string heading = concern == Concern.Further
                ? "error in another fiber, besides the one that was raised"
                : "error in a fiber that nothing joined";
            Write($"{heading}: {SchemeException.Describe(Exception)}\n{(Exception as SchemeException)?.Backtrace}");
            concern = Concern.None;
        }
    }

    private void Write(string text)
    {
        try
        {
            ConsolePorts.YieldToDotNet();
            (sandbox?.Error ?? ConsolePorts.Error).Write(text, Site.None);
        }
        catch (Exception failure) when (failure is PrimitiveFailure or ClosedPipe || sandbox is not null)
        {
            // There is nowhere else to tell, and a host's writer may throw anything.
        }
    }
}
