using System;
using System.Runtime.CompilerServices;
using Feersum.CompilerServices;

namespace Feersum;

internal static unsafe partial class Limbs
{
    /// <summary>With a shorter operand than this, long multiplication is quicker than Karatsuba's method.</summary>
    private const int LeastHalved = 32;

    /// <summary>In a shorter square, it saves nothing to find each cross product only once.</summary>
    private const int LeastSquared = 8;

    /// <summary>How many spare limbs a product needs: four for each that it halves, and a few at each level.</summary>
    public static int SpareForProduct(int longer, int shorter) => shorter < LeastHalved ? 0 : (4 * longer) + 512;

    /// <summary>The left operand is at least as long as the right. The product is as long as both together.</summary>
    [MethodImpl(Kernel)]
    public static void Multiply(
        ulong* product, ulong* left, int leftLength, ulong* right, int rightLength, ulong* spare)
    {
        if (rightLength >= LeastHalved)
        {
            MultiplyHalves(product, left, leftLength, right, rightLength, spare);
        }
        else if (left == right && leftLength >= LeastSquared)
        {
            Square(product, left, leftLength);
        }
        else
        {
            product[leftLength] = SetMultiple(product, left, right[0], leftLength);
            for (int row = 1; row < rightLength; row++)
            {
                Polling.Poll();
                product[leftLength + row] = AddMultiple(product + row, left, right[row], leftLength);
            }
        }
    }

    /// <summary>Twice the cross products, plus the square of each limb.</summary>
    [MethodImpl(Kernel)]
    private static void Square(ulong* square, ulong* limbs, nint length)
    {
        square[0] = 0;
        square[length] = SetMultiple(square + 1, limbs + 1, limbs[0], length - 1);
        for (nint row = 1; row < length; row++)
        {
            square[length + row] = AddMultiple(square + (2 * row) + 1, limbs + row + 1, limbs[row], length - row - 1);
        }

        ShiftLeft(square, 2 * length, 1);
        ulong carry = 0;
        for (nint index = 0; index < length; index++, square += 2)
        {
            ulong high = Math.BigMul(limbs[index], limbs[index], out ulong low);

            // No square ends in a limb of ones, so the carry fits.
            low += carry;
            square[0] += low;
            high += Below(square[0], low);
            square[1] += high;
            carry = Below(square[1], high);
        }
    }

    /// <summary>Karatsuba's method.</summary>
    private static void MultiplyHalves(
        ulong* product, ulong* left, int leftLength, ulong* right, int rightLength, ulong* spare)
    {
        Polling.Poll();
        int half = (leftLength + 1) / 2;
        int upperLength = leftLength + rightLength - half;
        if (rightLength <= half)
        {
            Multiply(product, left, half, right, rightLength, spare);
            Copy(spare, product + half, rightLength);
            if (leftLength - half >= rightLength)
            {
                Multiply(product + half, left + half, leftLength - half, right, rightLength, spare + rightLength);
            }
            else
            {
                Multiply(product + half, right, rightLength, left + half, leftLength - half, spare + rightLength);
            }

            Add(product + half, upperLength, spare, rightLength);
            return;
        }

        Multiply(product, left, half, right, half, spare);
        Multiply(product + (2 * half), left + half, leftLength - half, right + half, rightLength - half, spare);

        int sumLength = half + 1;
        ulong* middle = spare + (2 * sumLength);
        ulong* leftSum = AddHalves(spare, left, leftLength, half);
        ulong* rightSum = left == right ? leftSum : AddHalves(spare + sumLength, right, rightLength, half);
        Multiply(middle, leftSum, sumLength, rightSum, sumLength, middle + (2 * sumLength));
        Subtract(middle, 2 * sumLength, product, 2 * half);
        Subtract(middle, 2 * sumLength, product + (2 * half), upperLength - half);
        Add(product + half, upperLength, middle, Math.Min(2 * sumLength, upperLength));
    }

    private static ulong* AddHalves(ulong* sum, ulong* limbs, int length, int half)
    {
        Copy(sum, limbs, half);
        sum[half] = Add(sum, half, limbs + half, length - half);
        return sum;
    }
}
