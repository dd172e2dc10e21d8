using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Feersum.CompilerServices;

/// <summary>The procedures for bytevectors.</summary>
public static class Bytevectors
{
    [Primitive("bytevector?", Effect.Pure, BuildTime.Runs, trueOf: Types.Bytevector)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool IsBytevector(object value) => Is.Bytevector(value);

    [Primitive("bytevector", Effect.Allocates, BuildTime.Runs, Arguments.Rest)]
    public static byte[] Bytevector(object[] items, Site site)
    {
        byte[] bytes = new byte[items.Length];
        for (int index = 0; index < bytes.Length; index++)
        {
            bytes[index] = ExpectByte(Expect.Fixnum(items[index], site), site);
        }

        return bytes;
    }

    [Primitive("make-bytevector", Effect.Allocates, BuildTime.Runs, traits: Trait.AlwaysFresh)]
    public static byte[] Make(long length, Site site) => new byte[Bounds.Size(length, sizeof(byte), site)];

    [Primitive("make-bytevector", Effect.Allocates, BuildTime.Runs, traits: Trait.AlwaysFresh)]
    public static byte[] Make(long length, long fill, Site site)
    {
        byte[] bytes = Make(length, site);
        Fill(bytes, fill, site);
        return bytes;
    }

    [Primitive("bytevector-fill!", Effect.Writes, BuildTime.ChangesBytevector)]
    public static void Fill(byte[] bytes, long fill, Site site) => Polling.Fill(
        bytes,
        fill is >= sbyte.MinValue and <= byte.MaxValue
            ? (byte)fill
            : throw site.WrongType("a byte from -128 to 255", fill));

    [Primitive("u8-list->bytevector", Effect.Allocates, BuildTime.Runs)]
    public static byte[] FromList([List] object list, Site site) => Bytevector(Lists.ToArray(list, site), site);

    [Primitive("bytevector->u8-list", Effect.Allocates, BuildTime.Runs)]
    public static object ToList(byte[] bytes)
    {
        object list = Box.Null;
        for (int index = bytes.Length - 1; index >= 0; index--)
        {
            list = new Pair(Box.Fixnum(bytes[index]), list);
        }

        return list;
    }

    [Primitive("bytevector=?", Effect.Reads, BuildTime.Runs)]
    public static bool Equal(byte[] left, byte[] right) => left.AsSpan().SequenceEqual(right);

    [Primitive("bytevector-length", Effect.Pure, BuildTime.Runs, largest: int.MaxValue)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static long Length(byte[] bytes) => bytes.Length;

    [Primitive("bytevector-u8-ref", Effect.Reads, BuildTime.Runs, traits: Trait.ChecksIndex, largest: byte.MaxValue)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static long Ref(byte[] bytes, long index, Site site) => Element(bytes, index, site);

    [Primitive("bytevector-u8-set!", Effect.Writes, BuildTime.ChangesBytevector, traits: Trait.ChecksIndex)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static void Set(byte[] bytes, long index, long value, Site site) =>
        Element(bytes, index, site) = ExpectByte(value, site);

    [Primitive("bytevector-copy", Effect.Allocates, BuildTime.Runs)]
    public static byte[] Copy(byte[] bytes) => bytes.AsSpan().ToArray();

    [Primitive("bytevector-copy", Effect.Allocates, BuildTime.Runs)]
    public static byte[] Copy(byte[] bytes, long start, Site site) => Copy(bytes, start, bytes.Length, site);

    [Primitive("bytevector-copy", Effect.Allocates, BuildTime.Runs)]
    public static byte[] Copy(byte[] bytes, long start, long end, Site site) =>
        Bounds.Slice(bytes, start, end, site).ToArray();

    [Primitive("bytevector-copy!", Effect.Writes, BuildTime.ChangesBytevector)]
    public static void CopyInto(byte[] target, long at, byte[] source, Site site) =>
        CopyInto(target, at, source, 0, site);

    [Primitive("bytevector-copy!", Effect.Writes, BuildTime.ChangesBytevector)]
    public static void CopyInto(byte[] target, long at, byte[] source, long start, Site site) =>
        CopyInto(target, at, source, start, source.Length, site);

    [Primitive("bytevector-copy!", Effect.Writes, BuildTime.ChangesBytevector)]
    public static void CopyInto(byte[] target, long at, byte[] source, long start, long end, Site site) =>
        Bounds.Copy(Bounds.Slice(source, start, end, site), target, at, site);

    /// <summary>
    /// R6RS's <c>bytevector-copy!</c>. It never runs during a build, where only a first argument may be changed.
    /// </summary>
    [Primitive("%bytevector-copy!", Effect.Writes, feature: "R6RS's bytevector-copy!")]
    public static void CopyFrom(byte[] source, long start, byte[] target, long at, long count, Site site) =>
        Bounds.Copy(source.AsSpan(Bounds.Room(start, count, source.Length, site), (int)count), target, at, site);

    [Primitive("bytevector-append", Effect.Allocates, BuildTime.Runs, Arguments.Rest)]
    public static byte[] Append(object[] bytevectors, Site site)
    {
        long length = 0;
        foreach (object bytes in bytevectors)
        {
            length += Expect.Bytevector(bytes, site).Length;
        }

        return Vectors.Concatenate(bytevectors, Make(length, site));
    }

    /// <summary>
    /// Bytes that no other thread can change, for the class library, which measures them and then reads them again.
    /// </summary>
    internal static ReadOnlySpan<byte> Unchanging(ReadOnlySpan<byte> bytes) =>
        Reach.IsOnlyScheme ? bytes : bytes.ToArray();

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal static byte ExpectByte(long value, Site site)
    {
        if ((ulong)value > byte.MaxValue)
        {
            FailByte(value, site);
        }

        return (byte)value;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static ref byte Element(byte[] bytes, long index, Site site)
    {
        Bounds.Index(index, bytes.Length, site);
        return ref Unsafe.Add(ref MemoryMarshal.GetArrayDataReference(bytes), (nint)index);
    }

    private static void FailByte(long value, Site site) => throw site.WrongType("a byte from 0 to 255", value);
}
