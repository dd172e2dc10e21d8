using System;
using System.Numerics;
using System.Runtime.CompilerServices;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>
/// Trigonometry of any real. Rounding a large exact number to a flonum would move it by many turns,
/// so the whole quarter turns are taken out of it first.
/// </summary>
internal static class Angles
{
    /// <summary>Rounding moves an angle below this by less than 10^-13.</summary>
    private const double LeastLarge = 1024;

    /// <summary>How many bits of pi are used beyond those of the angle's whole part.</summary>
    private const int GuardBits = 192;

    public static double Sin(object real) => IsLarge(real) ? SinOfLarge(real, 0) : Math.Sin(Number.ToDouble(real));

    public static double Cos(object real) => IsLarge(real) ? SinOfLarge(real, 1) : Math.Cos(Number.ToDouble(real));

    public static double Tan(object real) =>
        IsLarge(real) ? SinOfLarge(real, 0) / SinOfLarge(real, 1) : Math.Tan(Number.ToDouble(real));

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static bool IsLarge(object real) =>
        !Is.Flonum(real)
        && Math.Abs(Number.ToDouble(real)) >= (Is.Fixnum(real) ? Flonums.ExactIntegerLimit : LeastLarge);

    /// <summary>The sine of an exact angle plus some quarter turns.</summary>
    [MethodImpl(MethodImplOptions.NoInlining)]
    private static double SinOfLarge(object exact, int moreQuarters)
    {
        Ratio angle = Ratio.Widen(exact);
        int bits = Flonums.Exponent(exact) + GuardBits;

        // Machin's formula.
        BigInteger quarter = (8 * Arccotangent(5, bits)) - (2 * Arccotangent(239, bits));
        BigInteger scaled = Bignums.Divide(angle.Numerator << bits, angle.Denominator);
        BigInteger half = scaled.Sign * (quarter >> 1);
        (BigInteger quarters, BigInteger beyond) = Bignums.DivRem(scaled + half, quarter);
        double rest = Flonums.Nearest(beyond - half, BigInteger.One << bits);
        return (int)((quarters + moreQuarters) & 3) switch
        {
            0 => Math.Sin(rest),
            1 => Math.Cos(rest),
            2 => -Math.Sin(rest),
            _ => -Math.Cos(rest),
        };
    }

    /// <summary>With this many bits after the point.</summary>
    private static BigInteger Arccotangent(int cotangent, int bits)
    {
        (BigInteger sum, BigInteger odds, BigInteger power) =
            SumTerms(-cotangent * cotangent, 0, (int)(bits / Math.Log2(cotangent) / 2) + 2);
        return Bignums.Divide((sum * -cotangent) << bits, Bignums.Multiply(odds, power));
    }

    /// <summary>
    /// The sum of 1 / ((2k + 1) ratio^(k + 1 - first)) for k from <paramref name="first"/> up to
    /// <paramref name="end"/>, as <c>Sum</c> over the product of the other two. Halving the range keeps the operands of
    /// each product alike in size.
    /// </summary>
    private static (BigInteger Sum, BigInteger Odds, BigInteger Power) SumTerms(int ratio, int first, int end)
    {
        if (end - first == 1)
        {
            return (1, (2L * first) + 1, ratio);
        }

        Polling.Poll();
        var (left, right) = (SumTerms(ratio, first, (first + end) / 2), SumTerms(ratio, (first + end) / 2, end));
        return (
            Bignums.Add(
                Bignums.Multiply(left.Sum, Bignums.Multiply(right.Odds, right.Power)),
                Bignums.Multiply(right.Sum, left.Odds)),
            Bignums.Multiply(left.Odds, right.Odds),
            Bignums.Multiply(left.Power, right.Power));
    }
}
