using System;
using System.Numerics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>
/// An exact integer on its way to or from <see cref="Limbs"/>. Making one from a fixnum or a <see cref="BigInteger"/>
/// allocates nothing. Only this type knows how the class library stores a number.
/// </summary>
internal readonly unsafe struct Integer
{
    /// <summary>On a later .NET than the one that <see cref="Layout"/> describes, numbers are copied.</summary>
    private static readonly bool IsLayoutKnown = Environment.Version.Major == 10;

    /// <summary>The magnitude, lowest word first and with no leading zero, or null if the value is a fixnum.</summary>
    private readonly uint[]? words;

    /// <summary>The fixnum, or else the sign.</summary>
    private readonly long small;

    private Integer(uint[]? words, long small)
    {
        this.words = words;
        this.small = small;
    }

    public bool IsFixnum => words is null;

    public long Fixnum => small;

    public bool IsNegative => small < 0;

    public bool IsZero => small == 0;

    public bool IsOne => words is null && small == 1;

    /// <summary>The number of limbs in the magnitude. Zero has one.</summary>
    public int Length => words is null ? 1 : (words.Length + 1) >> 1;

    public static implicit operator Integer(long value) => new(null, value);

    public static implicit operator Integer(BigInteger value)
    {
        if (!IsLayoutKnown)
        {
            return Copy(value);
        }

        Layout parts = Unsafe.As<BigInteger, Layout>(ref value);
        return parts.Words is null ? parts.Sign
            : parts.Words.Length > 2 || value < long.MinValue || value > long.MaxValue ? new(parts.Words, parts.Sign)
            : (Integer)(long)value;
    }

    public static implicit operator BigInteger(Integer value) => value.words is null ? value.small : value.ToBignum();

    public static Integer operator -(Integer value) =>
        (value.words is null ? value.small != long.MinValue : value.Length > 1)
            ? new(value.words, -value.small)
            : Bignums.Subtract(0, value);

    /// <summary>This polls, because arithmetic is inlined and so is preceded by no poll.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static Integer Of(object integer)
    {
        Polling.Poll();
        if (Is.Fixnum(integer))
        {
            return Unbox.Fixnum(integer);
        }

        var bignum = (BigInteger)integer;
        Layout parts = Unsafe.As<BigInteger, Layout>(ref bignum);
        return IsLayoutKnown ? new(parts.Words, parts.Sign) : Copy((BigInteger)integer);
    }

    public static int Compare(Integer left, Integer right) => (left.IsFixnum, right.IsFixnum) switch
    {
        (true, true) => left.small.CompareTo(right.small),
        (true, false) => (int)-right.small,
        (false, true) => (int)left.small,
        _ => BigInteger.Compare(left, right),
    };

    /// <summary>The magnitude has at least one limb, and may have leading zeros.</summary>
    [MethodImpl(Limbs.Kernel)]
    public static Integer Of(ulong* limbs, int length, bool isNegative)
    {
        while (length > 1 && limbs[length - 1] == 0)
        {
            length--;
        }

        ulong top = limbs[length - 1];
        if (length == 1 && top <= (isNegative ? 1UL << 63 : long.MaxValue))
        {
            return isNegative ? -(long)top : (long)top;
        }

        uint[] words = new uint[(2 * length) - (top >> 32 == 0 ? 1 : 0)];
        words[^1] = (uint)(top >> 32);
        words[(2 * length) - 2] = (uint)top;
        fixed (uint* first = words)
        {
            Limbs.Copy((ulong*)first, limbs, length - 1);
        }

        return new(words, isNegative ? -1 : 1);
    }

    /// <summary>Writes the <see cref="Length"/> limbs of the magnitude.</summary>
    [MethodImpl(Limbs.Kernel)]
    public void CopyTo(ulong* limbs)
    {
        if (words is null)
        {
            *limbs = (ulong)(small < 0 ? -small : small);
            return;
        }

        int whole = words.Length >> 1;
        fixed (uint* first = words)
        {
            Limbs.Copy(limbs, (ulong*)first, whole);
        }

        if ((words.Length & 1) != 0)
        {
            limbs[whole] = words[^1];
        }
    }

    public bool SharesWords(Integer other) => words is not null && words == other.words;

    /// <summary>The Scheme value.</summary>
    public object Narrow() => words is null ? Box.Fixnum(small) : ToBignum();

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static Integer Copy(BigInteger value)
    {
        if (value >= long.MinValue && value <= long.MaxValue)
        {
            return (long)value;
        }

        byte[] bytes = BigInteger.Abs(value).ToByteArray(isUnsigned: true);
        uint[] words = new uint[(bytes.Length + 3) / 4];
        bytes.CopyTo(MemoryMarshal.AsBytes(words.AsSpan()));
        return new(words, value.Sign);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static BigInteger Copy(uint[] words, long sign) =>
        new BigInteger(MemoryMarshal.AsBytes(words.AsSpan()), isUnsigned: true) * sign;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private BigInteger ToBignum()
    {
        var parts = new Layout { Sign = (int)small, Words = words };
        return IsLayoutKnown ? Unsafe.As<Layout, BigInteger>(ref parts) : Copy(words!, small);
    }

    /// <summary>The fields of a <see cref="BigInteger"/>. One that has no words keeps its value in its sign.</summary>
    private struct Layout
    {
        public int Sign;
        public uint[]? Words;
    }
}
