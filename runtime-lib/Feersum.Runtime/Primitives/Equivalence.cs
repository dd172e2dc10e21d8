using System;
using System.Runtime.CompilerServices;

namespace Feersum.CompilerServices;

/// <summary>The equivalence predicates, and booleans.</summary>
public static class Equivalence
{
    /// <summary>Fixnums and flonums go by value, so that no program can tell when they were boxed.</summary>
    [Primitive("eq?", Effect.Pure, BuildTime.Runs, traits: Trait.Equivalence)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool Eq(object left, object right) =>
        left == right || (Is.Fixnum(right) ? IsSameFixnum(left, right) : Is.Flonum(right) && IsSameValue(left, right));

    [Primitive("eqv?", Effect.Pure, BuildTime.Runs, traits: Trait.Equivalence)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool Eqv(object left, object right) =>
        left == right
        || (Is.Fixnum(right)
            ? IsSameFixnum(left, right)
            : !Is.Symbol(right) && !Is.Character(right) && IsSameValue(left, right));

    [Primitive("equal?", Effect.Reads, BuildTime.Runs, traits: Trait.Equivalence)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool Equal(object left, object right) =>
        left == right
        || (Is.Fixnum(right)
            ? IsSameFixnum(left, right)
            : !Is.Symbol(right) && StructuralComparison.Equal(left, right));

    [Primitive("not", Effect.Pure, BuildTime.Runs, trueOf: Types.False)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool Not(object value) => value == Box.False;

    [Primitive("boolean?", Effect.Pure, BuildTime.Runs, trueOf: Types.Boolean)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool IsBoolean(object value) => value == Box.False || value == Box.True;

    [Primitive("boolean=?", Effect.Pure, BuildTime.Runs, Arguments.Chain)]
    public static bool BooleanEqual(object left, object right, Site site) =>
        ExpectBoolean(left, site) == ExpectBoolean(right, site);

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static bool IsSameFixnum(object value, object fixnum) =>
        Is.Fixnum(value) && Unbox.Fixnum(value) == Unbox.Fixnum(fixnum);

    // The box around a bignum, or around any other .NET value type, has no identity of its own.
    [MethodImpl(MethodImplOptions.NoInlining)]
    private static bool IsSameValue(object left, object right) => Is.Flonum(left)
        ? Is.Flonum(right) && Flonums.AreSame(Unbox.Flonum(left), Unbox.Flonum(right))
        : left.GetType() == right.GetType() && left is ValueType or CompoundNumber && AreEqualValues(left, right);

    private static bool AreEqualValues(object left, object right)
    {
        Polling.Poll();
        return left.Equals(right);
    }

    private static object ExpectBoolean(object value, Site site) =>
        IsBoolean(value) ? value : throw site.WrongType("a boolean", value);
}
