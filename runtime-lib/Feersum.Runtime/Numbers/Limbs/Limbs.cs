using System;
using System.Runtime.CompilerServices;
using System.Runtime.Intrinsics;
using System.Runtime.Intrinsics.X86;

namespace Feersum;

/// <summary>
/// Arithmetic on magnitudes, as runs of 64-bit limbs with the lowest first. The class library's limbs have 32 bits,
/// which makes four times the work of a product. This part has the operations that take linear time.
/// </summary>
internal static unsafe partial class Limbs
{
    public const int Bits = 64;

    /// <summary>These loops gain nothing from a profile, so the JIT compiles each once and not three times.</summary>
    public const MethodImplOptions Kernel = MethodImplOptions.AggressiveOptimization | MethodImplOptions.NoInlining;

    /// <summary>Most runs are too short to repay a call of the class library's copy.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static void Copy(ulong* target, ulong* source, nint length)
    {
        for (; length >= 2; length -= 2)
        {
            *(Vector128<ulong>*)(target + length - 2) = *(Vector128<ulong>*)(source + length - 2);
        }

        if (length != 0)
        {
            *target = *source;
        }
    }

    [MethodImpl(Kernel)]
    public static bool IsLess(ulong* left, ulong* right, nint length)
    {
        nint index = length - 1;
        while (index > 0 && left[index] == right[index])
        {
            index--;
        }

        return left[index] < right[index];
    }

    /// <summary>Adds a run to one that is at least as long, and returns the carry.</summary>
    [MethodImpl(Kernel)]
    public static ulong Add(ulong* target, nint targetLength, ulong* source, nint length)
    {
        ulong carry = 0;
        nint index = 0;
        for (; index < length; index++)
        {
            ulong limb = source[index];
            ulong partial = target[index] + limb;
            ulong sum = partial + carry;
            target[index] = sum;
            carry = Below(partial, limb) | Below(sum, partial);
        }

        for (; carry != 0 && index < targetLength; index++)
        {
            carry = Below(++target[index], 1);
        }

        return carry;
    }

    /// <summary>Subtracts a run from one that is at least as long, and returns the borrow.</summary>
    [MethodImpl(Kernel)]
    public static ulong Subtract(ulong* target, nint targetLength, ulong* source, nint length)
    {
        ulong borrow = 0;
        nint index = 0;
        for (; index < length; index++)
        {
            ulong limb = target[index];
            ulong partial = limb - source[index];
            target[index] = partial - borrow;
            borrow = Below(limb, partial) | Below(partial, borrow);
        }

        for (; borrow != 0 && index < targetLength; index++)
        {
            borrow = Below(target[index]--, 1);
        }

        return borrow;
    }

    /// <summary>Shifts by less than a limb, and returns the bits that leave.</summary>
    [MethodImpl(Kernel)]
    public static ulong ShiftLeft(ulong* limbs, nint length, int count)
    {
        ulong carried = 0;
        for (nint index = 0; count != 0 && index < length; index++)
        {
            ulong limb = limbs[index];
            limbs[index] = (limb << count) | carried;
            carried = limb >> -count;
        }

        return carried;
    }

    /// <summary>Shifts by less than a limb.</summary>
    [MethodImpl(Kernel)]
    public static void ShiftRight(ulong* limbs, nint length, int count)
    {
        ulong carried = 0;
        for (nint index = length - 1; count != 0 && index >= 0; index--)
        {
            ulong limb = limbs[index];
            limbs[index] = (limb >> count) | carried;
            carried = limb << -count;
        }
    }

    /// <summary>Writes a multiple of a run, and returns the limb that is carried out.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static ulong SetMultiple(ulong* target, ulong* source, ulong factor, nint length)
    {
        ulong carry = 0;
        for (nint index = 0; index < length; index++)
        {
            ulong sum = (factor * source[index]) + carry;
            carry = HighProduct(factor, source[index]) + Below(sum, carry);
            target[index] = sum;
        }

        return carry;
    }

    /// <summary>Adds a multiple of a run, and returns the limb that is carried out.</summary>
    [MethodImpl(Kernel)]
    private static ulong AddMultiple(ulong* target, ulong* source, ulong factor, nint length)
    {
        ulong carry = 0;
        for (nint index = 0; index < length; index++)
        {
            // The carry comes in last, since all else can be done before it is known.
            ulong limb = target[index];
            ulong partial = limb + (factor * source[index]);
            ulong high = HighProduct(factor, source[index]) + Below(partial, limb);
            ulong sum = partial + carry;
            target[index] = sum;
            carry = high + Below(sum, partial);
        }

        return carry;
    }

    /// <summary>Subtracts a multiple of a run, and returns the limb that is borrowed.</summary>
    [MethodImpl(Kernel)]
    private static ulong SubtractMultiple(ulong* target, ulong* source, ulong factor, nint length)
    {
        ulong borrow = 0;
        for (nint index = 0; index < length; index++)
        {
            ulong limb = target[index];
            ulong partial = limb - (factor * source[index]);
            ulong high = HighProduct(factor, source[index]) + Below(limb, partial);
            target[index] = partial - borrow;
            borrow = high + Below(partial, borrow);
        }

        return borrow;
    }

    /// <summary>Multiplying again for the low limb is quicker than taking both, which goes through memory.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static ulong HighProduct(ulong left, ulong right) =>
        Bmi2.X64.IsSupported ? Bmi2.X64.MultiplyNoFlags(left, right) : Math.BigMul(left, right, out _);

    /// <summary>One or zero, with no branch, since carries can't be predicted.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static ulong Below(ulong left, ulong right) => left < right ? 1U : 0U;
}
