using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Feersum;

/// <summary>The limbs that one operation works in: on the stack if they are few, and otherwise off the heap.</summary>
internal readonly unsafe ref struct Workspace
{
    /// <summary>How many limbs the operation sets aside on the stack.</summary>
    private const int OnStack = 256;

    public readonly ulong* Start;

    private readonly bool isAllocated;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public Workspace(Room* room, int length)
    {
        isAllocated = length > OnStack;
        Start = isAllocated ? Allocate(length) : (ulong*)room;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public void Dispose()
    {
        if (isAllocated)
        {
            Free(Start);
        }
    }

    // Inlining a native call would make every operation set up a frame for it.
    [MethodImpl(MethodImplOptions.NoInlining)]
    private static ulong* Allocate(int length) => (ulong*)NativeMemory.Alloc((nuint)length, sizeof(ulong));

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static void Free(ulong* limbs) => NativeMemory.Free(limbs);

    [StructLayout(LayoutKind.Sequential, Size = OnStack * sizeof(ulong))]
    public struct Room
    {
        private readonly ulong first;
    }
}
