using System;
using System.Runtime.CompilerServices;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>
/// The vectors that are not a plain <c>object[]</c>: a <see cref="PackedVector"/>, or one of the
/// <see cref="SharedArrays"/>.
/// </summary>
internal static class OtherVectors
{
    /// <summary>Whether there can be any. The JIT takes this for a constant, and drops the tests for them.</summary>
    public static readonly bool CanExist;

    // With a constructor of its own, the class waits to be initialised until the program has started.
#pragma warning disable CA1810
    static OtherVectors() => CanExist = !Reach.IsOnlyScheme || PackedVectors.AreAllowed;
#pragma warning restore CA1810

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static int Length(object vector) =>
        vector is PackedVector packed ? packed.Items.Length : SharedArrays.ArrayOf(vector).Length;

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static object Get(object vector, long index, Site site) => vector is PackedVector packed
        ? packed.Get(Bounds.Index(index, packed.Items.Length, site))
        : SharedArrays.Get(vector, index, site);

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static void Set(object vector, long index, object value, Site site)
    {
        if (vector is PackedVector packed)
        {
            packed.Set(Bounds.Index(index, packed.Items.Length, site), value);
        }
        else
        {
            SharedArrays.Set(vector, index, value, site);
        }
    }

    /// <summary>A plain vector of the items in a range.</summary>
    public static object[] Read(object vector, long start, long end, Site site)
    {
        object[] items = new object[Bounds.Count(start, end, Length(vector), site)];
        for (int i = 0; i < items.Length; i++)
        {
            Polling.Poll();
            items[i] = Get(vector, start + i, site);
        }

        return items;
    }

    /// <summary>A new vector of the items in a range, which is packed if they are.</summary>
    public static object[] Copy(object vector, long start, long end, Site site)
    {
        if (vector is not PackedVector packed)
        {
            return Read(vector, start, end, site);
        }

        var copy = new PackedVector(new long[Bounds.Count(start, end, packed.Items.Length, site)]);
        copy.CopyFrom(packed, (int)start, copy.Items.Length, 0);
        return Unsafe.As<object[]>(copy);
    }

    public static void Fill(object vector, object fill, long start, long end, Site site)
    {
        int count = Bounds.Count(start, end, Length(vector), site);
        if (vector is PackedVector packed)
        {
            packed.Fill((int)start, count, fill);
        }
        else
        {
            SharedArrays.Write(vector, start, Vectors.Make(count, fill, site), site);
        }
    }

    /// <param name="source">Any vector.</param>
    public static void CopyInto(object target, long at, object[] source, long start, long end, Site site)
    {
        if (target is not PackedVector packed)
        {
            if (!Is.SharedArray(source) || !SharedArrays.TryCopy(source, start, end, target, at, site))
            {
                SharedArrays.Write(target, at, Vectors.Slice(source, start, end, site), site);
            }

            return;
        }

        int count = Bounds.Count(start, end, (int)Vectors.Length(source), site);
        int first = Bounds.Room(at, count, packed.Items.Length, site);
        if (Is.Packed(source))
        {
            packed.CopyFrom(Unsafe.As<PackedVector>(source), (int)start, count, first);
            return;
        }

        ReadOnlySpan<object> items = Vectors.Slice(source, start, end, site);
        for (int i = 0; i < count; i++)
        {
            packed.Set(first + i, items[i]);
        }
    }
}
