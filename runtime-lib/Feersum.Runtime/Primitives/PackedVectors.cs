using System;
using System.Runtime.CompilerServices;

namespace Feersum.CompilerServices;

/// <summary>
/// What the optimizer puts in place of the procedures of <see cref="Vectors"/>, where it expects a
/// <see cref="PackedVector"/>. Each works on a plain vector too, and fails as the procedure that it stands for
/// does. A program that uses them has no shared arrays.
/// </summary>
public static class PackedVectors
{
    /// <summary>Whether the program may make packed vectors.</summary>
    internal static bool AreAllowed { get; private set; }

    /// <summary>Such a program calls this before it starts.</summary>
    public static void Allow()
    {
        AreAllowed = true;
        if (!OtherVectors.CanExist)
        {
            throw new InvalidOperationException("Code that expects only plain vectors has already run.");
        }
    }

    [Primitive("%make-packed", Effect.Allocates, traits: Trait.AlwaysFresh, standsFor: "make-vector")]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static object[] MakePacked(long length, Site site) => Filled(length, Words.Boxed, site);

    [Primitive("%make-packed", Effect.Allocates, traits: Trait.AlwaysFresh, standsFor: "make-vector")]
    public static object[] MakePacked(long length, object fill, Site site) =>
        Words.OfAny(fill) is var word and not Words.Boxed
            ? Filled(length, word, site)
            : Vectors.Make(length, fill, site);

    /// <summary>A packed vector whose every item the caller is about to set.</summary>
    [Primitive("%make-unfilled-packed", Effect.Allocates, traits: Trait.AlwaysFresh)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static object[] MakeUnfilled(long length) => Unsafe.As<object[]>(new PackedVector(new long[length]));

    [Primitive("%packed-length", Effect.Pure, largest: int.MaxValue, standsFor: "vector-length")]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static long PackedLength(object[] vector) =>
        Is.Packed(vector) ? Unsafe.As<PackedVector>(vector).Items.Length : vector.Length;

    [Primitive("%packed-ref", Effect.Reads, traits: Trait.ChecksIndex, standsFor: "vector-ref")]
    [Primitive("%packed-integer-ref", Effect.Reads, traits: Trait.ChecksIndex, standsFor: "vector-ref")]
    [Primitive("%packed-flonum-ref", Effect.Reads, traits: Trait.ChecksIndex, standsFor: "vector-ref")]
    [MethodImpl(MethodImplOptions.NoInlining)]
    public static object PackedRef(object[] vector, long index, Site site) => Vectors.Ref(vector, index, site);

    /// <summary>The item if there is one and it is a fixnum, and otherwise a fixnum that fits no word.</summary>
    [Primitive("%packed-fixnum", Effect.Reads, standsFor: "vector-ref")]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static long PeekFixnum(object[] vector, long index)
    {
        if (vector.GetType() == typeof(PackedVector))
        {
            long[] words = Unsafe.As<PackedVector>(vector).Items;
            return (ulong)index < (ulong)words.Length ? Words.ToFixnum(words[index]) : long.MinValue;
        }

        return (ulong)index < (ulong)vector.Length && vector[index].GetType() == typeof(long)
            ? Unsafe.As<BoxedFixnum>(vector[index]).Value
            : long.MinValue;
    }

    /// <summary>The item if there is one and it is a flonum, and otherwise a NaN.</summary>
    [Primitive("%packed-flonum", Effect.Reads, standsFor: "vector-ref")]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static double PeekFlonum(object[] vector, long index)
    {
        if (vector.GetType() == typeof(PackedVector))
        {
            long[] words = Unsafe.As<PackedVector>(vector).Items;
            return (ulong)index < (ulong)words.Length ? BitConverter.Int64BitsToDouble(words[index]) : double.NaN;
        }

        return (ulong)index < (ulong)vector.Length && vector[index].GetType() == typeof(double)
            ? Unsafe.As<BoxedFlonum>(vector[index]).Value
            : double.NaN;
    }

    [Primitive("%packed-set!", Effect.Writes, traits: Trait.ChecksIndex, standsFor: "vector-set!")]
    [MethodImpl(MethodImplOptions.NoInlining)]
    public static void PackedSet(object[] vector, long index, object value, Site site) =>
        Vectors.Set(vector, index, value, site);

    [Variant("%packed-set!")]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static void SetFixnum(object[] vector, long index, long value, Site site)
    {
        if (Is.Packed(vector) && Words.Fits(value))
        {
            SetWord(vector, index, Words.Of(value), site);
        }
        else
        {
            SetBoxed(vector, index, value, site);
        }
    }

    [Variant("%packed-set!")]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static void SetFlonum(object[] vector, long index, double value, Site site)
    {
        if (Is.Packed(vector) && Words.Fits(value))
        {
            SetWord(vector, index, Words.Of(value), site);
        }
        else
        {
            SetBoxed(vector, index, value, site);
        }
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static void SetBoxed(object[] vector, long index, long value, Site site) =>
        Vectors.Set(vector, index, Box.Fixnum(value), site);

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static void SetBoxed(object[] vector, long index, double value, Site site) =>
        Vectors.Set(vector, index, value, site);

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static void SetWord(object vector, long index, long word, Site site)
    {
        PackedVector packed = Unsafe.As<PackedVector>(vector);
        packed.SetWord(Bounds.Index(index, packed.Items.Length, site), word);
    }

    private static object[] Filled(long length, long word, Site site)
    {
        long[] words = GC.AllocateUninitializedArray<long>(Bounds.Size(length, sizeof(long), site));
        Polling.Fill(words, word);
        return Unsafe.As<object[]>(new PackedVector(words));
    }
}
