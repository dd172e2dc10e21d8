using System.Runtime.CompilerServices;
using System.Text;

namespace Feersum.CompilerServices;

/// <summary>Reads values whose type is already known. Nothing here checks it again.</summary>
public static class Unbox
{
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static long Fixnum(object value) => Unsafe.As<BoxedFixnum>(value).Value;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static double Flonum(object value) => Unsafe.As<BoxedFlonum>(value).Value;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static UnboxedComplex Complex(object value) =>
        new(Unsafe.As<InexactComplex>(value).Real, Unsafe.As<InexactComplex>(value).Imaginary);

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static Rune Character(object value) => Unsafe.As<Character>(value).Value;

    /// <summary>A character that the compiler knows, from its code point.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static Rune Scalar(int value) => Unsafe.BitCast<int, Rune>(value);
}

#pragma warning disable CA1051 // Compiled code reads these fields.

/// <summary>A boxed value type has the layout of a class with one field. No object is really of this class.</summary>
public abstract class BoxedFixnum
{
    public readonly long Value;
}

/// <inheritdoc cref="BoxedFixnum"/>
public abstract class BoxedFlonum
{
    public readonly double Value;
}
