using System;

namespace Feersum.Hosting;

/// <summary>
/// Watches for what a <see cref="MemoryMeter"/> can't see: values that only the CLR's stack refers to. There are such
/// while a primitive runs, and beneath a call that .NET makes back into Scheme. It goes by the whole heap's growth.
/// </summary>
internal struct UnseenGrowth
{
    private const long StepBytes = 1 << 20;

    /// <summary>The host's other threads also make the heap grow.</summary>
    private const long MarginBytes = 64 << 20;

    // Since the call's whole stack was last in sight.
    private long allocated;
    private long? leastHeapBytes;
    private long lookedAt;
    private long collectedAt;

    public bool IsTooMuch(long bytes, long bytesWanted, long limit)
    {
        allocated += bytes;
        if (allocated + bytesWanted < lookedAt + StepBytes)
        {
            return false;
        }

        long heapBytes = GC.GetTotalMemory(false);
        (lookedAt, leastHeapBytes) = (allocated, Math.Min(leastHeapBytes ?? heapBytes, heapBytes));
        long spare = MemoryMeter.SpareAt(leastHeapBytes.Value);
        long most = Math.Clamp(spare, limit, MarginBytes + (2 * limit)) - bytesWanted;
        if (allocated < most || heapBytes - leastHeapBytes < most || allocated < collectedAt + (limit / 2))
        {
            return false;
        }

        collectedAt = allocated;
        return GC.GetTotalMemory(forceFullCollection: true) - leastHeapBytes > most;
    }
}
