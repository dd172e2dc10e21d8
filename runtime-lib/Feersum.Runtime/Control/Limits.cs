using System;

namespace Feersum;

/// <summary>How far the stacks may grow.</summary>
internal static class Limits
{
    public const string RecursionVariable = "FEERSUM_RECURSION_LIMIT";

    /// <summary>The size of the thread that runs a program: many times what its budget can use.</summary>
    public const int ProgramStackBytes = 256 << 20;

    private static readonly GCMemoryInfo Memory = GC.GetGCMemoryInfo();

    /// <summary>The most that the heap can hold.</summary>
    public static readonly long HeapBytes = Memory.TotalAvailableMemoryBytes;

    /// <summary>
    /// The stack budget of a program. A unit is at most about 200 bytes. A small heap has a smaller budget, so that
    /// each block of the <see cref="MemoryReserve"/> takes no more than a 64th of it.
    /// </summary>
    public static readonly int ProgramBudget =
        Budget((int)Math.Min(200_000, HeapBytes / (64 * MemoryReserve.TraceBytesPerUnit)));

    /// <summary>The stack budget of a call from .NET, which fits in what the CLR can promise is left.</summary>
    public static readonly int HostBudget = Budget(200);

    /// <summary>The most that the frames on the heap may count for.</summary>
    public static readonly long RecursionBytes = (long)Setting(RecursionVariable, 1400) << 20;

    /// <summary>The most that the heap may grow while they pile up.</summary>
    public static long RecursionDataBytes => 3 * RecursionBytes;

    /// <summary>Whether .NET holds the heap to less than the machine has, as it does in a container.</summary>
    public static bool IsHeapLimited => HeapBytes < Memory.HighMemoryLoadThresholdBytes;

    /// <summary>
    /// How much more the heap has room for while frames pile up. A limited heap may fill, which raises an error.
    /// Any other is held to half of the free memory, since a full machine kills the process instead.
    /// </summary>
    public static long RoomForRecursion()
    {
        GCMemoryInfo memory = GC.GetGCMemoryInfo();
        long usable = memory.HighMemoryLoadThresholdBytes;
        return IsHeapLimited
            ? HeapBytes
            : Math.Max((usable - memory.MemoryLoadBytes) / 2, Math.Min(RecursionBytes / 4 * 5, usable / 2));
    }

    private static int Budget(int most) => Math.Min(Setting("FEERSUM_STACK_BUDGET", most), most);

    private static int Setting(string variable, int otherwise) =>
        Environment.GetEnvironmentVariable(variable) is { } text && int.TryParse(text, out int value) && value >= 0
            ? value
            : otherwise;
}
