using System.Collections.Generic;
using System.Threading;
using Feersum.CompilerServices;

namespace Feersum;

internal interface IWatched
{
    /// <summary>The watchdog's look at this, from its own thread. Returns whether drivers should look too.</summary>
    bool Tick();
}

/// <summary>
/// Brings running code to its driver when something there is due. It has a thread of its
/// own, because the code that it has to stop may be occupying the whole thread pool.
/// </summary>
internal static class Watchdog
{
    private const int TickMilliseconds = 2;

    /// <summary>
    /// The thread outlasts its work by this much, so that a run of short calls needn't start it each time.
    /// </summary>
    private const int MostIdleTicks = 500;

    private static readonly HashSet<IWatched> Watched = [];
    private static bool isRunning;

    public static void Watch(IWatched watched)
    {
        lock (Watched)
        {
            Watched.Add(watched);
            if (!isRunning)
            {
                new Thread(Run) { IsBackground = true, Name = "Feersum watchdog" }.UnsafeStart();
                isRunning = true;
            }
        }
    }

    public static void Forget(IWatched watched)
    {
        lock (Watched)
        {
            Watched.Remove(watched);
        }
    }

    private static void Run()
    {
        for (int idleTicks = 0; Tick(ref idleTicks);)
        {
            Thread.Sleep(TickMilliseconds);
        }
    }

    private static bool Tick(ref int idleTicks)
    {
        lock (Watched)
        {
            bool isAnyDue = false;
            foreach (IWatched watched in Watched)
            {
                isAnyDue |= watched.Tick();
            }

            Polling.IsAlert = isAnyDue;
            if (isAnyDue)
            {
                // Any driver may answer this and lower it, so it is repeated until the right one has.
                Volatile.Write(ref Unwinding.LeastBudget, int.MaxValue);
            }

            idleTicks = Watched.Count == 0 ? idleTicks + 1 : 0;
            return isRunning = idleTicks < MostIdleTicks;
        }
    }
}
