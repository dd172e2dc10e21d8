using System;
using System.Numerics;
using System.Runtime.CompilerServices;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>
/// Arithmetic on integers of any size. Each operation copies its operands to a <see cref="Workspace"/>, and allocates
/// only its results. One that takes long polls as it goes.
/// </summary>
[SkipLocalsInit]
internal static unsafe class Bignums
{
    /// <summary>Long division is the quickest if the divisor or the quotient has no more limbs than this.</summary>
    private const int LongestDivided = 160;

    /// <summary>Likewise for the root of a number of this many limbs.</summary>
    private const int LongestRooted = 8192;

    private const int GuardBits = 32;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static Integer Add(Integer left, Integer right) =>
        left.IsFixnum && right.IsFixnum && Instructions.SumFits(left.Fixnum, right.Fixnum)
            ? left.Fixnum + right.Fixnum
            : Sum(left, right, right.IsNegative);

    public static Integer Subtract(Integer left, Integer right) => Sum(left, right, !right.IsNegative);

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static Integer Multiply(Integer left, Integer right) =>
        left.IsFixnum && right.IsFixnum && Math.BigMul(left.Fixnum, right.Fixnum, out long low) == low >> 63
            ? low
            : Product(left, right);

    public static Integer Divide(Integer dividend, Integer divisor) =>
        dividend.IsFixnum && divisor.IsFixnum && divisor.Fixnum != -1
            ? dividend.Fixnum / divisor.Fixnum
            : DivRem(dividend, divisor, wantsRemainder: false).Quotient;

    /// <summary>Truncates the quotient. A result that isn't wanted may be given as zero.</summary>
    public static (Integer Quotient, Integer Remainder) DivRem(
        Integer dividend, Integer divisor, bool wantsQuotient = true, bool wantsRemainder = true)
    {
        if (dividend.IsFixnum && divisor.IsFixnum && divisor.Fixnum != -1)
        {
            long quotient = dividend.Fixnum / divisor.Fixnum;
            return (quotient, dividend.Fixnum - (quotient * divisor.Fixnum));
        }

        int quotientLength = dividend.Length + 1 - divisor.Length;
        return quotientLength <= 0 ? (0, dividend)
            : Math.Min(quotientLength, divisor.Length) > LongestDivided ? DivideInPieces(dividend, divisor)
            : DivideAtOnce(dividend, divisor, wantsQuotient, wantsRemainder);
    }

    /// <summary>The greatest integer whose square is at most the value, and what the value has over that.</summary>
    public static Integer SquareRoot(Integer value, out Integer remainder)
    {
        if (value.IsFixnum)
        {
            long root = Integers.SquareRoot(value.Fixnum);
            remainder = value.Fixnum - (root * root);
            return root;
        }

        return value.Length > LongestRooted
            ? SquareRootInPieces(value, out remainder)
            : SquareRootAtOnce(value, out remainder);
    }

    public static Integer Power(Integer value, int exponent)
    {
        Integer power = exponent == 0 ? 1 : value;
        for (int bit = int.Log2(exponent) - 1; bit >= 0; bit--)
        {
            power = Multiply(power, power);
            power = ((exponent >> bit) & 1) == 0 ? power : Multiply(power, value);
        }

        return power;
    }

    public static (BigInteger High, BigInteger Low) Split(BigInteger value, int lowBits) =>
        (value >> lowBits, value & ((BigInteger.One << lowBits) - 1));

    /// <summary>Adds the magnitude of the right operand, with the given sign.</summary>
    [MethodImpl(Limbs.Kernel)]
    private static Integer Sum(Integer left, Integer right, bool rightIsNegative)
    {
        (int leftLength, int rightLength) = (left.Length, right.Length);
        Workspace.Room room;
        using var space = new Workspace(&room, leftLength + rightLength + 2);
        ulong* larger = space.Start;
        ulong* smaller = larger + leftLength + 1;
        left.CopyTo(larger);
        right.CopyTo(smaller);
        bool isNegative = left.IsNegative;
        if (leftLength == rightLength ? Limbs.IsLess(larger, smaller, leftLength) : leftLength < rightLength)
        {
            larger = smaller;
            smaller = space.Start;
            isNegative = rightIsNegative;
        }

        (int longer, int shorter) = (Math.Max(leftLength, rightLength), Math.Min(leftLength, rightLength));
        larger[longer] = left.IsNegative == rightIsNegative
            ? Limbs.Add(larger, longer, smaller, shorter)
            : Limbs.Subtract(larger, longer, smaller, shorter);
        return Integer.Of(larger, longer + 1, isNegative);
    }

    [MethodImpl(Limbs.Kernel)]
    private static Integer Product(Integer left, Integer right)
    {
        (int leftLength, int rightLength) = (left.Length, right.Length);
        (int longer, int shorter) = (Math.Max(leftLength, rightLength), Math.Min(leftLength, rightLength));
        int length = longer + shorter;
        Workspace.Room room;
        using var space = new Workspace(&room, (2 * length) + Limbs.SpareForProduct(longer, shorter));
        ulong* first = space.Start + length;
        ulong* second = first + longer;
        left.CopyTo(leftLength == longer ? first : second);
        if (left.SharesWords(right))
        {
            second = first;
        }
        else
        {
            right.CopyTo(leftLength == longer ? second : first);
        }

        Limbs.Multiply(space.Start, first, longer, second, shorter, first + length);
        return Integer.Of(space.Start, length, left.IsNegative != right.IsNegative);
    }

    [MethodImpl(Limbs.Kernel)]
    private static (Integer Quotient, Integer Remainder) DivideAtOnce(
        Integer dividend, Integer divisor, bool wantsQuotient, bool wantsRemainder)
    {
        (int dividendLength, int length) = (dividend.Length, divisor.Length);
        int quotientLength = dividendLength + 1 - length;
        Workspace.Room room;
        using var space = new Workspace(&room, length + dividendLength + 1);
        ulong* limbs = space.Start + length;
        divisor.CopyTo(space.Start);
        dividend.CopyTo(limbs);
        int shift = BitOperations.LeadingZeroCount(space.Start[length - 1]);
        Limbs.ShiftLeft(space.Start, length, shift);
        limbs[dividendLength] = Limbs.ShiftLeft(limbs, dividendLength, shift);
        Limbs.Divide(limbs, dividendLength + 1, space.Start, length);
        Limbs.ShiftRight(limbs, wantsRemainder ? length : 0, shift);
        return (
            wantsQuotient ? Integer.Of(limbs + length, quotientLength, dividend.IsNegative != divisor.IsNegative) : 0,
            wantsRemainder ? Integer.Of(limbs, length, dividend.IsNegative) : 0);
    }

    /// <summary>Halves the quotient until long division can take over, so most of the work is in products.</summary>
    private static (Integer Quotient, Integer Remainder) DivideInPieces(BigInteger dividend, BigInteger divisor)
    {
        Polling.Poll();
        if (dividend.Sign < 0 || divisor.Sign < 0)
        {
            (Integer quotient, Integer remainder) = DivRem(BigInteger.Abs(dividend), BigInteger.Abs(divisor));
            return (dividend.Sign == divisor.Sign ? quotient : -quotient, dividend.Sign < 0 ? -remainder : remainder);
        }

        // The bits of the divisor past the length of the quotient can lower it by one at most.
        int quotientBits = (int)(dividend.GetBitLength() - divisor.GetBitLength());
        int excess = (int)divisor.GetBitLength() - quotientBits - GuardBits;
        if (excess > GuardBits)
        {
            (BigInteger dividendHigh, BigInteger dividendLow) = Split(dividend, excess);
            (BigInteger divisorHigh, BigInteger divisorLow) = Split(divisor, excess);
            (Integer estimate, BigInteger over) = DivRem(dividendHigh, divisorHigh);
            Integer left = Subtract(Add(over << excess, dividendLow), Multiply(estimate, divisorLow));
            return left.IsNegative ? (Subtract(estimate, 1), Add(left, divisor)) : (estimate, left);
        }

        int half = quotientBits / 2;
        (BigInteger high, BigInteger low) = Split(dividend, half);
        (BigInteger upper, BigInteger carried) = DivRem(high, divisor);
        (Integer lower, Integer rest) = DivRem(Add(carried << half, low), divisor);
        return (Add(upper << half, lower), rest);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static Integer SquareRootAtOnce(Integer value, out Integer remainder)
    {
        // The value is shifted up by an even count, until it is two or three bits short of an even number of limbs.
        int bits = (int)((BigInteger)value).GetBitLength();
        int length = ((bits + 1) / (2 * Limbs.Bits)) + 1;
        int padding = ((2 * Limbs.Bits * length) - 2 - bits) / 2;
        Workspace.Room room;
        using var space = new Workspace(&room, (3 * length) + 1);
        ulong* limbs = space.Start + length;
        ulong* shifted = limbs + (2 * padding / Limbs.Bits);
        *limbs = 0;
        value.CopyTo(shifted);
        shifted[value.Length] = Limbs.ShiftLeft(shifted, value.Length, 2 * padding % Limbs.Bits);
        Limbs.SquareRoot(space.Start, limbs, length, padding);
        remainder = Integer.Of(limbs, length + 1, isNegative: false);
        return Integer.Of(space.Start, length, isNegative: false);
    }

    /// <summary>The root of the upper half gives half the digits, and one step of Newton's method the rest.</summary>
    private static Integer SquareRootInPieces(BigInteger value, out Integer remainder)
    {
        int shift = (int)((value.GetBitLength() - 1) / 4);
        BigInteger upper = SquareRoot(value >> (2 * shift), out _);
        Integer root = (BigInteger)Add(upper << shift, Divide(value >> shift, upper)) >> 1;
        remainder = Subtract(value, Multiply(root, root));
        if (!remainder.IsNegative)
        {
            return root;
        }

        Integer lower = Subtract(root, 1);
        remainder = Add(remainder, Add(root, lower));
        return lower;
    }
}
