using System;
using System.Collections.Generic;

namespace Feersum.Hosting;

/// <summary>Estimates the memory of the host's objects that only an engine's data keeps alive.</summary>
/// <remarks>
/// Nothing tells whether the host holds an object too. So they count only as far as the heap has grown in the engine's
/// life, and no one object counts for much, since it may lead to all that the host has.
/// </remarks>
internal struct HoardedObjects()
{
    private const int LargestShare = 4;

    private long leastHeapBytes = GC.GetTotalMemory(false);
    private int count;
    private long bytes;

    /// <param name="walk">Has been over the engine's own memory.</param>
    public long SizeAfter(ObjectWalk walk, long limit)
    {
        (List<object> objects, long own, long heapBytes) = (walk.HostObjects(), walk.Bytes, GC.GetTotalMemory(false));
        leastHeapBytes = Math.Min(leastHeapBytes, heapBytes);
        if (objects.Count <= count)
        {
            bytes = objects.Count == 0 ? 0 : bytes * objects.Count / count;
        }
        else
        {
            long growth = heapBytes - leastHeapBytes - own;
            bytes = 0;
            for (int index = 0; index < objects.Count && bytes < growth; index++)
            {
                bytes += walk.SizeOfHostObject(objects[index], limit / LargestShare);
            }
        }

        if (bytes > 0 && own + bytes > limit)
        {
            bytes = Math.Clamp(GC.GetTotalMemory(forceFullCollection: true) - leastHeapBytes - own, 0, bytes);
        }

        count = objects.Count;
        return bytes;
    }
}
