using System;
using System.Diagnostics;
using System.Threading;
using Feersum.CompilerServices;

namespace Feersum.Hosting;

/// <summary>
/// The time, memory and depth that one call from the host may use. It starts when it is made, on the call's thread.
/// </summary>
internal sealed class Allowance : Interrupts
{
    private readonly EngineOptions limits;
    private readonly long started = Stopwatch.GetTimestamp();

    /// <summary>The running thread's total of allocation, less the call's own.</summary>
    private long allocatedBefore = GC.GetAllocatedBytesForCurrentThread();

    /// <summary>A fiber's allocation on the threads that it has left.</summary>
    private long allocatedElsewhere;

    /// <summary>
    /// Only a thread can tell what it has allocated. The watchdog goes by the whole process's
    /// total, and until that passes this figure the call can't have used what it had left.
    /// </summary>
    private long alarmTotal = long.MaxValue;

    /// <summary>The frames needn't be counted while their size is below this.</summary>
    private long countFramesAt;

    public Allowance(EngineOptions limits, Allowance? maker)
    {
        (this.limits, Maker) = (limits, maker);
        countFramesAt = (long)limits.MaxDepth * Frame.LeastBytes;
        if (limits.MaxAllocatedBytes is { } most)
        {
            SetAlarm(most);
        }

        if (limits.Timeout is not null || limits.MaxAllocatedBytes is not null || maker is not null)
        {
            Watchdog.Watch(this);
        }
    }

    /// <summary>For a callback, the call on another thread that made it. What stops that stops this.</summary>
    public Allowance? Maker { get; }

    private bool IsAlarmPassed =>
        limits.MaxAllocatedBytes is not null && GC.GetTotalAllocatedBytes() > Volatile.Read(ref alarmTotal);

    public override bool Tick()
    {
        if (Maker?.Pending is { } ending)
        {
            Request(ending);
        }
        else if (Pending is null && Stopwatch.GetElapsedTime(started) > limits.Timeout)
        {
            Request(new LimitException(Limit.Time, $"The script ran for longer than {limits.Timeout}."));
        }

        return base.Tick() || IsAlarmPassed;
    }

    public override void Check(long bytesWanted = 0)
    {
        if (limits.MaxAllocatedBytes is { } most)
        {
            long left = most - (GC.GetAllocatedBytesForCurrentThread() - allocatedBefore);
            if (bytesWanted > left)
            {
                Request(new LimitException(Limit.Allocation, $"The script needs to allocate more than {most} bytes."));
            }
            else if (Polling.IsAlert)
            {
                SetAlarm(left);
            }
        }

        base.Check();
    }

    public override void CheckStack(Frame? frames, long frameBytes)
    {
        if (frameBytes > countFramesAt)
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

        Check();
    }

    public override void NoteSuspending(Wait wait)
    {
        allocatedElsewhere = GC.GetAllocatedBytesForCurrentThread() - allocatedBefore;
        BeginWait(wait.Interrupt);
    }

    public override void NoteResuming()
    {
        _ = EndWait();
        allocatedBefore = GC.GetAllocatedBytesForCurrentThread() - allocatedElsewhere;
    }

    public override void NoteFullThreadStack() =>
        Request(new LimitException(Limit.Depth, "Calls between the script and .NET are nested too deeply."));

    private void SetAlarm(long bytesLeft) =>
        Volatile.Write(ref alarmTotal, GC.GetTotalAllocatedBytes() + Math.Min(bytesLeft, long.MaxValue / 2));
}
