using System;
using System.Threading;

namespace Feersum;

/// <summary>
/// Has the <see cref="Watchdog"/> bring busy fibers to their drivers: while any scope is cancelled and not yet left,
/// and when the thread pool has work that it can't get to.
/// </summary>
internal sealed class Preemption : IWatched
{
    /// <summary>How long the pool may finish nothing, while work is queued, before running fibers give way.</summary>
    private const int SliceMilliseconds = 10;

    private const int MostIdleTicks = 50;

    private static readonly Preemption Only = new();

    private static volatile bool isWatched;
    private static int cancelled;

    private long completed;
    private long stalledSince;
    private int idleTicks;

    /// <summary>
    /// How many times the pool has stalled. A fiber gives way if that has changed since it took its thread.
    /// </summary>
    public static int Stalls { get; private set; }

    private static bool IsIdle
    {
        get
        {
            ThreadPool.GetAvailableThreads(out int available, out _);
            ThreadPool.GetMaxThreads(out int most, out _);
            return available == most && Volatile.Read(ref cancelled) <= 0;
        }
    }

    public static void NoteRunning()
    {
        if (!isWatched)
        {
            isWatched = true;
            Watchdog.Watch(Only);
        }
    }

    /// <summary>Told how many more scopes are cancelled with their code still inside.</summary>
    public static void CountCancelled(int change)
    {
        if (change != 0 && Interlocked.Add(ref cancelled, change) > 0)
        {
            NoteRunning();
        }
    }

    public bool Tick()
    {
        StopIfIdle();
        return HasStalled() | Volatile.Read(ref cancelled) > 0;
    }

    private bool HasStalled()
    {
        long now = Environment.TickCount64;
        long before = completed;
        completed = ThreadPool.CompletedWorkItemCount;
        if (completed != before || ThreadPool.PendingWorkItemCount == 0)
        {
            stalledSince = now;
        }

        bool hasStalled = now - stalledSince >= SliceMilliseconds;
        Stalls += hasStalled ? 1 : 0;
        return hasStalled;
    }

    /// <summary>
    /// A fiber that saw the flag still set has a pool thread by then, and so the second look finds it.
    /// </summary>
    private void StopIfIdle()
    {
        idleTicks = IsIdle ? idleTicks + 1 : 0;
        if (idleTicks > MostIdleTicks)
        {
            (isWatched, idleTicks) = (false, 0);
            Interlocked.MemoryBarrierProcessWide();
            if (IsIdle)
            {
                Watchdog.Forget(this);
            }
        }
    }
}
