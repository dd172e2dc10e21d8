using System;
using System.Collections.Generic;
using System.Threading;
using Feersum.CompilerServices;
using Promise = Feersum.CompilerServices.Promises.Promise;

namespace Feersum;

/// <summary>
/// The promises that one machine is computing, oldest first. Each has this in place of its kind, so that others wait.
/// </summary>
/// <remarks>
/// A lock and a wind would do the same, but what they allocate makes a walk of a stream ten times as slow. Instead each
/// claim has a number, and whatever leaves some code lets go of the claims that are newer than that code.
/// </remarks>
internal sealed class Claims(long runner)
{
    private readonly Lock gate = new();
    private Claim[] held = new Claim[4];
    private int count;

    /// <summary>The fibers that wait for each promise, or null while none does.</summary>
    private volatile Dictionary<Promise, WaitQueue>? waiters;

    /// <summary>The number of the latest claim.</summary>
    public long Mark { get; private set; }

    private long Runner => runner;

    /// <summary>
    /// A control primitive's result: the promise's kind, once it is done or the running code's to change. After a wait
    /// it is false, and the caller tries again.
    /// </summary>
    public object? Take(Promise promise, Site site, int budget)
    {
        switch (promise.Kind)
        {
            case null:
                return Box.False;
            case Claims other:
                return other.Runner == runner ? other.KindOf(promise) : other.AwaitRelease(promise, site, budget);
            case var kind when kind == Promises.Done:
                return kind;
            case var kind:
                if (count == held.Length)
                {
                    Array.Resize(ref held, 2 * count);
                }

                if (Interlocked.CompareExchange(ref promise.Kind, this, kind) != kind)
                {
                    return Box.False;
                }

                held[count++] = new(promise, kind, ++Mark);
                return kind;
        }
    }

    /// <summary>Lets go of those after the mark. A promise that has no new kind gets its old one back.</summary>
    public void ReleaseAfter(long mark)
    {
        while (count > 0 && held[count - 1].Number > mark)
        {
            (Promise promise, object kind, _) = held[--count];
            held[count] = default;

            // This is a full fence even if it stores nothing. So either it finds a new waiter, or that finds the kind.
            _ = Interlocked.CompareExchange(ref promise.Kind, kind, this);
            if (waiters is not null)
            {
                Wake(promise);
            }
        }
    }

    private object KindOf(Promise promise)
    {
        int index = count - 1;
        while (held[index].Promise != promise)
        {
            index--;
        }

        return held[index].Kind;
    }

    private object? AwaitRelease(Promise promise, Site site, int budget)
    {
        Wait wait;
        lock (gate)
        {
            waiters ??= [];
            waiters.TryAdd(promise, new(gate));
            wait = new QueueWait(waiters[promise], Box.False);
        }

        Interlocked.MemoryBarrier();
        if (promise.Kind != this)
        {
            Wake(promise);
        }

        return wait.Perform(site, budget);
    }

    private void Wake(Promise promise)
    {
        lock (gate)
        {
            if (waiters is not null && waiters.Remove(promise, out WaitQueue? queue))
            {
                queue.ReleaseAll(Box.False);
                waiters = waiters.Count == 0 ? null : waiters;
            }
        }
    }

    private readonly record struct Claim(Promise Promise, object Kind, long Number);
}
