using System;
using System.Numerics;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>
/// An exact fraction in lowest terms, with a positive denominator. Only one whose denominator
/// is above 1 is a Scheme value; <see cref="Narrow"/> sees to that.
/// </summary>
[SchemeData]
internal sealed partial class Ratio : CompoundNumber
{
    private Ratio(BigInteger numerator, BigInteger denominator) => (Numerator, Denominator) = (numerator, denominator);

    public BigInteger Numerator { get; }

    public BigInteger Denominator { get; }

    public static Ratio Widen(object rational) =>
        rational as Ratio ?? new Ratio(Integers.Widen(rational), BigInteger.One);

    /// <summary>The quotient of two integers, of which the second is not zero.</summary>
    public static Ratio Of(BigInteger numerator, BigInteger denominator)
    {
        BigInteger common = Bignums.Gcd(numerator, denominator);
        common = denominator.Sign < 0 ? -common : common;
        return new Ratio(Bignums.Divide(numerator, common), Bignums.Divide(denominator, common));
    }

    public object Narrow() => Denominator.IsOne ? Integers.Narrow(Numerator) : this;

    public Ratio Negate() => new(-Numerator, Denominator);

    public Ratio Invert() => Numerator.Sign < 0 ? new(-Denominator, -Numerator) : new(Denominator, Numerator);

    // Both operations cancel before they multiply, which keeps the operands of each gcd small.
    public Ratio Add(Ratio other, Site site)
    {
        BigInteger shared = Bignums.Gcd(Denominator, other.Denominator);
        BigInteger unshared = Bignums.Divide(Denominator, shared);
        BigInteger sum = Integers.Multiply(Numerator, Bignums.Divide(other.Denominator, shared), site)
            + Integers.Multiply(other.Numerator, unshared, site);
        BigInteger common = Bignums.Gcd(sum, shared);
        return new Ratio(
            Bignums.Divide(sum, common), Integers.Multiply(unshared, Bignums.Divide(other.Denominator, common), site));
    }

    public Ratio Multiply(Ratio other, Site site)
    {
        BigInteger first = Bignums.Gcd(Numerator, other.Denominator);
        BigInteger second = Bignums.Gcd(other.Numerator, Denominator);
        return new Ratio(
            Integers.Multiply(Bignums.Divide(Numerator, first), Bignums.Divide(other.Numerator, second), site),
            Integers.Multiply(Bignums.Divide(Denominator, second), Bignums.Divide(other.Denominator, first), site));
    }

    public Ratio Power(int exponent) => new(Bignums.Power(Numerator, exponent), Bignums.Power(Denominator, exponent));

    public int Compare(Ratio other) =>
        Bignums.Multiply(Numerator, other.Denominator).CompareTo(Bignums.Multiply(other.Numerator, Denominator));

    public BigInteger Round(MidpointRounding direction)
    {
        (BigInteger whole, BigInteger rest) = Bignums.DivRem(Numerator, Denominator);
        bool awayFromZero = direction switch
        {
            MidpointRounding.ToNegativeInfinity => rest.Sign < 0,
            MidpointRounding.ToPositiveInfinity => rest.Sign > 0,
            MidpointRounding.ToEven => (BigInteger.Abs(rest) << 1) + (whole.IsEven ? 0 : 1) > Denominator,
            _ => false,
        };
        return awayFromZero ? whole + rest.Sign : whole;
    }

    public override bool Equals(object? obj) =>
        obj is Ratio other && Numerator == other.Numerator && Denominator == other.Denominator;

    public override int GetHashCode() => HashCode.Combine(Numerator, Denominator);
}
