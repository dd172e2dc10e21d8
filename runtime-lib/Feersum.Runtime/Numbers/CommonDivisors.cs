using System;
using System.Numerics;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>
/// Greatest common divisors. The class library's can run for minutes and can't be stopped, so a machine that may be
/// interrupted finds a long one in pieces, and polls between them.
/// </summary>
internal static class CommonDivisors
{
    /// <summary>A piece is no more work than two operands of this size, which take some milliseconds.</summary>
    private const double PieceBits = 1 << 17;

    /// <summary>The class library takes quadratic time, but is the quicker for operands up to this size.</summary>
    private const int ShortGcdBits = 1 << 19;

    /// <summary>With fewer leading bits than this, finding Euclid's steps from them saves nothing.</summary>
    private const int LeastLeadingBits = 256;

    private const int GuardBits = 32;

    public static Integer Gcd(Integer left, Integer right) =>
        left is { IsFixnum: true, Fixnum: not long.MinValue } && right is { IsFixnum: true, Fixnum: not long.MinValue }
            ? IntegerDivision.FixnumGcd(left.Fixnum, right.Fixnum)
            : GcdInPieces(BigInteger.Abs(left), BigInteger.Abs(right));

    private static int Bits(BigInteger value) => (int)value.GetBitLength();

    /// <summary>Whether operands of these sizes have to go in pieces.</summary>
    private static bool IsLong(double leftBits, double rightBits)
    {
        Polling.Poll();
        return leftBits * rightBits > PieceBits * PieceBits && Interrupts.Current is not null;
    }

    /// <summary>Neither operand is negative.</summary>
    private static BigInteger GcdInPieces(BigInteger larger, BigInteger smaller)
    {
        (larger, smaller) = larger < smaller ? (smaller, larger) : (larger, smaller);
        while (Bits(smaller) > ShortGcdBits || IsLong(Bits(larger), Bits(smaller)))
        {
            (Remainder first, Remainder second) = Halve(larger, smaller);
            (larger, smaller) = second.Value.IsZero
                ? (first.Value, second.Value)
                : (second.Value, (BigInteger)Bignums.DivRem(first.Value, second.Value).Remainder);
        }

        return BigInteger.GreatestCommonDivisor(larger, smaller);
    }

    /// <summary>
    /// Takes Euclid's steps until the smaller number is about half as long as the larger was. It finds them from the
    /// leading bits, and applies many at once. Any such steps keep the divisor, so one that the other bits would have
    /// changed does no harm.
    /// </summary>
    private static (Remainder Larger, Remainder Smaller) Halve(BigInteger larger, BigInteger smaller)
    {
        (Remainder first, Remainder second) = (new(larger, 1, 0), new(smaller, 0, 1));
        int goal = (Bits(larger) / 2) + GuardBits;
        while (Bits(second.Value) > goal)
        {
            int leading = Math.Min(2 * (Bits(first.Value) - goal), Bits(larger) / 2);
            if (leading >= LeastLeadingBits)
            {
                Polling.Poll();
                int dropped = Bits(first.Value) - leading;
                (Remainder upper, Remainder lower) = Halve(first.Value >> dropped, second.Value >> dropped);
                (upper, lower) = (upper.Of(first, second), lower.Of(first, second));
                (first, second) = upper.Value < lower.Value ? (lower, upper) : (upper, lower);
            }

            if (Bits(second.Value) > goal)
            {
                (BigInteger quotient, BigInteger rest) = Bignums.DivRem(first.Value, second.Value);
                (first, second) = (
                    second,
                    new(
                        rest,
                        Bignums.Subtract(first.OfLarger, Bignums.Multiply(quotient, second.OfLarger)),
                        Bignums.Subtract(first.OfSmaller, Bignums.Multiply(quotient, second.OfSmaller))));
            }
        }

        return (first, second);
    }

    /// <summary>A value that is not negative, and the multiples of two numbers that it is the sum of.</summary>
    private readonly record struct Remainder(BigInteger Value, BigInteger OfLarger, BigInteger OfSmaller)
    {
        /// <summary>The same multiples of two others.</summary>
        public Remainder Of(Remainder larger, Remainder smaller)
        {
            var sum = new Remainder(
                Sum(larger.Value, smaller.Value),
                Sum(larger.OfLarger, smaller.OfLarger),
                Sum(larger.OfSmaller, smaller.OfSmaller));
            return sum.Value.Sign < 0 ? new(-sum.Value, -sum.OfLarger, -sum.OfSmaller) : sum;
        }

        private BigInteger Sum(BigInteger larger, BigInteger smaller) =>
            Bignums.Add(Bignums.Multiply(OfLarger, larger), Bignums.Multiply(OfSmaller, smaller));
    }
}
