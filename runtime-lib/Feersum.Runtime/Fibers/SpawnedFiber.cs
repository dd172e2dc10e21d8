using System;
using System.Threading;
using System.Threading.Tasks;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>A fiber that Scheme starts on the thread pool. Its value, in Scheme as in .NET, is its task.</summary>
internal sealed class SpawnedFiber : Fiber
{
    private readonly TaskCompletionSource<object> completion;
    private readonly Site site;
    private Group? group;

    /// <summary>Its result as Scheme has it, or an <see cref="UnjoinedFailure"/>.</summary>
    private object? ending;

    /// <summary>The <see cref="Preemption.Stalls"/> when it last took a thread.</summary>
    private int stallsBefore;
    private bool keepsThread;

    /// <summary>A user's interrupt is for the code that the user is waiting for, so the fiber has none.</summary>
    public SpawnedFiber(Procedure thunk, CallbackOrigin? origin, Site site)
        : base(thunk, [], origin, interrupts: null) =>
        (completion, this.site) = (new(this, TaskCreationOptions.RunContinuationsAsynchronously), site);

    public Task<object> Task => completion.Task;

    /// <summary>Whether the program fails if this fails and nothing joins it.</summary>
    public bool IsVital { get; set; } = true;

    public override string Name =>
        SiteTable.Find(site) is { File: not null } place
            ? $"fiber {Number}, spawned at {place.Position}"
            : $"fiber {Number}";

    public override bool MustGiveWay =>
        stallsBefore != Preemption.Stalls && !keepsThread && Thread.CurrentThread.IsThreadPoolThread;

    /// <summary>What it returned, once its task has succeeded.</summary>
    public object Result => ending!;

    /// <summary>What ended it, with its backtrace, once its task has failed.</summary>
    public Exception Failure => ((UnjoinedFailure)ending!).Exception;

    private long Number => -Machine.Runner;

    /// <summary>The fiber that a value is, if any.</summary>
    public static SpawnedFiber? Of(object value) =>
        value is Task<object> { AsyncState: SpawnedFiber fiber } && fiber.Task == value ? fiber : null;

    /// <param name="inGroup">The group to join, unless that has ended.</param>
    public void Launch(Group? inGroup)
    {
        group = inGroup?.TryAdd(this) == true ? inGroup : null;
        Deadlock.Watch(this);
        Schedule();
    }

    /// <summary>From now on it changes threads only where it waits.</summary>
    public void KeepThread() => keepsThread = true;

    public override string ToString() => $"#<fiber {Number}>";

    protected override void BeforeRunning()
    {
        stallsBefore = Preemption.Stalls;
        Preemption.NoteRunning();
    }

    protected override void BeforeParking(Wait wait)
    {
        if (wait is not Turn)
        {
            group?.NoteWaiting();
        }
        else if (ThreadPool.PendingWorkItemCount == 0 && IsOnFreeThread && Home is null)
        {
            // It would be first in the queue, and might only move to a core with a cold cache.
            stallsBefore = Preemption.Stalls;
            wait.InterruptIfCancelled();
            wait.TryEnd(Box.Unspecified);
        }
    }

    protected override void Finish(object outcome, bool isCancellation)
    {
        if (isCancellation)
        {
            completion.SetCanceled();
        }
        else if (outcome is Thrown { Exception: var exception })
        {
            Fail(exception);
        }
        else
        {
            ending = outcome;
            completion.SetResult(Conversions.ToObject(outcome)!);
        }

        group?.Remove(this);
        group = null;
    }

    private void Fail(Exception exception)
    {
        if (exception is SchemeException raised)
        {
            exception = new SchemeException(raised.Payload, $"{raised.Backtrace}  in {Name}\n", raised.Origin);
        }

        // A group's first failure stands for its others, which are only reported.
        bool isLater = group?.TryBlame(this) == false;
        ending = new UnjoinedFailure(Task, exception, IsVital && !isLater, Machine.Sandbox);
        completion.SetException(SchemeException.ForDotNet(exception));
        group?.Cancel();
    }
}
