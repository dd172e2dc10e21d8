using System;

namespace Feersum;

/// <summary>Decides whether a program's loop that has used up its turns needs to go by way of the driver.</summary>
/// <remarks>
/// That frees what dead variables hold, but it has the JIT compile a resume method for every call in progress.
/// So it waits until collections stop keeping the heap from growing.
/// </remarks>
internal static class HeapGrowth
{
    private const long Allowance = 2 << 20;

    private static int collections;

    /// <summary>The least size of the heap after any collection since a loop last had to unwind.</summary>
    private static long leastBytes;

    public static bool IsNotable()
    {
        if (GC.CollectionCount(0) == collections)
        {
            return false;
        }

        collections = GC.CollectionCount(0);
        long bytes = GC.GetTotalMemory(false);
        bool hasGrown = bytes > leastBytes + Allowance;
        leastBytes = hasGrown ? bytes : Math.Min(leastBytes, bytes);
        return hasGrown;
    }
}
