using System;
using System.Runtime.CompilerServices;

namespace Feersum;

/// <summary>
/// Tells when recursion has run away. Frames can keep any amount of data alive, so besides their
/// own size it watches how far the heap has grown since the stack began to deepen.
/// </summary>
internal struct RecursionGauge
{
    /// <summary>More than one unwinding usually saves, so that each new descent is seen to start below it.</summary>
    public const long ShallowBytes = 4 << 20;

    private const long StepBytes = 1 << 20;

    /// <summary>The size of the frames when the heap was last measured, or 0 while they are shallow.</summary>
    private long measuredAt;
    private long heapCeiling;
    private long allowed;

    /// <summary>Whether the heap is held to less than the limit that the user can set.</summary>
    public readonly bool IsShortOfMemory => allowed < Limits.RecursionDataBytes;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public bool IsPastLimit(long frameBytes)
    {
        if (frameBytes < ShallowBytes)
        {
            measuredAt = 0;
            return false;
        }

        return frameBytes > Limits.RecursionBytes || HasHeapOutgrown(frameBytes);
    }

    private bool HasHeapOutgrown(long frameBytes)
    {
        if (measuredAt == 0 || frameBytes < measuredAt - StepBytes)
        {
            measuredAt = frameBytes;
            allowed = Math.Min(Limits.RecursionDataBytes, Limits.RoomForRecursion());
            heapCeiling = GC.GetTotalMemory(false) + allowed;
        }

        if (frameBytes < measuredAt + StepBytes)
        {
            return false;
        }

        measuredAt = frameBytes;
        if (GC.GetTotalMemory(false) < heapCeiling)
        {
            return false;
        }

        // Garbage doesn't count. The margin keeps these collections far apart.
        GC.Collect();
        return GC.GetTotalMemory(false) > heapCeiling - (allowed / 10);
    }
}
