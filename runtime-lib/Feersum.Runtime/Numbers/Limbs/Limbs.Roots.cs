using System;
using System.Runtime.CompilerServices;

namespace Feersum;

internal static unsafe partial class Limbs
{
    /// <summary>
    /// The square root of a value of twice <paramref name="length"/> limbs, of which the top one has two or three
    /// leading zeros. The remainder is left in the value's lowest <paramref name="length"/> limbs and one more.
    /// </summary>
    /// <param name="padding">The root is for the value shifted right by twice this, which is less than a limb.</param>
    [MethodImpl(Kernel)]
    public static void SquareRoot(ulong* root, ulong* value, nint length, int padding)
    {
        // This is a long division by twice the root so far, to which each new digit is appended.
        root[length - 1] = 2 * SquareRootWide(value + (2 * length) - 2);
        for (nint place = length - 2; place >= 0; place--)
        {
            ulong* window = value + (2 * place);
            ulong* divisor = root + place;
            nint count = length - place;
            *divisor = 0;
            ulong digit = *divisor = EstimateDigit(window + count, root + length - 1);
            ulong excess = window[count] - SubtractMultiple(window, divisor, digit, count);
            while (excess != 0)
            {
                excess += Add(window, count, divisor, count);
                *divisor = --digit;
                excess += Add(window, count, divisor, 1);
            }

            *divisor += digit;
            ulong carry = Below(*divisor, digit);
            Add(divisor + 1, count - 1, &carry, 1);
        }

        // To drop d from a root r adds 2rd - d² to the remainder, and d² is too small to outlast the shift.
        ulong dropped = (*root >> 1) & ((1UL << padding) - 1);
        value[length] = AddMultiple(value, root, dropped, length);
        ShiftRight(root, length, 1);
        ShiftRight(root, length, padding);
        ShiftRight(value, length + 1, padding);
        ShiftRight(value, length + 1, padding);
    }

    /// <summary>The root of two limbs, whose remainder replaces the lower.</summary>
    private static ulong SquareRootWide(ulong* value)
    {
        // One step of Newton's method takes the 53 bits of a flonum to the root, or to one above it.
        ulong root = (ulong)Math.Clamp(Math.Sqrt(value[1]) * (1L << 32), 1L << 62, (1UL << 63) - 1024);
        ulong quotient = DivideWide((value[1] << 1) | (value[0] >> 63), value[0] << 1, 2 * root);
        root += (ulong)((long)(quotient - root) >> 1);
        ulong high = Math.BigMul(root, root, out ulong low);
        root -= high > value[1] || (high == value[1] && low > value[0]) ? 1U : 0U;
        value[0] -= root * root;
        return root;
    }
}
