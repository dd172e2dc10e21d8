using System;
using System.Diagnostics;
using System.Runtime.CompilerServices;
using System.Threading;
using Feersum.CompilerServices;

namespace Feersum.Hosting;

/// <summary>Holds one thread's call, or one fiber, to its engine's limits.</summary>
/// <remarks>
/// Only the thread that runs the code can tell what it has allocated, or has it in a state to be measured. So the
/// watchdog only raises an alert, and all is decided in <see cref="Check"/>.
/// </remarks>
internal abstract class Allowance : Interrupts
{
    /// <summary>Less allocation than this isn't worth telling the other threads of, until the call ends.</summary>
    private const long SmallBytes = 32 << 10;

    private readonly EngineOptions limits;

    /// <summary>The running thread's total of allocation when that was last charged.</summary>
    private long charged;

    /// <summary>The whole process's total of allocation at which the watchdog is next to raise an alert.</summary>
    private long alarmTotal;

    /// <summary>The frames needn't be counted while their size is below this.</summary>
    private long countFramesAt;

    private UnseenGrowth unseen;
    private CancellationTokenSource? stopped;

    protected Allowance(EngineSandbox sandbox, Account account) =>
        (Sandbox, Account, limits) = (sandbox, account, sandbox.Options);

    public EngineSandbox Sandbox { get; }

    public Account Account { get; }

    /// <summary>Null while nothing else knows of the call.</summary>
    public Family? Family { get; private set; }

    public override CancellationToken Token
    {
        get
        {
            NoteKept();
            _ = Interlocked.CompareExchange(ref stopped, stopped ?? new(), null);
            return Pending is null ? stopped.Token : new(canceled: true);
        }
    }

    /// <summary>The machine beneath all those that it can stop.</summary>
    protected abstract Machine Outermost { get; }

    private bool IsOverdue => limits.Timeout is { } most && Stopwatch.GetElapsedTime(Account.Started) > most;

    public void StopWith(CancellationToken cancellation)
    {
        if (cancellation.CanBeCanceled)
        {
            NoteKept();
            Family!.StopWith(cancellation);
        }
    }

    public override void NoteKept() => Family ??= new(this);

    public override bool Tick()
    {
        bool mustStop = Sandbox.IsDisposed || IsOverdue;

        // The host's code may be waiting on the token, and then the script comes to no check.
        if (mustStop && stopped is not null && Pending is null)
        {
            ThreadPool.UnsafeQueueUserWorkItem(static allowance => allowance.StopNow(), this, preferLocal: false);
        }

        long total = GC.GetTotalAllocatedBytes();
        bool isAlarmPassed = alarmTotal != 0 && total > alarmTotal;
        if (isAlarmPassed || alarmTotal == 0)
        {
            alarmTotal = total + (Math.Min(limits.MaxAllocatedBytes ?? long.MaxValue, limits.MemoryLimit) / 16) + 1;
        }

        return mustStop || isAlarmPassed || Pending is not null || Sandbox.Memory.IsDue;
    }

    public override void Check(long bytesWanted = 0)
    {
        if (Pending is null)
        {
            Charge(bytesWanted, least: SmallBytes);
            StopIfDue();
        }

        base.Check();
    }

    public override void CheckStack(Frame? frames, long frameBytes)
    {
        CheckDepth(frames, frameBytes);
        Check();
        if (Machine.Running == Outermost)
        {
            unseen = default;
        }

        if (Sandbox.Memory.IsDue)
        {
            Measure(frames);
            base.Check();
        }
    }

    public override void NoteFullThreadStack() =>
        Request(new LimitException(Limit.Depth, "Calls between the script and .NET are nested too deeply."));

    /// <summary>Its code is already watched, or else it is a fiber's and waits.</summary>
    protected override void Deliver(Exception ending)
    {
        Family?.Stop(ending, this);
        _ = stopped?.CancelAsync();
    }

    /// <summary>Joins the call that made it, if that is still running.</summary>
    protected void Join(Interrupts? maker)
    {
        if (maker is Allowance { Family: { } family } relative && relative.Sandbox == Sandbox)
        {
            Family = family;
            Family = family.TryAdd(this, relative) ? family : null;
        }
    }

    /// <summary>Precedes running code on this thread.</summary>
    protected void BeginCharging() => charged = GC.GetAllocatedBytesForCurrentThread();

    /// <summary>Follows it. What the code has left behind may be too much, which is then pending.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    protected void EndCharging()
    {
        Charge(0, least: 1);
        if (Sandbox.Memory.IsDue)
        {
            Measure(null);
        }
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    protected void StopIfDue()
    {
        if (Sandbox.IsDisposed || (Polling.IsAlert && IsOverdue))
        {
            StopNow();
        }
    }

    /// <summary>For when its engine is disposed of, or else its time is up.</summary>
    protected void StopNow() => Request(
        Sandbox.IsDisposed
            ? new ObjectDisposedException(nameof(Engine))
            : new LimitException(Limit.Time, $"The script ran for longer than {limits.Timeout}."));

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private void Charge(long bytesWanted, long least)
    {
        long bytes = GC.GetAllocatedBytesForCurrentThread() - charged;
        if (bytesWanted >= least - bytes)
        {
            charged += bytes;
            ChargeFor(bytes, bytesWanted);
        }
    }

    private void ChargeFor(long bytes, long bytesWanted)
    {
        Sandbox.Memory.Add(bytes);
        if (limits.MaxAllocatedBytes is { } most && bytesWanted > most - Account.Allocate(bytes))
        {
            Request(new LimitException(Limit.Allocation, $"The script needs to allocate more than {most} bytes."));
        }
        else if (bytesWanted > limits.MemoryLimit
            || (Sandbox.Grants is not null && unseen.IsTooMuch(bytes, bytesWanted, limits.MemoryLimit)))
        {
            Request(MemoryMeter.Excess(limits.MemoryLimit));
        }
    }

    /// <summary>Like a collection, this can't be interrupted. But it is not the script's time or allocation.</summary>
    private void Measure(Frame? frames)
    {
        long started = Stopwatch.GetTimestamp();
        LimitException? excess = Sandbox.Memory.Measure(frames, Machine.Running);
        Account.Excuse(Stopwatch.GetTimestamp() - started);
        BeginCharging();
        if (excess is not null)
        {
            Request(excess);
        }
    }

    private void CheckDepth(Frame? frames, long frameBytes)
    {
        long leastPastLimit = (long)limits.MaxDepth * Frame.LeastBytes;
        if (frameBytes <= leastPastLimit)
        {
            countFramesAt = 0;
        }
        else if (frameBytes > countFramesAt)
        {
            long room = limits.MaxDepth;
            for (; frames is not null; frames = frames.Next)
            {
                room--;
            }

            if (room < 0)
            {
                Request(
                    new LimitException(Limit.Depth, $"The script recursed more than {limits.MaxDepth} calls deep."));
            }

            // A floor on the next count's distance keeps the counting linear in all.
            countFramesAt = frameBytes + (Math.Max(room, limits.MaxDepth / 16) * Frame.LeastBytes);
        }
    }

    /// <summary>Readies it for another call.</summary>
    protected void Forget() => (countFramesAt, unseen) = (0, default);
}

/// <summary>The time and the allocation of one call from the host, and of the fibers that it has spawned.</summary>
internal sealed class Account
{
    private long started;
    private long allocated;

    public long Started => Volatile.Read(ref started);

    /// <summary>Whether the call itself has returned.</summary>
    public bool IsClosed { get; set; }

    public void Open() => (started, allocated) = (Stopwatch.GetTimestamp(), 0);

    /// <summary>Gives the total.</summary>
    public long Allocate(long bytes) => Interlocked.Add(ref allocated, bytes);

    /// <summary>Several fibers may have waited through the same time.</summary>
    public void Excuse(long ticks) => Volatile.Write(ref started, Math.Min(started + ticks, Stopwatch.GetTimestamp()));
}
