using System;
using System.Runtime.CompilerServices;
using System.Threading;

namespace Feersum.Hosting;

/// <summary>
/// Shows the watchdog the call that one thread is making. To tell the watchdog of each call would take longer than
/// many calls do.
/// </summary>
internal sealed class Lookout : IWatched
{
    private const int MostIdleTicks = 50;

    [ThreadStatic]
    private static Lookout? ofThread;

    private volatile Allowance? call;
    private volatile bool isWatched;
    private int idleTicks;

    public static Lookout OfThread
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        get => ofThread ??= new();
    }

    public int ThreadId { get; } = Environment.CurrentManagedThreadId;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public void Begin(Allowance allowance)
    {
        call = allowance;
        if (!isWatched)
        {
            isWatched = true;
            Watchdog.Watch(this);
        }
    }

    public void End() => call = null;

    public bool Tick()
    {
        if (call is { } running)
        {
            idleTicks = 0;
            return running.Tick();
        }

        if (++idleTicks > MostIdleTicks)
        {
            // A call that saw the flag still set has shown itself by then, and so the second look finds it.
            (isWatched, idleTicks) = (false, 0);
            Interlocked.MemoryBarrierProcessWide();
            if (call is null)
            {
                Watchdog.Forget(this);
            }
        }

        return false;
    }
}
