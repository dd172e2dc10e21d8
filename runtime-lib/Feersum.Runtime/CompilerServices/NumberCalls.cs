using System;
using System.Runtime.CompilerServices;

namespace Feersum.CompilerServices;

/// <summary>
/// The convention of <see cref="Procedure.CallWithNumbers0"/> and its kin. Each argument, and the result, is an
/// object and a <c>long</c>. If the object is the mark <see cref="Fixnum"/> or <see cref="Flonum"/>, the <c>long</c>
/// holds the number's bits. Any other object is the value itself, which may be a boxed number.
/// </summary>
/// <remarks>
/// The result's object is null if the stack is unwinding. That can happen, as when a fixnum overflows, even if
/// <see cref="Procedure.NeedsDriver"/> is false.
/// </remarks>
public static class NumberCalls
{
    public static readonly object Fixnum = new();

    public static readonly object Flonum = new();

    /// <summary>The number that goes with a mark which a method has just returned.</summary>
    [ThreadStatic]
    private static long markedBits;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool IsFixnum(object part) => part == Fixnum;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool IsFlonum(object part) => part == Flonum;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static double FlonumOf(long bits) => BitConverter.Int64BitsToDouble(bits);

    /// <summary>The Scheme value, in a box if it is a number.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static object Join(object part, long bits) =>
        IsFixnum(part) ? Box.Fixnum(bits) : IsFlonum(part) ? FlonumOf(bits) : part;

    /// <summary>What a method that returns objects gives <see cref="GiveObject"/> in place of a box.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static object MarkFixnum(long result)
    {
        markedBits = result;
        return Fixnum;
    }

    /// <inheritdoc cref="MarkFixnum"/>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static object MarkFlonum(double result)
    {
        markedBits = BitConverter.DoubleToInt64Bits(result);
        return Flonum;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static long GiveObject(object? result, out object? part)
    {
        part = result;
        return result == Fixnum || result == Flonum ? markedBits : 0;
    }

    /// <summary>For the result of a method that signals unwinding with the least <c>long</c>.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static long GiveFixnum(long result, out object? part)
    {
        part = result == long.MinValue && Unwinding.IsActive() ? null : Fixnum;
        return result;
    }

    /// <summary>For the result of a method that signals unwinding with a NaN.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static long GiveFlonum(double result, out object? part)
    {
        part = double.IsNaN(result) && Unwinding.IsActive() ? null : Flonum;
        return BitConverter.DoubleToInt64Bits(result);
    }

    /// <summary>
    /// The object that a flonum entry takes for the argument, beside <see cref="FlonumOf"/> its bits.
    /// </summary>
    internal static object? ForFlonumEntry(object part, long bits) =>
        IsFlonum(part) ? null : IsFixnum(part) ? Box.Fixnum(bits) : part;

    internal static long NoFormula(out object? part)
    {
        part = null;
        return 0;
    }

    /// <summary>Passes on the result of a flonum entry, whose slot was <paramref name="part"/>.</summary>
    internal static long FromFlonumEntry(double result, ref object? part)
    {
        part = part == FlonumCalls.Unboxed ? Flonum : part;
        return BitConverter.DoubleToInt64Bits(result);
    }
}
