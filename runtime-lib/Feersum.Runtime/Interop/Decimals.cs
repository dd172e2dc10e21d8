using System;
using System.Globalization;
using System.Numerics;

namespace Feersum;

/// <summary>Between <c>decimal</c> and Scheme's numbers.</summary>
internal static class Decimals
{
    private const int GreatestScale = 28;

    public static object ToRational(decimal number)
    {
        int[] bits = decimal.GetBits(number);
        var digits = new decimal(bits[0], bits[1], bits[2], decimal.IsNegative(number), scale: 0);
        return Ratio.Of(new BigInteger(digits), BigInteger.Pow(10, number.Scale)).Narrow();
    }

    /// <exception cref="OverflowException">The number is too large, or is not finite.</exception>
    public static decimal Nearest(object real)
    {
        // A cast would keep only 15 digits.
        if (real is double flonum)
        {
            return double.IsFinite(flonum)
                ? Parse(flonum.ToString(CultureInfo.InvariantCulture))
                : throw new OverflowException();
        }

        var ratio = Ratio.Widen(real);
        return IsInRange(ratio.Numerator) && IsInRange(ratio.Denominator)
            ? (decimal)ratio.Numerator / (decimal)ratio.Denominator
            : Parse(FormattableString.Invariant($"{ratio.Numerator * BigInteger.Pow(10, 40) / ratio.Denominator}e-40"));
    }

    /// <summary>Null unless some <c>decimal</c> is equal to the ratio.</summary>
    public static decimal? Exactly(Ratio ratio)
    {
        BigInteger power = 1;
        for (int scale = 0; scale <= GreatestScale && IsInRange(ratio.Denominator); scale++, power *= 10)
        {
            if ((power % ratio.Denominator).IsZero)
            {
                return IsInRange(ratio.Numerator * (power / ratio.Denominator)) ? Nearest(ratio) : null;
            }
        }

        return null;
    }

    /// <summary>
    /// Whether a <c>decimal</c> holds the ratio at least as well as a <c>double</c>. It has no exponent, so a tiny
    /// number loses digits.
    /// </summary>
    public static bool Suit(Ratio ratio) => (ratio.Numerator.GetBitLength() - ratio.Denominator.GetBitLength()) switch
    {
        < -36 => Exactly(ratio) is not null,
        < 95 => true,
        _ => IsInRange(ratio.Round(MidpointRounding.ToEven)),
    };

    private static bool IsInRange(BigInteger integer) => BigInteger.Abs(integer).GetBitLength() <= 96;

    private static decimal Parse(string text) => decimal.Parse(text, NumberStyles.Float, CultureInfo.InvariantCulture);
}
