using System;
using System.Runtime.CompilerServices;

namespace Feersum.CompilerServices;

/// <summary>
/// A word is 64 bits that hold a flonum or a fixnum, so that storing one allocates nothing. The technique is known
/// as NaN-boxing: a flonum is its own bits, and a fixnum takes one of the patterns that would be a NaN.
/// </summary>
/// <remarks>
/// Whatever has a word also has room for an object. That is the value if the word is <see cref="Boxed"/>, as it is
/// for a NaN, for a fixnum of over 51 bits and for anything that is not a number.
/// </remarks>
public static class Words
{
    internal const long Boxed = -1;

    /// <summary>A word holds the fixnums that are nearer to zero than this. The compiler relies on it.</summary>
    private const long Limit = (1L << 50) - 1;

    /// <summary>The word for zero, which is the middle of the negative NaNs.</summary>
    private const long Zero = -(1L << 50);

    /// <summary>Whether a word can hold it. A word that holds no fixnum gives one that doesn't fit.</summary>
    [Primitive("%fits-word?", Effect.Pure)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool Fits(long fixnum) => (ulong)(fixnum + (Limit - 1)) < (2 * Limit) - 1;

    /// <summary>Whether a word can hold it. A word that holds no flonum gives one that doesn't fit.</summary>
    [Primitive("%fits-word-as-flonum?", Effect.Pure)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool Fits(double flonum) => !double.IsNaN(flonum);

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal static long ToFixnum(long word) => word - Zero;

    /// <summary>For a fixnum that fits.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal static long Of(long fixnum) => fixnum + Zero;

    /// <summary>For a flonum that fits.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal static long Of(double flonum) => BitConverter.DoubleToInt64Bits(flonum);

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal static long OfAny(object value) =>
        Is.PlainFixnum(value) && Fits(Unbox.Fixnum(value)) ? Of(Unbox.Fixnum(value))
        : Is.PlainFlonum(value) && Fits(Unbox.Flonum(value)) ? Of(Unbox.Flonum(value))
        : Boxed;

    /// <summary>For a word that is not <see cref="Boxed"/>.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal static object ToObject(long word) =>
        Fits(ToFixnum(word)) ? Box.Fixnum(ToFixnum(word)) : BitConverter.Int64BitsToDouble(word);
}
