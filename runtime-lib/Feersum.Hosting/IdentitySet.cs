using System.Runtime.CompilerServices;

namespace Feersum.Hosting;

/// <summary>
/// A set of objects that takes a third of what a <c>HashSet</c> would, and never needs much of that twice at once. It
/// is for counting the objects of an engine that may already be using too much memory.
/// </summary>
internal sealed class IdentitySet
{
    private const int PartBits = 6;
    private const int FirstLength = 8;

    private readonly Slot[]?[] parts = new Slot[1 << PartBits][];
    private readonly int[] counts = new int[1 << PartBits];

    /// <summary>Returns whether it is new.</summary>
    public bool Add(object item)
    {
        int part = RuntimeHelpers.GetHashCode(item) & ((1 << PartBits) - 1);
        Slot[] slots = parts[part] ??= new Slot[FirstLength];
        if (!TryInsert(slots, item))
        {
            return false;
        }

        if (++counts[part] > slots.Length / 4 * 3)
        {
            Slot[] larger = parts[part] = new Slot[2 * slots.Length];
            foreach (Slot slot in slots)
            {
                _ = slot.Item is not null && TryInsert(larger, slot.Item);
            }
        }

        return true;
    }

    private static bool TryInsert(Slot[] slots, object item)
    {
        int index = (int)(((uint)RuntimeHelpers.GetHashCode(item) * 0x9E3779B9u * (ulong)slots.Length) >> 32);
        for (; slots[index].Item is { } other; index = (index + 1) & (slots.Length - 1))
        {
            if (other == item)
            {
                return false;
            }
        }

        slots[index].Item = item;
        return true;
    }

    /// <summary>A store in an array of structs needs no test of its type.</summary>
    private struct Slot
    {
        public object? Item;
    }
}
