using System;
using System.Threading;
using System.Threading.Tasks;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>A fiber that Scheme starts on the thread pool. Its value, in Scheme as in .NET, is its task.</summary>
internal class SpawnedFiber : Suspendable
{
    private readonly TaskCompletionSource<object> completion;
    private readonly Site site;
    private Group? group;

    /// <summary>Its result as Scheme has it, or an <see cref="UnjoinedFailure"/>.</summary>
    private object? ending;

    /// <summary>Its result as .NET has it.</summary>
    private object? converted;

    /// <summary>The <see cref="Preemption.Stalls"/> when it last took a thread.</summary>
    private int stallsBefore;
    private bool keepsThread;

    /// <summary>A user's interrupt is for the code that the user is waiting for, so the fiber has none.</summary>
    public SpawnedFiber(Procedure thunk, CallbackOrigin? origin, Site site)
        : base(thunk, [], origin, interrupts: null) =>
        (completion, this.site) = (new(this, TaskCreationOptions.RunContinuationsAsynchronously), site);

    public Task<object> Task => completion.Task;

    public override string Name =>
        SiteTable.InUsersCode(site) is { } place ? $"{Title}, spawned at {place.Position}" : Title;

    public override bool MustGiveWay =>
        stallsBefore != Preemption.Stalls && !keepsThread && Thread.CurrentThread.IsThreadPoolThread;

    /// <summary>What it returned, once its task has succeeded.</summary>
    public object Result => ending!;

    /// <summary>What ended it, with its backtrace, once its task has failed.</summary>
    public UnjoinedFailure Failure => (UnjoinedFailure)ending!;

    /// <summary>Whether the program fails if this fails and nothing joins it.</summary>
    protected virtual bool IsVital => true;

    protected virtual string Title => $"fiber {-Machine.Runner}";

    /// <summary>The fiber that a value is, if any.</summary>
    public static SpawnedFiber? Of(object value) =>
        value is Task<object> { AsyncState: SpawnedFiber fiber } && fiber.Task == value ? fiber : null;

    /// <summary>Whether the task is a fiber that hasn't ended, and so one that only Scheme code can end.</summary>
    public static bool IsUnfinished(Task task) => Of(task) is not null && !task.IsCompleted;

    /// <param name="inGroup">The group to join, unless that has ended.</param>
    public void Launch(Group? inGroup)
    {
        group = inGroup?.TryAdd(this) == true ? inGroup : null;
        Deadlock.Watch(this);
        Schedule();
    }

    /// <summary>From now on it changes threads only where it waits.</summary>
    public void KeepThread() => keepsThread = true;

    public override string ToString() => $"#<{Title}>";

    protected override void BeforeRunning()
    {
        stallsBefore = Preemption.Stalls;
        Preemption.NoteRunning();
    }

    protected override void BeforeParking(Wait wait)
    {
        if (wait is not Yielding)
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

    protected override void KeepResult(object exported) => converted = Conversions.ToObject(exported);

    protected override void Finish(object outcome, bool isCancellation)
    {
        if (isCancellation)
        {
            completion.SetCanceled();
            group?.NoteCancelled(this);
        }
        else if (outcome is Thrown { Exception: var exception })
        {
            Fail(exception);
        }
        else
        {
            ending = outcome;
            completion.SetResult(converted!);
        }

        group?.Remove(this);
        group = null;
    }

    private void Fail(Exception exception)
    {
        if (exception is SchemeException raised)
        {
            exception =
                new SchemeException(raised.Raised, $"{raised.Backtrace}  in {Name}\n", raised.Place, raised.Origin);
        }

        Concern concern =
            Machine.Interrupts?.IsEndingKnown == true ? Concern.None
            : group?.TryBlame(this) == false ? Concern.Further
            : IsVital ? Concern.Vital
            : Concern.Notable;
        ending = new UnjoinedFailure(Task, exception, concern, Machine.Sandbox);
        Machine.Sandbox?.NoteFailure(SchemeException.ForDotNet(exception));
        completion.SetException(SchemeException.ForDotNet(exception));
        group?.Cancel();
    }
}
