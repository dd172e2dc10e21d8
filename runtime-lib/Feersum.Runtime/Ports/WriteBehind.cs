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
    /// How long a program that is ending waits for what a fiber has written, since that may simply stop.
    /// </summary>
    private const int LastMilliseconds = 1000;

    private Task last = Task.CompletedTask;
    private long queued;
    private bool isDirty;
    private bool isFibers;

    public void Write(byte[] bytes, bool mustFinish)
    {
        Machine? machine = Machine.Running;
        Then(bytes);
        (isDirty, isFibers) = (true, machine?.CanSuspend == true);
        if (mustFinish || last.IsCompleted || Volatile.Read(ref queued) > BlocksAfter(machine))
        {
            Finish();
        }
        else if (Volatile.Read(ref queued) > UsualBytes)
        {
            machine!.WaitSoon(last);
        }
    }

    /// <inheritdoc cref="Device.StartFlush"/>
    public Task? StartFlush()
    {
        if (isDirty)
        {
            isDirty = false;
            Then(bytes: null);
        }

        return last.IsCompleted ? null : last;
    }

    public void Flush()
    {
        bool mayAbandon = isFibers && Ending.HasBegun;
        if (StartFlush() is not { } pending || !mayAbandon || Task.WaitAny([pending], LastMilliseconds) == 0)
        {
            Finish();
        }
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
        last = Blocking.Start(() => After(last, bytes));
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
        (Task pending, last) = (last, Task.CompletedTask);
        pending.GetAwaiter().GetResult();
    }
}

/// <summary>A wait for a stream's writes, whose failure is for the port's next use to raise.</summary>
internal class Backlog(Task writing) : TaskWait(writing)
{
    protected override object? Conclude(object outcome, int budget) => Box.Unspecified;

    protected override object? ConcludeCancelled(Scope cancelled, int budget) => cancelled.Raise(Site);
}
