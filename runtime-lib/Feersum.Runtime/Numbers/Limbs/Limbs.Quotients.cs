using System;
using System.Runtime.CompilerServices;
using System.Runtime.Intrinsics.X86;
using Feersum.CompilerServices;

namespace Feersum;

internal static unsafe partial class Limbs
{
    /// <summary>
    /// Knuth's Algorithm D. The divisor's top bit is set, and its top limb is above the dividend's.
    /// The remainder is left in the dividend's lowest limbs, and the quotient in the others.
    /// </summary>
    [MethodImpl(Kernel)]
    public static void Divide(ulong* dividend, nint dividendLength, ulong* divisor, nint length)
    {
        if (length == 1)
        {
            ulong rest = dividend[dividendLength - 1];
            for (nint index = dividendLength - 1; index > 0; index--)
            {
                ulong limb = dividend[index - 1];
                dividend[index] = DivideWide(rest, limb, *divisor);
                rest = limb - (dividend[index] * *divisor);
            }

            *dividend = rest;
            return;
        }

        for (ulong* window = dividend + dividendLength - length - 1; window >= dividend; window--)
        {
            Polling.Poll();
            ulong digit = EstimateDigit(window + length, divisor + length - 1);
            if (digit != 0 && SubtractMultiple(window, divisor, digit, length) > window[length])
            {
                digit--;
                Add(window, length, divisor, length);
            }

            window[length] = digit;
        }
    }

    /// <summary>
    /// Divides the three limbs that end at one place by the two that end at another, giving the greatest limb if the
    /// quotient is more. In a long division that is the next digit, or rarely one too many.
    /// </summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static ulong EstimateDigit(ulong* dividend, ulong* divisor)
    {
        ulong top = *divisor;
        bool isGreatest = *dividend >= top;
        ulong digit = isGreatest ? ulong.MaxValue : DivideWide(*dividend, dividend[-1], top);
        ulong rest = dividend[-1] - (digit * top);
        for (bool restFits = !isGreatest || rest >= top; restFits; restFits = rest >= top)
        {
            ulong high = HighProduct(digit, divisor[-1]);
            if (high < rest || (high == rest && digit * divisor[-1] <= dividend[-2]))
            {
                break;
            }

            digit--;
            rest += top;
        }

        return digit;
    }

    /// <summary>Divides two limbs by one, which has its top bit set and is above the higher of them.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static ulong DivideWide(ulong high, ulong low, ulong divisor) =>
#pragma warning disable SYSLIB5004 // The instruction is marked experimental only for how well the JIT uses it.
        X86Base.X64.IsSupported ? X86Base.X64.DivRem(low, high, divisor).Quotient : DivideByHalves(high, low, divisor);
#pragma warning restore SYSLIB5004

    /// <summary>The same long division, with digits of half a limb.</summary>
    private static ulong DivideByHalves(ulong high, ulong low, ulong divisor)
    {
        const int Half = Bits / 2;
        ulong quotient = 0;
        for (int step = 0; step < 2; step++, low <<= Half)
        {
            (ulong digit, ulong rest) = Math.DivRem(high, divisor >> Half);
            while (rest <= uint.MaxValue && digit * (uint)divisor > ((rest << Half) | (low >> Half)))
            {
                digit--;
                rest += divisor >> Half;
            }

            high = ((high << Half) | (low >> Half)) - (digit * divisor);
            quotient = (quotient << Half) | digit;
        }

        return quotient;
    }
}
