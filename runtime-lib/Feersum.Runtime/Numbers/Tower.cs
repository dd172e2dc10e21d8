using System;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>The four operations, for any numbers: both are widened to a common kind, and the result narrowed.</summary>
internal static class Tower
{
    public static object Add(object left, object right, Site site) => Number.CommonKind(left, right, site) switch
    {
        NumberKind.Fixnum or NumberKind.Bignum => Bignums.Add(Integer.Of(left), Integer.Of(right)).Narrow(),
        NumberKind.Ratio => Ratio.Widen(left).Add(Ratio.Widen(right), site).Narrow(),
        NumberKind.ExactComplex => ExactComplex.Widen(left).Plus(ExactComplex.Widen(right), site).Narrow(),
        NumberKind.Flonum => OnReals(Add, static (first, second) => first + second, left, right, site),
        _ => InexactComplex.Add(left, right, site),
    };

    public static object Subtract(object left, object right, Site site) => Number.CommonKind(left, right, site) switch
    {
        NumberKind.Fixnum or NumberKind.Bignum => Bignums.Subtract(Integer.Of(left), Integer.Of(right)).Narrow(),
        NumberKind.Ratio => Ratio.Widen(left).Add(Ratio.Widen(right).Negate(), site).Narrow(),
        NumberKind.ExactComplex => ExactComplex.Widen(left).Minus(ExactComplex.Widen(right), site).Narrow(),
        NumberKind.Flonum => OnReals(Subtract, static (first, second) => first - second, left, right, site),
        _ => InexactComplex.Add(left, Arithmetic.Negate(right, site), site),
    };

    public static object Multiply(object left, object right, Site site) => Number.CommonKind(left, right, site) switch
    {
        NumberKind.Fixnum or NumberKind.Bignum => Integers.Multiply(Integer.Of(left), Integer.Of(right), site).Narrow(),
        NumberKind.Ratio => Ratio.Widen(left).Multiply(Ratio.Widen(right), site).Narrow(),
        NumberKind.ExactComplex => ExactComplex.Widen(left).Times(ExactComplex.Widen(right), site).Narrow(),
        NumberKind.Flonum => OnReals(Multiply, static (first, second) => first * second, left, right, site),
        _ => InexactComplex.Multiply(left, right, site),
    };

    public static object Divide(object left, object right, Site site) => Number.CommonKind(left, right, site) switch
    {
        _ when Number.IsExactZero(right) => throw site.DivisionByZero(),
        NumberKind.Fixnum or NumberKind.Bignum => Ratio.Of(Integer.Of(left), Integer.Of(right)).Narrow(),
        NumberKind.Ratio => Ratio.Widen(left).Multiply(Ratio.Widen(right).Invert(), site).Narrow(),
        NumberKind.ExactComplex =>
            ExactComplex.Widen(left).Times(ExactComplex.Widen(right).Invert(site), site).Narrow(),
        NumberKind.Flonum => OnReals(Divide, static (first, second) => first / second, left, right, site),
        _ => InexactComplex.Divide(left, right, site),
    };

    /// <summary>The sign of the difference of two reals, with nothing rounded; NaN if either is.</summary>
    public static double Order(object left, object right, Site site)
    {
        if (Number.IsExactInteger(left) && Number.IsExactInteger(right))
        {
            return Integer.Compare(Integer.Of(left), Integer.Of(right));
        }

        (left, right) = (Number.ExpectReal(left, site), Number.ExpectReal(right, site));
        return (left, right) switch
        {
            (double first, double second) => first == second ? 0 : first - second,
            (double first, _) when !double.IsFinite(first) => first,
            (_, double second) when !double.IsFinite(second) => -second,
            _ => ToRatio(left).Compare(ToRatio(right)),
        };
    }

    /// <summary>The value of a finite real.</summary>
    public static Ratio ToRatio(object real) => real is double flonum ? Flonums.ToRatio(flonum) : Ratio.Widen(real);

    /// <summary>Does an operation on the exact values of two finite numbers.</summary>
    public static object Exactly(Func<object, object, Site, object> operation, object left, object right, Site site) =>
        operation(Exactness.Exact(left, site), Exactness.Exact(right, site), site);

    /// <summary>
    /// One operand is a flonum. The other is made one too, unless it is out of their range: the result may be within
    /// it.
    /// </summary>
    private static double OnReals(
        Func<object, object, Site, object> operation,
        Func<double, double, double> onFlonums,
        object left,
        object right,
        Site site)
    {
        (double first, double second) = (Number.ToDouble(left), Number.ToDouble(right));
        (object exact, double rounded, double flonum) = left is double ? (right, second, first) : (left, first, second);
        if (exact is double or long || double.IsNormal(rounded))
        {
            return onFlonums(first, second);
        }

        // With a zero, an infinity or a NaN, only the sign of the exact operand can matter, unless the result is that
        // operand.
        double clamped = onFlonums(Flonums.Clamp(left), Flonums.Clamp(right));
        bool isDecided = !double.IsFinite(flonum) || (flonum == 0 && (clamped == 0 || double.IsInfinity(clamped)));
        return isDecided ? clamped : Number.ToDouble(Exactly(operation, left, right, site));
    }
}
