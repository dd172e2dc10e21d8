using System;
using System.Numerics;
using System.Runtime.CompilerServices;

namespace Feersum.CompilerServices;

/// <summary>The parts of rational numbers, and the integers and simpler rationals near them.</summary>
public static class Rationals
{
    [Primitive("floor", Effect.Pure, BuildTime.Runs)]
    public static object Floor([Number] object value, Site site) =>
        Is.Flonum(value)
            ? Math.Floor(Unbox.Flonum(value))
            : RoundExact(value, MidpointRounding.ToNegativeInfinity, site);

    [Primitive("ceiling", Effect.Pure, BuildTime.Runs)]
    public static object Ceiling([Number] object value, Site site) =>
        Is.Flonum(value)
            ? Math.Ceiling(Unbox.Flonum(value))
            : RoundExact(value, MidpointRounding.ToPositiveInfinity, site);

    [Primitive("truncate", Effect.Pure, BuildTime.Runs)]
    public static object Truncate([Number] object value, Site site) =>
        Is.Flonum(value) ? Math.Truncate(Unbox.Flonum(value)) : RoundExact(value, MidpointRounding.ToZero, site);

    [Primitive("round", Effect.Pure, BuildTime.Runs)]
    public static object Round([Number] object value, Site site) =>
        Is.Flonum(value) ? Math.Round(Unbox.Flonum(value)) : RoundExact(value, MidpointRounding.ToEven, site);

    [Primitive("numerator", Effect.Pure, BuildTime.Runs)]
    public static object Numerator([Number] object value, Site site) =>
        Part(ExpectRational(value, site).Numerator, value);

    [Primitive("denominator", Effect.Pure, BuildTime.Runs)]
    public static object Denominator([Number] object value, Site site) =>
        Part(ExpectRational(value, site).Denominator, value);

    [Primitive("rationalize", Effect.Pure, BuildTime.Runs)]
    public static object Rationalize([Number] object value, [Number] object tolerance, Site site)
    {
        value = Number.ExpectReal(value, site);
        tolerance = Arithmetic.Abs(tolerance, site);
        if (!NumberPredicates.IsRational(tolerance))
        {
            return NumberPredicates.IsRational(value) && NumberPredicates.IsInfinite(tolerance, site)
                ? 0.0
                : double.NaN;
        }

        if (!NumberPredicates.IsRational(value))
        {
            return value;
        }

        (Ratio centre, Ratio radius) = (Tower.ToRatio(value), Tower.ToRatio(tolerance));
        (Ratio low, Ratio high) = (centre.Add(radius.Negate(), site), centre.Add(radius, site));
        object simplest = low.Numerator.Sign > 0 ? Simplest(low, high).Narrow()
            : high.Numerator.Sign < 0 ? Simplest(high.Negate(), low.Negate()).Negate().Narrow()
            : Box.Fixnum(0);
        return Is.Flonum(value) || Is.Flonum(tolerance) ? Number.ToDouble(simplest) : simplest;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static object RoundExact(object value, MidpointRounding direction, Site site) =>
        Number.IsExactInteger(value) ? value : RoundRatio(value, direction, site);

    private static object RoundRatio(object value, MidpointRounding direction, Site site) =>
        Integers.Narrow(((Ratio)Number.ExpectReal(value, site)).Round(direction));

    private static Ratio ExpectRational(object value, Site site) =>
        NumberPredicates.IsRational(value) ? Tower.ToRatio(value) : throw site.WrongType("a rational number", value);

    private static object Part(BigInteger part, object whole) =>
        Is.Flonum(whole) ? Flonums.Nearest(part, 1) : Integers.Narrow(part);

    /// <summary>Follows the continued fractions of two positive bounds for as long as they agree.</summary>
    private static Ratio Simplest(Ratio low, Ratio high)
    {
        (BigInteger Top, BigInteger Bottom) lower = (low.Numerator, low.Denominator),
            upper = (high.Numerator, high.Denominator);
        (BigInteger Top, BigInteger Bottom) convergent = (1, 0), previous = (0, 1);
        while (true)
        {
            (BigInteger term, BigInteger rest) = Bignums.DivRem(lower.Top, lower.Bottom);
            BigInteger ceiling = rest.IsZero ? term : term + 1;
            if (Bignums.Multiply(ceiling, upper.Bottom) <= upper.Top)
            {
                return Ratio.Of(Next(ceiling).Top, Next(ceiling).Bottom);
            }

            (convergent, previous) = (Next(term), convergent);
            (lower, upper) = ((upper.Bottom, upper.Top - Bignums.Multiply(term, upper.Bottom)), (lower.Bottom, rest));
        }

        (BigInteger Top, BigInteger Bottom) Next(BigInteger term) => (
            Bignums.Multiply(term, convergent.Top) + previous.Top,
            Bignums.Multiply(term, convergent.Bottom) + previous.Bottom);
    }
}
