using System;
using System.Threading.Tasks;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>A wait for a task, whose result or exception becomes the primitive's.</summary>
internal class TaskWait(Task task) : Wait
{
    /// <summary>What the task has been given, if that can be taken back.</summary>
    private Action? continuation;

    protected override bool IsForScheme => SpawnedFiber.IsUnfinished(task);

    /// <summary>A control primitive's result, for a task that hasn't succeeded yet.</summary>
    public static object? Await(Task task, Site site, int budget)
    {
        if (task.IsCompleted)
        {
            return Outcome(task, site);
        }

        ConsolePorts.YieldToDotNet();
        return new TaskWait(task).Perform(site, budget);
    }

    /// <summary>Raises what an awaited operation failed with, which may be the work of the code's own token.</summary>
    public static object? Fail(Exception exception, Site site) =>
        exception is OperationCanceledException && Machine.Current.State.Scope?.Cancelled is { } cancelled
            ? cancelled.Raise(site, exception)
            : Raising.RaiseAfterUnwinding(exception, site);

    /// <summary>The call may be for a task that the fiber has given up on.</summary>
    public void EndIfCompleted()
    {
        if (task.IsCompleted && continuation is not null)
        {
            EndFromCallback(task);
        }
    }

    /// <summary>A blocked thread can't run what is posted to its context, so only a suspended fiber uses one.</summary>
    protected override void Begin(Suspendable? suspended)
    {
        if (suspended?.Home is not null)
        {
            task.GetAwaiter().UnsafeOnCompleted(() => EndHere(task));
        }
        else
        {
            continuation = suspended?.OnTaskCompleted ?? EndIfCompleted;
            task.ConfigureAwait(false).GetAwaiter().UnsafeOnCompleted(continuation);
        }
    }

    protected override void Withdraw()
    {
        if (continuation is not null)
        {
            TaskInternals.RemoveContinuation(task, continuation);
        }
    }

    protected override object? Conclude(object outcome, int budget) => Outcome(task, Site);

    /// <summary>A fiber's failure cancels its group, but whoever was joining it gets the failure.</summary>
    protected override object? ConcludeCancelled(Scope cancelled, int budget) =>
        cancelled.Raise(Site, cancelled.IsUnheard && task.IsFaulted ? FailureOf(task) : null);

    private static object? Outcome(Task finished, Site site) =>
        finished.IsCompletedSuccessfully ? Awaitable.ResultOf(finished) : Fail(FailureOf(finished), site);

    /// <summary>What C# would catch. A fiber's own exception also has its backtrace.</summary>
    private static Exception FailureOf(Task finished)
    {
        if (finished.Exception?.InnerExceptions is [var first, ..] all)
        {
            for (int index = 1; index < all.Count; index++)
            {
                UnjoinedFailure.NoteOvershadowed(all[index]);
            }

            return SpawnedFiber.Of(finished)?.Failure.Join() ?? first;
        }

        try
        {
            // Only to throw it gives the exception that cancelled a task.
            finished.GetAwaiter().GetResult();
            throw new InvalidOperationException("The task has not failed.");
        }
        catch (OperationCanceledException cancellation)
        {
            return cancellation;
        }
    }
}
