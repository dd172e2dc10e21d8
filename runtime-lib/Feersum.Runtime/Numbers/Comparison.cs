using System.Runtime.CompilerServices;

namespace Feersum.CompilerServices;

/// <summary>Comparisons of numbers. They never round an exact operand, so they are transitive.</summary>
public static class Comparison
{
    [Primitive("=", Effect.Pure, BuildTime.Runs)]
    public static bool Equal([Number] object value, Site site) => Number.IsNumber(Number.ExpectNumber(value, site));

    [Primitive("<", Effect.Pure, BuildTime.Runs)]
    [Primitive(">", Effect.Pure, BuildTime.Runs)]
    [Primitive("<=", Effect.Pure, BuildTime.Runs)]
    [Primitive(">=", Effect.Pure, BuildTime.Runs)]
    public static bool Ordered([Number] object value, Site site) => Number.IsNumber(Number.ExpectReal(value, site));

    [Primitive("=", Effect.Pure, BuildTime.Runs, Arguments.Chain, relation: Relation.Equal)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool Equal([Number] object left, [Number] object right, Site site) =>
        Is.Fixnum(left) && Is.Fixnum(right) ? Unbox.Fixnum(left) == Unbox.Fixnum(right)
        : Is.Flonum(left) && Is.Flonum(right) ? Unbox.Flonum(left) == Unbox.Flonum(right)
        : EqualMixed(left, right, site);

    [Primitive("<", Effect.Pure, BuildTime.Runs, Arguments.Chain, relation: Relation.Less)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool Less([Number] object left, [Number] object right, Site site) =>
        Is.Fixnum(left) && Is.Fixnum(right) ? Unbox.Fixnum(left) < Unbox.Fixnum(right)
        : Is.Flonum(left) && Is.Flonum(right) ? Unbox.Flonum(left) < Unbox.Flonum(right)
        : Order(left, right, site) < 0;

    [Primitive(">", Effect.Pure, BuildTime.Runs, Arguments.Chain, relation: Relation.Greater)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool Greater([Number] object left, [Number] object right, Site site) =>
        Is.Fixnum(left) && Is.Fixnum(right) ? Unbox.Fixnum(left) > Unbox.Fixnum(right)
        : Is.Flonum(left) && Is.Flonum(right) ? Unbox.Flonum(left) > Unbox.Flonum(right)
        : Order(left, right, site) > 0;

    [Primitive("<=", Effect.Pure, BuildTime.Runs, Arguments.Chain, relation: Relation.LessOrEqual)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool LessOrEqual([Number] object left, [Number] object right, Site site) =>
        Is.Fixnum(left) && Is.Fixnum(right) ? Unbox.Fixnum(left) <= Unbox.Fixnum(right)
        : Is.Flonum(left) && Is.Flonum(right) ? Unbox.Flonum(left) <= Unbox.Flonum(right)
        : Order(left, right, site) <= 0;

    [Primitive(">=", Effect.Pure, BuildTime.Runs, Arguments.Chain, relation: Relation.GreaterOrEqual)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool GreaterOrEqual([Number] object left, [Number] object right, Site site) =>
        Is.Fixnum(left) && Is.Fixnum(right) ? Unbox.Fixnum(left) >= Unbox.Fixnum(right)
        : Is.Flonum(left) && Is.Flonum(right) ? Unbox.Flonum(left) >= Unbox.Flonum(right)
        : Order(left, right, site) >= 0;

    [Primitive("zero?", Effect.Pure, BuildTime.Runs, relation: Relation.Equal)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool IsZero([Number] object value, Site site) =>
        Is.Fixnum(value) ? Unbox.Fixnum(value) == 0
        : Is.Flonum(value) ? Unbox.Flonum(value) == 0
        : EqualMixed(value, Box.Fixnum(0), site);

    [Primitive("positive?", Effect.Pure, BuildTime.Runs, relation: Relation.Greater)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool IsPositive([Number] object value, Site site) =>
        Is.Fixnum(value) ? Unbox.Fixnum(value) > 0
        : Is.Flonum(value) ? Unbox.Flonum(value) > 0
        : Order(value, Box.Fixnum(0), site) > 0;

    [Primitive("negative?", Effect.Pure, BuildTime.Runs, relation: Relation.Less)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool IsNegative([Number] object value, Site site) =>
        Is.Fixnum(value) ? Unbox.Fixnum(value) < 0
        : Is.Flonum(value) ? Unbox.Flonum(value) < 0
        : Order(value, Box.Fixnum(0), site) < 0;

    [Primitive("max", Effect.Pure, BuildTime.Runs, traits: Trait.KeepsExactness)]
    [Primitive("min", Effect.Pure, BuildTime.Runs, traits: Trait.KeepsExactness)]
    public static object Identity([Number] object value, Site site) => Number.ExpectReal(value, site);

    [Primitive("max", Effect.Pure, BuildTime.Runs, Arguments.Fold, traits: Trait.KeepsExactness)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static object Max([Number] object left, [Number] object right, Site site) =>
        Is.Fixnum(left) && Is.Fixnum(right)
            ? Unbox.Fixnum(left) >= Unbox.Fixnum(right) ? left : right
            : Extreme(left, right, 1, site);

    [Primitive("min", Effect.Pure, BuildTime.Runs, Arguments.Fold, traits: Trait.KeepsExactness)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static object Min([Number] object left, [Number] object right, Site site) =>
        Is.Fixnum(left) && Is.Fixnum(right)
            ? Unbox.Fixnum(left) <= Unbox.Fixnum(right) ? left : right
            : Extreme(left, right, -1, site);

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static bool EqualMixed(object left, object right, Site site) =>
        Number.IsNonReal(left) || Number.IsNonReal(right)
            ? Equal(ComplexParts.RealPart(left, site), ComplexParts.RealPart(right, site), site)
                && Equal(ComplexParts.ImaginaryPart(left, site), ComplexParts.ImaginaryPart(right, site), site)
            : Order(left, right, site) == 0;

    /// <summary>
    /// A value with the sign of the difference. It is NaN if either is, so that every test of it fails.
    /// </summary>
    [MethodImpl(MethodImplOptions.NoInlining)]
    internal static double Order(object left, object right, Site site)
    {
        if (!ConvertsExactly(left) || !ConvertsExactly(right))
        {
            return Tower.Order(left, right, site);
        }

        double first = Number.ToDouble(left);
        double second = Number.ToDouble(right);
        return first == second ? 0 : first - second;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static bool ConvertsExactly(object value) =>
        Is.Flonum(value)
        || (Is.Fixnum(value) && Unbox.Fixnum(value) is >= -Flonums.ExactIntegerLimit and <= Flonums.ExactIntegerLimit);

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static object Extreme(object left, object right, int direction, Site site)
    {
        double order = Order(left, right, site);
        if (double.IsNaN(order))
        {
            return order;
        }

        object extreme = order * direction >= 0 ? left : right;
        return Is.Flonum(left) || Is.Flonum(right) ? Exactness.Inexact(extreme, site) : extreme;
    }
}
