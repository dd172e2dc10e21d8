using System.Collections.Generic;
using System.Threading;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>
/// A lock that a fiber holds, on whatever thread, and waits for without one. It is also the mutex of SRFI 18. Whoever
/// has waited longest gets it next.
/// </summary>
/// <param name="gate">Guards its state.</param>
[SchemeData]
internal sealed class FiberLock(Lock gate)
{
    /// <summary>How long to look for it to come free, since to suspend costs far more than most holders take.</summary>
    private const int MostSpins = 10;

    private static readonly Symbol Abandoned = Symbol.Intern("abandoned");

    private WaitQueue? waiters;

    /// <summary>Null while it is free.</summary>
    private volatile Hold? hold;

    /// <summary>How many times its holder has taken it again.</summary>
    private int depth;
    private bool wasAbandoned;

    public object Name { get; init; } = Box.False;

    public object Specific { get; set; } = Box.False;

    public bool IsFree => hold is null;

    /// <summary>As <c>mutex-state</c> has it, but with a fiber for a thread.</summary>
    public object State
    {
        get
        {
            lock (gate)
            {
                return hold is { } held ? held.Owner ?? (object)Symbol.Intern("not-owned")
                    : wasAbandoned ? Abandoned
                    : Symbol.Intern("not-abandoned");
            }
        }
    }

    public static void AbandonAll(Fiber ended)
    {
        if (Volatile.Read(ref ended.Mutexes) is { } mutexes)
        {
            FiberLock[] held;
            lock (mutexes)
            {
                held = [.. mutexes];
            }

            foreach (FiberLock mutex in held)
            {
                mutex.Abandon(ended);
            }
        }
    }

    public void Spin()
    {
        for (SpinWait spinner = default; !IsFree && waiters?.IsEmpty != false && spinner.Count < MostSpins;)
        {
            spinner.SpinOnce();
        }
    }

    /// <summary>Takes it for <c>with-lock</c>, or else gives the wait for it.</summary>
    public Wait? Enter(Fiber fiber)
    {
        lock (gate)
        {
            if (hold?.Owner != fiber)
            {
                return Take(new(fiber, IsMutex: false), out _);
            }

            depth++;
            return null;
        }
    }

    /// <summary>
    /// Takes it for <c>mutex-lock!</c>, with the result true or <c>abandoned</c>, or else gives the wait for that.
    /// </summary>
    public TimedWait? Lock(Fiber? owner, out object result)
    {
        lock (gate)
        {
            return Take(new(owner, IsMutex: true), out result);
        }
    }

    /// <summary>Undoes one <see cref="Enter"/>, unless the fiber has lost the lock by <see cref="Unlock"/>.</summary>
    public void Exit(Fiber fiber)
    {
        lock (gate)
        {
            if (hold?.Owner == fiber && depth-- == 0)
            {
                PassOn(isAbandoned: false);
            }
        }
    }

    /// <summary>As SRFI 18 has it, anyone may do this.</summary>
    public void Unlock()
    {
        lock (gate)
        {
            PassOn(isAbandoned: false);
        }
    }

    public override string ToString() => Name == Box.False ? "#<lock>" : $"#<lock {Printer.Write(Name)}>";

    private QueueWait? Take(Hold wanted, out object result)
    {
        result = wasAbandoned ? Abandoned : Box.True;
        if (!IsFree)
        {
            return new QueueWait(waiters ??= new(gate), wanted);
        }

        if (!TryGive(wanted))
        {
            PassOn(isAbandoned: true);
        }

        return null;
    }

    private void Abandon(Fiber ended)
    {
        lock (gate)
        {
            if (hold?.Owner == ended)
            {
                PassOn(isAbandoned: true);
            }
        }
    }

    private void PassOn(bool isAbandoned)
    {
        depth = 0;
        if (hold is { IsMutex: true, Owner.Mutexes: { } mutexes })
        {
            lock (mutexes)
            {
                mutexes.Remove(this);
            }
        }

        while (waiters?.Release(isAbandoned ? Abandoned : Box.True) is Hold next)
        {
            if (TryGive(next))
            {
                return;
            }

            isAbandoned = true;
        }

        (hold, wasAbandoned) = (null, isAbandoned);
    }

    /// <summary>Fails for a mutex whose owner has ended, as one that was woken to take it may have by now.</summary>
    private bool TryGive(Hold next)
    {
        hold = next;
        if (next is not { IsMutex: true, Owner: { } owner })
        {
            return true;
        }

        HashSet<FiberLock> mutexes = LazyInitializer.EnsureInitialized(ref owner.Mutexes, static () => []);
        lock (mutexes)
        {
            return !owner.HasEnded && mutexes.Add(this);
        }
    }

    /// <param name="IsMutex">Whether it is abandoned if its owner ends. <c>with-lock</c> always lets go.</param>
    private sealed record Hold(Fiber? Owner, bool IsMutex);
}
