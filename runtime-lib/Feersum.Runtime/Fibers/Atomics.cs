using System.Runtime.CompilerServices;
using System.Threading;

namespace Feersum.CompilerServices;

/// <summary>
/// The operations of SRFI 230, on the car of a pair that nothing else uses. All are sequentially consistent.
/// </summary>
public static class Atomics
{
    private const string Feature = "atomic operations";

    /// <summary>Every store is a full fence, so a load needs only to acquire.</summary>
    [Primitive("%atomic-ref", Effect.World, BuildTime.Runs, feature: Feature)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static object Read(Pair place) => Volatile.Read(ref place.Car);

    [Primitive("%atomic-swap!", Effect.World, BuildTime.ChangesPair, feature: Feature)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static object Swap(Pair place, object value) => Interlocked.Exchange(ref place.Car, value);

    /// <summary>
    /// Gives what it found. A number is <c>eq?</c> to its copy in another box, and so this may try again.
    /// </summary>
    [Primitive("%atomic-compare-and-swap!", Effect.World, BuildTime.ChangesPair, feature: Feature)]
    public static object CompareAndSwap(Pair place, object expected, object value)
    {
        object found;
        do
        {
            found = Read(place);
        }
        while (Equivalence.Eq(found, expected) && Interlocked.CompareExchange(ref place.Car, value, found) != found);

        return found;
    }

    [Primitive("%fence", Effect.World, BuildTime.Runs, feature: Feature)]
    public static void Fence() => Interlocked.MemoryBarrier();
}
