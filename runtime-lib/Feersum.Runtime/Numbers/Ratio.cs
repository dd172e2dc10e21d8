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
    private readonly Integer top;
    private readonly Integer bottom;

    private Ratio(Integer top, Integer bottom) => (this.top, this.bottom) = (top, bottom);

    public BigInteger Numerator => top;

    public BigInteger Denominator => bottom;

    public static Ratio Widen(object rational) => rational as Ratio ?? new Ratio(Integer.Of(rational), 1);

    /// <summary>The quotient of two integers, of which the second is not zero.</summary>
    public static Ratio Of(Integer numerator, Integer denominator)
    {
        Integer common = CommonDivisors.Gcd(numerator, denominator);
        common = denominator.IsNegative ? -common : common;
        return new Ratio(Cancel(numerator, common), Cancel(denominator, common));
    }

    public object Narrow() => bottom.IsOne ? top.Narrow() : this;

    public Ratio Negate() => new(-top, bottom);

    public Ratio Invert() => top.IsNegative ? new(-bottom, -top) : new(bottom, top);

    // Both operations cancel before they multiply, which keeps the operands of each gcd small.
    public Ratio Add(Ratio other, Site site)
    {
        Integer shared = CommonDivisors.Gcd(bottom, other.bottom);
        Integer unshared = Cancel(bottom, shared);
        Integer sum = Bignums.Add(
            Integers.Multiply(top, Cancel(other.bottom, shared), site), Integers.Multiply(other.top, unshared, site));
        Integer common = CommonDivisors.Gcd(sum, shared);
        return new Ratio(Cancel(sum, common), Integers.Multiply(unshared, Cancel(other.bottom, common), site));
    }

    public Ratio Multiply(Ratio other, Site site)
    {
        Integer first = CommonDivisors.Gcd(top, other.bottom);
        Integer second = CommonDivisors.Gcd(other.top, bottom);
        return new Ratio(
            Integers.Multiply(Cancel(top, first), Cancel(other.top, second), site),
            Integers.Multiply(Cancel(bottom, second), Cancel(other.bottom, first), site));
    }

    public Ratio Power(int exponent) => new(Bignums.Power(top, exponent), Bignums.Power(bottom, exponent));

    public int Compare(Ratio other) =>
        Integer.Compare(Bignums.Multiply(top, other.bottom), Bignums.Multiply(other.top, bottom));

    public BigInteger Round(MidpointRounding direction)
    {
        (BigInteger whole, BigInteger rest) = Bignums.DivRem(top, bottom);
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

    private static Integer Cancel(Integer value, Integer factor) =>
        factor.IsOne ? value : Bignums.Divide(value, factor);
}
