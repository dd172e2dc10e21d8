using System;
using System.Runtime.CompilerServices;

namespace Feersum.CompilerServices;

/// <summary>
/// Type tests. No Scheme value is null, so comparing exact types saves the test that <c>is</c> makes.
/// </summary>
public static class Is
{
    [Primitive("%fixnum?", Effect.Pure, BuildTime.Runs, trueOf: Types.Fixnum)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool Fixnum(object value) => value.GetType() == typeof(long);

    [Primitive("%flonum?", Effect.Pure, BuildTime.Runs, trueOf: Types.Flonum)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool Flonum(object value) => value.GetType() == typeof(double);

    /// <summary>A fixnum that can do without its box, since it is not one of the <see cref="TypedNumbers"/>.</summary>
    [Primitive("%plain-fixnum?", Effect.Pure, BuildTime.Runs, traits: Trait.RejectsTypedNumbers, trueOf: Types.Fixnum)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool PlainFixnum(object value) => Fixnum(value) && !TypedNumbers.IsTyped(value);

    [Primitive("%plain-flonum?", Effect.Pure, BuildTime.Runs, traits: Trait.RejectsTypedNumbers, trueOf: Types.Flonum)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool PlainFlonum(object value) => Flonum(value) && !TypedNumbers.IsTyped(value);

    [Primitive("%inexact-complex?", Effect.Pure, traits: Trait.RejectsTypedNumbers, trueOf: Types.Complex)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool Complex(object value) => value.GetType() == typeof(InexactComplex);

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool Pair(object value) => value.GetType() == typeof(Pair);

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool Symbol(object value) => value.GetType() == typeof(Symbol);

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool Character(object value) => value.GetType() == typeof(Character);

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool String(object value) => value.GetType() == typeof(SchemeString);

    /// <summary>A plain vector, whose items can be used as they are.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool Vector(object value) => value.GetType() == typeof(object[]);

    /// <summary>What <c>vector?</c> is true of: that, or one of the <see cref="OtherVectors"/>.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal static bool AnyVector(object value) =>
        value.GetType() == typeof(object[])
        || (OtherVectors.CanExist && (Reach.IsOnlyScheme ? Packed(value) : !Pair(value) && IsUncommonVector(value)));

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal static bool Packed(object value) => value.GetType() == typeof(PackedVector);

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal static bool SharedArray(object value) => !Vector(value) && !Packed(value) && AnyVector(value);

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool Bytevector(object value) => value.GetType() == typeof(byte[]);

    /// <summary>
    /// <c>is</c> calls a helper that walks the base classes. A compiled procedure derives directly
    /// from <c>Procedure</c>, so one look at the base class in its method table nearly always
    /// settles it. If a runtime kept something else in that word, the helper would still decide.
    /// </summary>
    [Primitive("procedure?", Effect.Pure, BuildTime.Runs, trueOf: Types.Procedure)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static unsafe bool Procedure(object value)
    {
        const int BaseClassOffset = 16;
        nint methodTable = Unsafe.Add(ref Unsafe.As<StrongBox<nint>>(value).Value, -1);
        return *(nint*)(methodTable + BaseClassOffset) == RuntimeTypeHandle.ToIntPtr(typeof(Procedure).TypeHandle)
            || value is Procedure;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static bool IsUncommonVector(object value) => Packed(value) || SharedArrays.IsShared(value);
}
