using System;
using System.Numerics;
using System.Runtime.CompilerServices;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>
/// The operations on integers that take more than linear time. The class library's can run for minutes
/// and can't be stopped, so a machine that may be interrupted does a long one in pieces, and polls between them.
/// </summary>
internal static class Bignums
{
    /// <summary>A piece is no more work than two operands of this size, which take some milliseconds.</summary>
    private const double PieceBits = 1 << 17;

    /// <summary>
    /// The class library's greatest common divisor takes quadratic time, but is the quicker for operands up to this
    /// size.
    /// </summary>
    private const int ShortGcdBits = 1 << 19;

    /// <summary>With fewer leading bits than this, finding Euclid's steps from them saves nothing.</summary>
    private const int LeastLeadingBits = 256;

    private const int GuardBits = 32;

    /// <summary>Whether an operation on operands of these sizes has to go in pieces.</summary>
    public static bool IsLong(double leftBits, double rightBits)
    {
        Polling.Poll();
        return leftBits * rightBits > PieceBits * PieceBits && Interrupts.Current is not null;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static BigInteger Multiply(BigInteger left, BigInteger right) =>
        Interrupts.Current is null ? left * right : MultiplyInPieces(left, right);

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static BigInteger Divide(BigInteger dividend, BigInteger divisor) =>
        Interrupts.Current is null ? dividend / divisor : DivRem(dividend, divisor).Quotient;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static (BigInteger Quotient, BigInteger Remainder) DivRem(BigInteger dividend, BigInteger divisor) =>
        Interrupts.Current is null ? BigInteger.DivRem(dividend, divisor) : DivideSigned(dividend, divisor);

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static BigInteger Gcd(BigInteger left, BigInteger right) =>
        Interrupts.Current is null && Bits(right) <= ShortGcdBits
            ? BigInteger.GreatestCommonDivisor(left, right)
            : GcdInPieces(BigInteger.Abs(left), BigInteger.Abs(right));

    public static BigInteger Power(BigInteger value, int exponent)
    {
        double halfBits = value.GetBitLength() * (double)(exponent / 2);
        if (!IsLong(halfBits, halfBits))
        {
            return BigInteger.Pow(value, exponent);
        }

        BigInteger root = Power(value, exponent / 2);
        BigInteger square = Multiply(root, root);
        return int.IsEvenInteger(exponent) ? square : Multiply(square, value);
    }

    public static (BigInteger High, BigInteger Low) Split(BigInteger value, int lowBits) =>
        (value >> lowBits, value & ((BigInteger.One << lowBits) - 1));

    private static int Bits(BigInteger value) => (int)value.GetBitLength();

    /// <summary>Karatsuba's method.</summary>
    private static BigInteger MultiplyInPieces(BigInteger left, BigInteger right)
    {
        if (!IsLong(Bits(left), Bits(right)))
        {
            return left * right;
        }

        (left, right) = Bits(left) < Bits(right) ? (right, left) : (left, right);
        int half = Bits(left) / 2;
        (BigInteger leftHigh, BigInteger leftLow) = Split(left, half);
        if (Bits(right) <= half)
        {
            return (MultiplyInPieces(leftHigh, right) << half) + MultiplyInPieces(leftLow, right);
        }

        (BigInteger rightHigh, BigInteger rightLow) = Split(right, half);
        (BigInteger high, BigInteger low) =
            (MultiplyInPieces(leftHigh, rightHigh), MultiplyInPieces(leftLow, rightLow));
        BigInteger middle = MultiplyInPieces(leftHigh + leftLow, rightHigh + rightLow) - high - low;
        return (((high << half) + middle) << half) + low;
    }

    private static (BigInteger Quotient, BigInteger Remainder) DivideSigned(BigInteger dividend, BigInteger divisor)
    {
        (BigInteger quotient, BigInteger rest) = DivideInPieces(BigInteger.Abs(dividend), BigInteger.Abs(divisor));
        return (dividend.Sign == divisor.Sign ? quotient : -quotient, dividend.Sign < 0 ? -rest : rest);
    }

    /// <summary>Neither operand is negative.</summary>
    private static (BigInteger Quotient, BigInteger Remainder) DivideInPieces(BigInteger dividend, BigInteger divisor)
    {
        int quotientBits = Bits(dividend) - Bits(divisor);
        if (!IsLong(quotientBits, Bits(divisor)))
        {
            return BigInteger.DivRem(dividend, divisor);
        }

        // The bits of the divisor past the length of the quotient can lower it by one at most.
        int excess = Bits(divisor) - quotientBits - GuardBits;
        if (excess > GuardBits)
        {
            BigInteger estimate = DivideInPieces(dividend >> excess, divisor >> excess).Quotient;
            BigInteger left = dividend - MultiplyInPieces(estimate, divisor);
            return left.Sign < 0 ? (estimate - 1, left + divisor) : (estimate, left);
        }

        int half = quotientBits / 2;
        (BigInteger high, BigInteger low) = Split(dividend, half);
        (BigInteger upper, BigInteger carried) = DivideInPieces(high, divisor);
        (BigInteger lower, BigInteger rest) = DivideInPieces((carried << half) + low, divisor);
        return ((upper << half) + lower, rest);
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
                : (second.Value, DivRem(first.Value, second.Value).Remainder);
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
                (BigInteger quotient, BigInteger rest) = DivRem(first.Value, second.Value);
                (first, second) = (
                    second,
                    new(
                        rest,
                        first.OfLarger - Multiply(quotient, second.OfLarger),
                        first.OfSmaller - Multiply(quotient, second.OfSmaller)));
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
            Multiply(OfLarger, larger) + Multiply(OfSmaller, smaller);
    }
}
