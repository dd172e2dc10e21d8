using System;
using System.Threading;
using Feersum.CompilerServices;

namespace Feersum.Hosting;

/// <summary>Holds what an engine keeps to its limit.</summary>
/// <remarks>
/// .NET can't tell whose an object is, so this measures by walking all that the engine can reach. That is slow, and is
/// due only when the engine could have passed its limit: when it has allocated as much as it had room for, and the heap
/// has grown by that much too. So a script that makes only garbage is seldom measured.
/// </remarks>
internal sealed class MemoryMeter(EngineSandbox sandbox)
{
    /// <summary>
    /// An engine that holds less than this share of its room is quicker to measure than to wonder about.
    /// </summary>
    private const int CheapShare = 64;

    /// <summary>What an engine may have however full the heap is.</summary>
    private const long LeastLimit = 512 << 10;

    private HoardedObjects hoarded = new();

    /// <summary>What the last measurement found.</summary>
    private long held;

    // What has happened since.
    private long allocated;
    private long outsideHeap;
    private long leastHeapBytes = long.MaxValue;
    private long nextLook;

    /// <summary>While it is past its limit, the size at which it is spent.</summary>
    private long? ceiling;

    private volatile bool isDue;

    public bool IsDue => isDue;

    /// <summary>Whether it has gone on growing after it passed its limit, and so may run nothing more.</summary>
    public bool IsSpent { get; private set; }

    public static LimitException Excess(long limit) =>
        new(Limit.Memory, FormattableString.Invariant($"The script needs more than {limit} bytes of memory."));

    public static LimitException Refusal() =>
        new(Limit.Memory, "The engine's scripts have kept growing past its limit on memory. Make another engine.");

    /// <summary>How much more the heap can take and still leave the host a quarter of it.</summary>
    public static long SpareAt(long heapBytes) => (Limits.HeapBytes / 4 * 3) - heapBytes;

    public void Add(long bytes)
    {
        if (Interlocked.Add(ref allocated, bytes) > nextLook)
        {
            Look();
        }
    }

    public void AddOutsideHeap(long bytes)
    {
        Interlocked.Add(ref outsideHeap, bytes);
        Add(bytes);
    }

    /// <summary>The engine's other threads wait here meanwhile.</summary>
    /// <returns>What is to stop the running call, if anything.</returns>
    public LimitException? Measure(Frame? frames, Machine? machine)
    {
        lock (this)
        {
            if (!isDue)
            {
                return IsSpent ? Refusal() : null;
            }

            held = SizeOf(frames, machine);
            long limit = LimitAt(GC.GetTotalMemory(false));
            if (held > limit && sandbox.Evaluator.DropUnusedCode())
            {
                held = SizeOf(frames, machine);
            }

            if (held > limit && limit < sandbox.Options.MemoryLimit)
            {
                limit = LimitAt(GC.GetTotalMemory(forceFullCollection: true));
            }

            IsSpent |= held > limit && held > ceiling;
            ceiling = held > limit ? ceiling ?? held + (limit / 2) : null;
            (allocated, outsideHeap, leastHeapBytes, nextLook, isDue) = (0, 0, GC.GetTotalMemory(false), 0, false);
            return held > limit ? Excess(limit) : null;
        }
    }

    private long SizeOf(Frame? frames, Machine? machine)
    {
        var walk = ObjectWalk.Over(sandbox, frames, machine);
        long limit = LimitAt(GC.GetTotalMemory(false));
        return walk.Bytes + sandbox.Evaluator.CompilerBytes + hoarded.SizeAfter(walk, limit);
    }

    private void Look()
    {
        if (!Monitor.TryEnter(this))
        {
            return;
        }

        try
        {
            long heapBytes = GC.GetTotalMemory(false);
            leastHeapBytes = Math.Min(leastHeapBytes, heapBytes);
            long limit = LimitAt(heapBytes);
            long room = Math.Max(limit - held, limit / 4);
            long growth = held < room / CheapShare
                ? allocated
                : Math.Min(allocated, heapBytes - leastHeapBytes + outsideHeap);
            nextLook = allocated + (room / 8);
            if (growth > room)
            {
                isDue = true;
                Volatile.Write(ref Unwinding.LeastBudget, int.MaxValue);
            }
        }
        finally
        {
            Monitor.Exit(this);
        }
    }

    /// <summary>The default limit shrinks as the heap fills, so that many engines can't fill it either.</summary>
    private long LimitAt(long heapBytes)
    {
        long limit = sandbox.Options.MemoryLimit;
        long spare = SpareAt(heapBytes);
        long least = Math.Min(Math.Max((Limits.HeapBytes - heapBytes) / 128, LeastLimit), limit / 16);
        return sandbox.Options.MaxMemoryBytes is null ? Math.Clamp(held + (spare / 2), least, limit) : limit;
    }
}
