using System;
using System.Threading;
using System.Threading.Tasks;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>
/// A stream's writes, which go on in order while nobody waits for them. A failure is thrown by the next use. The lock
/// of the stream's port guards it.
/// </summary>
internal sealed class WriteBehind(Func<byte[], ValueTask> write, Func<Task> flush)
{
    /// <summary>How far a writer may get ahead before it waits.</summary>
    private const long UsualBytes = 64 << 10;

    /// <summary>The same, for code that may never come to the driver, and so has to block.</summary>
    private const long MostBytes = 16 << 20;

    /// <summary>
    /// Ends when a program that is ending has waited long enough, in all, for writes that were given up or that fibers
    /// made. A fiber may simply stop.
    /// </summary>
    private static readonly Lazy<Task> LastChance = new(static () => Task.Delay(1000));

    private long queued;
    private bool isDirty;
    private bool isFibers;

    /// <summary>Ends when all that is queued has been done.</summary>
    public Task Last { get; private set; } = Task.CompletedTask;

    /// <summary>Whether a wait for what is queued was cancelled, so that the program can't count on it.</summary>
    public bool IsGivenUp { get; set; }

    public void Write(byte[] bytes, bool mustFinish)
    {
        Machine? machine = Machine.Running;
        IsGivenUp &= !Last.IsCompletedSuccessfully;
        Then(bytes);
        (isDirty, isFibers) = (true, Ending.HasBegun ? isFibers : machine?.CanSuspend == true);
        if (mustFinish || Last.IsCompleted || Volatile.Read(ref queued) > BlocksAfter(machine))
        {
            Finish();
        }
        else if (Volatile.Read(ref queued) > UsualBytes)
        {
            machine!.WaitSoon(this);
        }
    }

    /// <summary>Has the stream pass on what it holds. Gives a task unless all has been done.</summary>
    public Task? StartFlush()
    {
        if (isDirty)
        {
            isDirty = false;
            Then(bytes: null);
        }

        return Last.IsCompleted ? null : Last;
    }

    public void Flush()
    {
        _ = StartFlush();
        Finish();
    }

    /// <summary>A spawned fiber never has to, since all of its code polls.</summary>
    private static long BlocksAfter(Machine? machine) => machine switch
    {
        { GainsByWaiting: true, Fiber: SpawnedFiber } => long.MaxValue,
        { GainsByWaiting: true } => MostBytes,
        _ => UsualBytes,
    };

    /// <summary>Queues a write, or with no bytes a flush.</summary>
    private void Then(byte[]? bytes)
    {
        Interlocked.Add(ref queued, bytes?.Length ?? 0);
        Last = Blocking.Start(() => After(Last, bytes));
    }

    private async Task After(Task earlier, byte[]? bytes)
    {
        try
        {
            await earlier.ConfigureAwait(false);
            await (bytes is null ? flush() : write(bytes).AsTask()).ConfigureAwait(false);
        }
        finally
        {
            Interlocked.Add(ref queued, -bytes?.Length ?? 0);
        }
    }

    private void Finish()
    {
        if (!Ending.HasBegun || !(isFibers || IsGivenUp) || Task.WaitAny(Last, LastChance.Value) == 0)
        {
            (Task pending, Last) = (Last, Task.CompletedTask);
            pending.GetAwaiter().GetResult();
        }
    }
}

/// <summary>A wait for a stream's writes, whose failure is for the port's next use to raise.</summary>
internal class Backlog(WriteBehind writes, Task pending) : TaskWait(pending)
{
    protected override object? Conclude(object outcome, int budget) => Box.Unspecified;

    protected override object? ConcludeCancelled(Scope cancelled, int budget)
    {
        writes.IsGivenUp = true;
        return cancelled.Raise(Site);
    }
}
