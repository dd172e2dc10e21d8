using System;
using System.Collections.Generic;
using System.Globalization;
using System.Numerics;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>
/// Integers as digits. Long ones are split in halves, which makes the work that of a few multiplications.
/// </summary>
internal static class Digits
{
    public const int GreatestRadix = 36;

    /// <summary>A sign and 64 binary digits.</summary>
    public const int LongestFixnum = 65;

    /// <summary>
    /// The class library takes quadratic time over decimal digits, but is the quickest for up to this many.
    /// </summary>
    private const int ShortDecimal = 512;

    /// <summary>So many digits make a fixnum in any radix.</summary>
    private const int ShortRun = 11;

    private const string Alphabet = "0123456789abcdefghijklmnopqrstuvwxyz";

    /// <summary>The number of digits at the start of the text.</summary>
    public static int Count(ReadOnlySpan<char> text, int radix)
    {
        int count = 0;
        while (count < text.Length && ValueOf(text[count]) < radix)
        {
            count++;
        }

        return count;
    }

    /// <summary>The exact integer that a run of valid digits stands for.</summary>
    public static object Read(ReadOnlySpan<char> digits, int radix)
    {
        long value = 0;
        foreach (char digit in digits)
        {
            if (value >= long.MaxValue / GreatestRadix)
            {
                return ReadWide(digits, radix);
            }

            value = (value * radix) + ValueOf(digit);
        }

        return Box.Fixnum(value);
    }

    public static string Write(object integer, int radix) => integer is long fixnum
        ? new string(Write(fixnum, radix, stackalloc char[LongestFixnum]))
        : WriteBignum(integer, radix);

    /// <summary>Writes at the end of the buffer, and returns the part that it used.</summary>
    public static ReadOnlySpan<char> Write(long value, int radix, Span<char> buffer)
    {
        int start = buffer.Length;
        ulong rest = (ulong)(value < 0 ? -value : value);
        do
        {
            // Dividing by a constant is several times quicker.
            ulong next = radix == 10 ? rest / 10 : rest / (ulong)radix;
            buffer[--start] = Alphabet[(int)(rest - (next * (ulong)radix))];
            rest = next;
        }
        while (rest != 0);

        if (value < 0)
        {
            buffer[--start] = '-';
        }

        return buffer[start..];
    }

    private static int ValueOf(char digit) =>
        char.IsAsciiDigit(digit) ? digit - '0' : char.IsAsciiLetter(digit) ? (digit | ' ') - 'a' + 10 : GreatestRadix;

    private static object ReadWide(ReadOnlySpan<char> digits, int radix) =>
        Integers.Narrow(new Halving(radix).Read(digits));

    private static string WriteBignum(object bignum, int radix)
    {
        var value = (BigInteger)bignum;
        double mostDigits = (value.GetBitLength() / Math.Log2(radix)) + 2;
        if (radix == 10 && mostDigits <= ShortDecimal)
        {
            return value.ToString(CultureInfo.InvariantCulture);
        }

        char[] digits = new char[(int)mostDigits];
        Array.Fill(digits, '0');
        new Halving(radix).Write(BigInteger.Abs(value), digits);
        return string.Concat(value.Sign < 0 ? "-" : "", digits.AsSpan().TrimStart('0'));
    }

    /// <summary>
    /// One conversion. A power of the radix is an odd number and a shift, so a radix such as 16 needs only shifts.
    /// </summary>
    private sealed class Halving(int radix)
    {
        private readonly int twos = int.TrailingZeroCount(radix);

        private readonly Dictionary<int, BigInteger> oddPowers = [];

        public BigInteger Read(ReadOnlySpan<char> digits)
        {
            if (digits.Length <= ShortRun)
            {
                return (long)Digits.Read(digits, radix);
            }

            if (radix == 10 && digits.Length <= ShortDecimal)
            {
                return BigInteger.Parse(digits, NumberStyles.None, CultureInfo.InvariantCulture);
            }

            Polling.Poll();
            int lowCount = digits.Length / 2;
            BigInteger high = Bignums.Multiply(Read(digits[..^lowCount]), OddPower(lowCount));
            return (high << (twos * lowCount)) + Read(digits[^lowCount..]);
        }

        /// <summary>Writes a value that is not negative at the end of a run of zeros.</summary>
        public void Write(BigInteger value, Span<char> digits)
        {
            if (value <= long.MaxValue)
            {
                Digits.Write((long)value, radix, digits);
            }
            else if (radix == 10 && digits.Length <= ShortDecimal)
            {
                string text = value.ToString(CultureInfo.InvariantCulture);
                text.CopyTo(digits[^text.Length..]);
            }
            else
            {
                Polling.Poll();
                int lowCount = digits.Length / 2;
                (BigInteger upper, BigInteger shifted) = Bignums.Split(value, twos * lowCount);
                (BigInteger high, BigInteger rest) = Bignums.DivRem(upper, OddPower(lowCount));
                Write(high, digits[..^lowCount]);
                Write((rest << (twos * lowCount)) + shifted, digits[^lowCount..]);
            }
        }

        private BigInteger OddPower(int exponent) =>
            oddPowers.TryGetValue(exponent, out BigInteger power)
                ? power
                : oddPowers[exponent] = Bignums.Power(radix >> twos, exponent);
    }
}
