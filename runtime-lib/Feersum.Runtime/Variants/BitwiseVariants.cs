using System;
using System.Numerics;
using System.Runtime.CompilerServices;

namespace Feersum.CompilerServices;

/// <summary>The bitwise primitives for fixnums, unboxed.</summary>
public static class BitwiseVariants
{
    private const int SignBit = 63;

    [Variant("bitwise-not")]
    public static long Not(long value) => ~value;

    [Variant("bitwise-and")]
    public static long And(long left, long right) => left & right;

    [Variant("bitwise-ior")]
    public static long Or(long left, long right) => left | right;

    [Variant("bitwise-xor")]
    public static long Xor(long left, long right) => left ^ right;

    [Variant("arithmetic-shift", nameof(ShiftFits))]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static long Shift(long value, long count) =>
        count >= 0 ? value << (int)count : value >> (int)-Math.Max(count, -SignBit);

    [Variant("bit-count")]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static long Count(long value) => BitOperations.PopCount(WithoutSign(value));

    [Variant("integer-length")]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static long Length(long value) => SignBit + 1 - BitOperations.LeadingZeroCount(WithoutSign(value));

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool ShiftFits(long value, long count) =>
        count <= 0 || (count <= SignBit && (value << (int)count) >> (int)count == value);

    private static ulong WithoutSign(long value) => (ulong)(value ^ (value >> SignBit));
}
