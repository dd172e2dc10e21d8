using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Runtime.Intrinsics.X86;

namespace Feersum.CompilerServices;

/// <summary>The procedures for vectors.</summary>
/// <remarks>
/// Compiled code passes any vector as an <c>object[]</c>, even one of the <see cref="OtherVectors"/>, which
/// has another layout. So nothing may use such a parameter as an array until <see cref="IsPlain"/> allows it.
/// </remarks>
public static class Vectors
{
    /// <summary>A vector of up to this many items is filled sooner than a span of it could be made.</summary>
    private const int ShortLength = 16;

    [Primitive("vector?", Effect.Pure, BuildTime.Runs, trueOf: Types.Vector)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool IsVector(object value) => Is.AnyVector(value);

    [Primitive("vector", Effect.Allocates, BuildTime.Runs, Arguments.Rest, traits: Trait.AlwaysFresh)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static object[] Vector(object[] items) => items;

    [Primitive("make-vector", Effect.Allocates, BuildTime.Runs, traits: Trait.AlwaysFresh)]
    public static object[] Make(long length, Site site) => Make(length, Box.Unspecified, site);

    [Primitive("make-vector", Effect.Allocates, BuildTime.Runs, traits: Trait.AlwaysFresh)]
    public static object[] Make(long length, object fill, Site site)
    {
        object[] vector = new object[Bounds.Size(length, IntPtr.Size, site)];
        if (length > ShortLength)
        {
            Polling.Fill(vector, fill);
            return vector;
        }

        for (int i = 0; i < vector.Length; i++)
        {
            Element(vector, i) = fill;
        }

        return vector;
    }

    [Primitive("vector-length", Effect.Pure, BuildTime.Runs, largest: int.MaxValue)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static long Length(object[] vector) => IsPlain(vector) ? vector.Length : OtherVectors.Length(vector);

    [Primitive("vector-ref", Effect.Reads, BuildTime.Runs, traits: Trait.ChecksIndex)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static object Ref(object[] vector, long index, Site site) =>
        IsPlain(vector) ? Element(vector, index, site) : OtherVectors.Get(vector, index, site);

    /// <summary>
    /// For a .NET member that may change the item, which in a shared array is a <see cref="Variable"/>.
    /// </summary>
    [Primitive("%vector-ref", Effect.Reads, BuildTime.Runs)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static object Locate(object[] vector, long index, Site site) => IsPlain(vector)
        ? Element(vector, index, site)
        : Variable.Of(SharedArrays.ArrayOf(vector), Bounds.Index(index, OtherVectors.Length(vector), site));

    [Primitive("vector-set!", Effect.Writes, BuildTime.ChangesVector, traits: Trait.ChecksIndex)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static void Set(object[] vector, long index, object value, Site site)
    {
        if (IsPlain(vector))
        {
            Element(vector, index, site) = value;
        }
        else
        {
            OtherVectors.Set(vector, index, value, site);
        }
    }

    /// <summary><c>vector-ref</c>, for an index that the compiler has proved valid.</summary>
    [Primitive("%vector-item", Effect.Reads, BuildTime.Runs)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static object Item(object[] vector, long index) =>
        IsPlain(vector) ? Element(vector, index) : OtherVectors.Get(vector, index, Site.None);

    [Primitive("%set-vector-item!", Effect.Writes, BuildTime.ChangesVector)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static void SetItem(object[] vector, long index, object value, Site site)
    {
        if (IsPlain(vector))
        {
            Element(vector, index) = value;
        }
        else
        {
            OtherVectors.Set(vector, index, value, site);
        }
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static void SetItem(object[] vector, long index, object value) => SetItem(vector, index, value, Site.None);

    /// <summary>
    /// An element, for a walk that will look inside the later ones too. They may lie anywhere in the
    /// heap, so it starts fetching one. A prefetch never faults, even if the collector moves the object.
    /// </summary>
    [Primitive("%vector-ref-in-order", Effect.Reads, BuildTime.Runs)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static unsafe object RefInOrder(object[] vector, long index)
    {
        const int Lead = 8;
        if (!IsPlain(vector))
        {
            return OtherVectors.Get(vector, index, Site.None);
        }

        if (Sse.IsSupported && (ulong)(index + Lead) < (ulong)vector.Length)
        {
            object later = vector[index + Lead];
            Sse.Prefetch0((void*)Unsafe.As<object, nint>(ref later));
        }

        return vector[index];
    }

    [Primitive("list->vector", Effect.Allocates, BuildTime.Runs)]
    public static object[] FromList([List] object list, Site site) => Lists.ToArray(list, site);

    [Primitive("vector->list", Effect.Allocates, BuildTime.Runs)]
    public static object ToList(object[] vector) => Lists.FromArray(ItemsOf(vector));

    [Primitive("vector->list", Effect.Allocates, BuildTime.Runs)]
    public static object ToList(object[] vector, long start, Site site) => ToList(vector, start, Length(vector), site);

    [Primitive("vector->list", Effect.Allocates, BuildTime.Runs)]
    public static object ToList(object[] vector, long start, long end, Site site) =>
        Lists.FromArray(Slice(vector, start, end, site));

    [Primitive("vector-copy", Effect.Allocates, BuildTime.Runs)]
    public static object[] Copy(object[] vector) => Copy(vector, 0, Length(vector), Site.None);

    [Primitive("vector-copy", Effect.Allocates, BuildTime.Runs)]
    public static object[] Copy(object[] vector, long start, Site site) => Copy(vector, start, Length(vector), site);

    [Primitive("vector-copy", Effect.Allocates, BuildTime.Runs)]
    public static object[] Copy(object[] vector, long start, long end, Site site) =>
        IsPlain(vector)
            ? Bounds.Slice(vector, start, end, site).ToArray()
            : OtherVectors.Copy(vector, start, end, site);

    [Primitive("vector-copy!", Effect.Writes, BuildTime.ChangesVector)]
    public static void CopyInto(object[] target, long at, object[] source, Site site) =>
        CopyInto(target, at, source, 0, site);

    [Primitive("vector-copy!", Effect.Writes, BuildTime.ChangesVector)]
    public static void CopyInto(object[] target, long at, object[] source, long start, Site site) =>
        CopyInto(target, at, source, start, Length(source), site);

    [Primitive("vector-copy!", Effect.Writes, BuildTime.ChangesVector)]
    public static void CopyInto(object[] target, long at, object[] source, long start, long end, Site site)
    {
        if (IsPlain(target))
        {
            Bounds.Copy(Slice(source, start, end, site), target, at, site);
        }
        else
        {
            OtherVectors.CopyInto(target, at, source, start, end, site);
        }
    }

    [Primitive("vector-append", Effect.Allocates, BuildTime.Runs, Arguments.Rest)]
    public static object[] Append(object[] vectors, Site site)
    {
        long length = 0;
        for (int i = 0; i < vectors.Length; i++)
        {
            object[] items = ItemsOf(Expect.Vector(vectors[i], site));
            (vectors[i], length) = (items, length + items.Length);
        }

        return Concatenate(vectors, new object[Bounds.Size(length, IntPtr.Size, site)]);
    }

    [Primitive("vector-fill!", Effect.Writes, BuildTime.ChangesVector)]
    public static void Fill(object[] vector, object fill, Site site) => Fill(vector, fill, 0, site);

    public static void Fill(object[] vector, object fill) => Fill(vector, fill, Site.None);

    [Primitive("vector-fill!", Effect.Writes, BuildTime.ChangesVector)]
    public static void Fill(object[] vector, object fill, long start, Site site) =>
        Fill(vector, fill, start, Length(vector), site);

    [Primitive("vector-fill!", Effect.Writes, BuildTime.ChangesVector)]
    public static void Fill(object[] vector, object fill, long start, long end, Site site)
    {
        if (IsPlain(vector))
        {
            Bounds.Slice(vector, start, end, site).Fill(fill);
        }
        else
        {
            OtherVectors.Fill(vector, fill, start, end, site);
        }
    }

    /// <summary>Any vector's items, for reading: the vector itself if it is plain, and otherwise a copy.</summary>
    internal static object[] ItemsOf(object vector) =>
        IsPlain(vector)
            ? Unsafe.As<object[]>(vector)
            : OtherVectors.Read(vector, 0, OtherVectors.Length(vector), Site.None);

    /// <summary>The same, for a range.</summary>
    internal static ReadOnlySpan<object> Slice(object[] vector, long start, long end, Site site) =>
        IsPlain(vector) ? Bounds.Slice(vector, start, end, site) : OtherVectors.Read(vector, start, end, site);

    internal static T[] Concatenate<T>(object[] arrays, T[] result)
    {
        int at = 0;
        foreach (T[] array in arrays)
        {
            Polling.Poll();
            array.CopyTo(result, at);
            at += array.Length;
        }

        return result;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static bool IsPlain(object vector) => !OtherVectors.CanExist || vector.GetType() == typeof(object[]);

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static ref object Element(object[] vector, long index, Site site)
    {
        if ((ulong)index >= (uint)vector.Length)
        {
            Bounds.FailIndex(index, vector.Length, site);
        }

        return ref Unsafe.Add(ref MemoryMarshal.GetArrayDataReference(vector), (nint)index);
    }

    // A plain vector is exactly an object[], so a store needs no check of the array's element type.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static ref object Element(object[] vector, long index) =>
        ref Unsafe.Add(ref MemoryMarshal.GetArrayDataReference(vector), (nint)index);
}
