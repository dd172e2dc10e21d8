using System;
using System.Numerics;

namespace Feersum.CompilerServices;

/// <summary>Integers of any number of bytes in a bytevector, one at a time or as a list.</summary>
public static class BytevectorIntegers
{
    [Primitive("bytevector-uint-ref", Effect.Reads, BuildTime.Runs, traits: Trait.ChecksIndex)]
    public static object RefUnsigned(byte[] bytes, long index, Symbol order, long size, Site site) =>
        new Layout(order, size, isSigned: false, site).Read(bytes, index);

    [Primitive("bytevector-sint-ref", Effect.Reads, BuildTime.Runs, traits: Trait.ChecksIndex)]
    public static object RefSigned(byte[] bytes, long index, Symbol order, long size, Site site) =>
        new Layout(order, size, isSigned: true, site).Read(bytes, index);

    [Primitive("bytevector-uint-set!", Effect.Writes, BuildTime.ChangesBytevector, traits: Trait.ChecksIndex)]
    public static void SetUnsigned(
        byte[] bytes, long index, [Number] object value, Symbol order, long size, Site site) =>
        new Layout(order, size, isSigned: false, site).Write(bytes, index, value);

    [Primitive("bytevector-sint-set!", Effect.Writes, BuildTime.ChangesBytevector, traits: Trait.ChecksIndex)]
    public static void SetSigned(byte[] bytes, long index, [Number] object value, Symbol order, long size, Site site) =>
        new Layout(order, size, isSigned: true, site).Write(bytes, index, value);

    [Primitive("bytevector->uint-list", Effect.Allocates, BuildTime.Runs)]
    public static object ToUnsignedList(byte[] bytes, Symbol order, long size, Site site) =>
        new Layout(order, size, isSigned: false, site).ReadAll(bytes);

    [Primitive("bytevector->sint-list", Effect.Allocates, BuildTime.Runs)]
    public static object ToSignedList(byte[] bytes, Symbol order, long size, Site site) =>
        new Layout(order, size, isSigned: true, site).ReadAll(bytes);

    [Primitive("uint-list->bytevector", Effect.Allocates, BuildTime.Runs)]
    public static byte[] FromUnsignedList([List] object list, Symbol order, long size, Site site) =>
        new Layout(order, size, isSigned: false, site).WriteAll(list);

    [Primitive("sint-list->bytevector", Effect.Allocates, BuildTime.Runs)]
    public static byte[] FromSignedList([List] object list, Symbol order, long size, Site site) =>
        new Layout(order, size, isSigned: true, site).WriteAll(list);

    /// <summary>How an integer is laid out in bytes. One that surely fits a fixnum is never widened.</summary>
    private readonly struct Layout(Symbol order, long givenSize, bool isSigned, Site site)
    {
        private readonly bool isBig = Endianness.IsBig(order, site);

        private readonly int size = givenSize is > 0 and <= int.MaxValue
            ? (int)givenSize
            : throw site.WrongType("a size from 1 to 2147483647", givenSize);

        private readonly Site site = site;

        public object Read(byte[] bytes, long index)
        {
            ReadOnlySpan<byte> place = Place(bytes, index);
            if (size >= sizeof(long))
            {
                return ReadWide(place);
            }

            long value = 0;
            for (int rank = size - 1; rank >= 0; rank--)
            {
                value = (value << 8) | place[IndexOf(rank)];
            }

            int spare = 8 * (sizeof(long) - size);
            return Box.Fixnum(isSigned ? (value << spare) >> spare : value);
        }

        public void Write(byte[] bytes, long index, object value)
        {
            Span<byte> place = Place(bytes, index);
            bool fits = Bitwise.Length(value, site) + (isSigned ? 1 : 0) <= 8L * size;
            if (!fits || (!isSigned && Comparison.IsNegative(value, site)))
            {
                throw site.WrongType($"{(isSigned ? "a signed" : "an unsigned")} integer of {8L * size} bits", value);
            }

            if (value is not long fixnum)
            {
                WriteWide(place, value);
                return;
            }

            for (int rank = 0; rank < size; rank++, fixnum >>= 8)
            {
                place[IndexOf(rank)] = (byte)fixnum;
            }
        }

        public object ReadAll(byte[] bytes)
        {
            if (bytes.Length % size != 0)
            {
                throw site.WrongType($"a size that divides the length {bytes.Length}", (long)size);
            }

            object list = Box.Null;
            for (int index = bytes.Length - size; index >= 0; index -= size)
            {
                list = new Pair(Read(bytes, index), list);
            }

            return list;
        }

        public byte[] WriteAll(object list)
        {
            object[] values = Lists.ToArray(list, site);
            byte[] bytes = Bytevectors.Make((long)values.Length * size, site);
            for (int index = 0; index < values.Length; index++)
            {
                Write(bytes, (long)index * size, values[index]);
            }

            return bytes;
        }

        private Span<byte> Place(byte[] bytes, long index) =>
            bytes.AsSpan(Bounds.Room(index, size, bytes.Length, site), size);

        /// <summary>Where a byte is, if rank 0 is the least significant.</summary>
        private int IndexOf(int rank) => isBig ? size - 1 - rank : rank;

        private object ReadWide(ReadOnlySpan<byte> place)
        {
            Integers.CheckSize(8.0 * size, site);
            return Integers.Narrow(new BigInteger(Bytevectors.Unchanging(place), !isSigned, isBig));
        }

        private void WriteWide(Span<byte> place, object bignum)
        {
            BigInteger value = Integers.Widen(bignum);
            place.Fill(value.Sign < 0 ? byte.MaxValue : byte.MinValue);
            value.TryWriteBytes(isBig ? place[^value.GetByteCount(!isSigned)..] : place, out _, !isSigned, isBig);
        }
    }
}
