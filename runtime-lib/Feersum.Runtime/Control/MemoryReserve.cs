using System;
using System.Runtime.CompilerServices;
using System.Threading;

namespace Feersum;

/// <summary>
/// Memory that a program with a limited heap sets aside, and frees when the heap is full: one block for a handler, and
/// one for ending.
/// </summary>
/// <remarks>
/// A block may be needed before any Scheme code hears of the failure. .NET adds each native frame to the exception's
/// stack trace, and if there is no room for that it collects the whole heap again for every frame. So another thread
/// watches for such a stall. It must allocate nothing, which rules out finalizers and
/// <see cref="AppDomain.FirstChanceException"/>.
/// </remarks>
internal static class MemoryReserve
{
    /// <summary>What a stack trace may need for each unit of the stack budget.</summary>
    public const int TraceBytesPerUnit = 40;

    /// <summary>
    /// A block is in pieces, because .NET often fails to reuse a large object's space for small ones when the heap is
    /// full.
    /// </summary>
    private const int PieceBytes = 64 << 10;

    private const int TickMilliseconds = 20;

    /// <summary>More than .NET makes before it gives up on one allocation.</summary>
    private const int StalledCollections = 4;

    /// <summary>
    /// A program that was only slow would use up the block, so the last one waits until there is no doubt.
    /// </summary>
    private const int StalledCollectionsForEnding = 24;

    /// <summary>Allocation of less than this is no sign that the program is getting anywhere.</summary>
    private const int ProgressBytes = 64 << 10;

    private static bool isKept;
    private static byte[][]? forHandler;
    private static byte[][]? forEnding;
    private static int collectionsWhenTried;

    /// <summary>
    /// Whether a handler has been told that memory ran out, and the program isn't yet known to have recovered.
    /// </summary>
    public static bool IsSpent { get; private set; }

    private static bool IsHeapCrowded => GC.GetTotalMemory(false) > Limits.HeapBytes / 4 * 3;

    /// <summary>Returns when the program has ended.</summary>
    public static void KeepFor(Thread program)
    {
        isKept = true;
        Fill();
        (long allocated, int collections) = (0, 0);
        do
        {
            bool hasProgressed = GC.GetTotalAllocatedBytes() > allocated + ProgressBytes;
            int patience = forHandler is null ? StalledCollectionsForEnding : StalledCollections;
            bool isStalled = !hasProgressed && GC.CollectionCount(2) >= collections + patience;
            if (isStalled)
            {
                Release(all: forHandler is null);
            }

            if (hasProgressed || isStalled)
            {
                (allocated, collections) = (GC.GetTotalAllocatedBytes(), GC.CollectionCount(2));
            }
        }
        while (!program.Join(TickMilliseconds));
    }

    /// <summary>Makes room for the driver to free the frames.</summary>
    public static void Spend() => Release(all: IsSpent);

    /// <summary>
    /// Fails if memory has run out twice, and neither the program nor the driver has freed any in between.
    /// </summary>
    public static bool TrySpendOnHandler()
    {
        if (isKept && forEnding is null)
        {
            Fill();
        }

        Release(all: false);
        IsSpent = isKept;
        return !isKept || forEnding is not null;
    }

    public static void SpendAll()
    {
        IsSpent = false;
        Release(all: true);
    }

    /// <summary>Looks, once after each collection, for whether the program has freed enough.</summary>
    public static void FillIfRecovered()
    {
        int collections = GC.CollectionCount(0);
        if (Interlocked.Exchange(ref collectionsWhenTried, collections) != collections && !IsHeapCrowded)
        {
            Fill();
        }
    }

    /// <summary>Gets both blocks or neither.</summary>
    private static void Fill()
    {
        try
        {
            TakeBlock(ref forEnding);
            TakeBlock(ref forHandler);
            IsSpent = false;
        }
        catch (OutOfMemoryException)
        {
            Release(all: true);
        }
    }

    // In a method of its own, so that no dead variable keeps the block alive.
    [MethodImpl(MethodImplOptions.NoInlining)]
    private static void TakeBlock(ref byte[][]? block) =>
        block ??= Array.ConvertAll(
            new byte[Math.Max(Limits.ProgramBudget * TraceBytesPerUnit, 1 << 20) / PieceBytes],
            _ => GC.AllocateUninitializedArray<byte>(PieceBytes));

    private static void Release(bool all)
    {
        forHandler = null;
        if (all)
        {
            forEnding = null;
        }

        // Only this kind of collection makes the space available to objects of any size.
        if (isKept && IsHeapCrowded)
        {
            GC.Collect(GC.MaxGeneration, GCCollectionMode.Aggressive, blocking: true, compacting: true);
        }
    }
}
