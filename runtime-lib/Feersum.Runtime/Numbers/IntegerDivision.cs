using System.Numerics;
using System.Runtime.CompilerServices;

namespace Feersum.CompilerServices;

/// <summary>
/// Division and divisors of integers. Inexact operands are made exact, and the result is rounded once.
/// </summary>
public static class IntegerDivision
{
    [Primitive("quotient", Effect.Pure, BuildTime.Runs)]
    [Primitive("truncate-quotient", Effect.Pure, BuildTime.Runs)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static object Quotient([Number] object left, [Number] object right, Site site) => CannotOverflow(left, right)
        ? Box.Fixnum(Unbox.Fixnum(left) / Unbox.Fixnum(right))
        : Divide(left, right, floored: false, wantsRemainder: false, site);

    [Primitive("remainder", Effect.Pure, BuildTime.Runs)]
    [Primitive("truncate-remainder", Effect.Pure, BuildTime.Runs)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static object Remainder([Number] object left, [Number] object right, Site site) =>
        CannotOverflow(left, right)
            ? Box.Fixnum(Unbox.Fixnum(left) % Unbox.Fixnum(right))
            : Divide(left, right, floored: false, wantsRemainder: true, site);

    [Primitive("floor-quotient", Effect.Pure, BuildTime.Runs)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static object FloorQuotient([Number] object left, [Number] object right, Site site)
    {
        if (!CannotOverflow(left, right))
        {
            return Divide(left, right, floored: true, wantsRemainder: false, site);
        }

        // For a negative n, the floor of n / d is ~(~n / d).
        long sign = Unbox.Fixnum(left) >> 63;
        return Box.Fixnum(((Unbox.Fixnum(left) ^ sign) / Unbox.Fixnum(right)) ^ sign);
    }

    [Primitive("modulo", Effect.Pure, BuildTime.Runs)]
    [Primitive("floor-remainder", Effect.Pure, BuildTime.Runs)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static object Modulo([Number] object left, [Number] object right, Site site)
    {
        if (!CannotOverflow(left, right))
        {
            return Divide(left, right, floored: true, wantsRemainder: true, site);
        }

        long rest = Unbox.Fixnum(left) % Unbox.Fixnum(right);
        return Box.Fixnum(rest + (Unbox.Fixnum(right) & (rest >> 63)));
    }

    [Primitive("truncate/", Effect.Pure, BuildTime.Runs)]
    public static object TruncateDivide([Number] object left, [Number] object right, Site site) =>
        CannotOverflow(left, right)
            ? new MultipleValues([Quotient(left, right, site), Remainder(left, right, site)])
            : DivideForBoth(left, right, floored: false, site);

    [Primitive("floor/", Effect.Pure, BuildTime.Runs)]
    public static object FloorDivide([Number] object left, [Number] object right, Site site) =>
        CannotOverflow(left, right)
            ? new MultipleValues([FloorQuotient(left, right, site), Modulo(left, right, site)])
            : DivideForBoth(left, right, floored: true, site);

    [Primitive("even?", Effect.Pure, BuildTime.Runs)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool IsEven([Number] object value, Site site) =>
        Is.Fixnum(value) ? (Unbox.Fixnum(value) & 1) == 0 : IsWideEven(value, site);

    [Primitive("odd?", Effect.Pure, BuildTime.Runs)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool IsOdd([Number] object value, Site site) => !IsEven(value, site);

    [Primitive("gcd", Effect.Pure, BuildTime.Runs)]
    public static long Gcd() => 0;

    [Primitive("lcm", Effect.Pure, BuildTime.Runs)]
    public static long Lcm() => 1;

    [Primitive("gcd", Effect.Pure, BuildTime.Runs)]
    [Primitive("lcm", Effect.Pure, BuildTime.Runs)]
    public static object Magnitude([Number] object value, Site site) => Gcd(value, Box.Fixnum(0), site);

    [Primitive("gcd", Effect.Pure, BuildTime.Runs, Arguments.Fold)]
    public static object Gcd([Number] object left, [Number] object right, Site site) =>
        left is long first and not long.MinValue && right is long second and not long.MinValue
            ? Box.Fixnum(FixnumGcd(first, second))
            : WideGcd(left, right, site);

    [Primitive("lcm", Effect.Pure, BuildTime.Runs, Arguments.Fold)]
    public static object Lcm([Number] object left, [Number] object right, Site site)
    {
        object common = Gcd(left, right, site);
        return Comparison.IsZero(common, site)
            ? common
            : Arithmetic.Abs(Arithmetic.Multiply(Quotient(left, common, site), right, site), site);
    }

    /// <summary>Neither operand is the least fixnum.</summary>
    internal static long FixnumGcd(long first, long second)
    {
        while (second != 0)
        {
            (first, second) = (second, first % second);
        }

        return long.Abs(first);
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static bool CannotOverflow(object left, object right) =>
        Is.Fixnum(left) && Is.Fixnum(right) && Unbox.Fixnum(right) > 0;

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static object Divide(object left, object right, bool floored, bool wantsRemainder, Site site)
    {
        (Integer quotient, Integer rest) = DivideExactly(left, right, floored, !wantsRemainder, wantsRemainder, site);
        return Result(wantsRemainder ? rest : quotient, left, right);
    }

    private static MultipleValues DivideForBoth(object left, object right, bool floored, Site site)
    {
        (Integer quotient, Integer rest) =
            DivideExactly(left, right, floored, wantsQuotient: true, wantsRemainder: true, site);
        return new MultipleValues([Result(quotient, left, right), Result(rest, left, right)]);
    }

    private static (Integer Quotient, Integer Remainder) DivideExactly(
        object left, object right, bool floored, bool wantsQuotient, bool wantsRemainder, Site site)
    {
        (Integer dividend, Integer divisor) = (Operand(left, site), Operand(right, site));
        bool mayRoundDown = floored && dividend.IsNegative != divisor.IsNegative;
        (Integer quotient, Integer rest) = divisor.IsZero
            ? throw site.DivisionByZero()
            : Bignums.DivRem(dividend, divisor, wantsQuotient, wantsRemainder || mayRoundDown);
        return mayRoundDown && !rest.IsZero
            ? (Bignums.Subtract(quotient, 1), Bignums.Add(rest, divisor))
            : (quotient, rest);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static bool IsWideEven(object value, Site site) => ((BigInteger)Operand(value, site)).IsEven;

    private static object WideGcd(object left, object right, Site site) =>
        Result(CommonDivisors.Gcd(Operand(left, site), Operand(right, site)), left, right);

    private static Integer Operand(object value, Site site) =>
        Is.Fixnum(value) || Integers.IsBignum(value) ? Integer.Of(value)
        : NumberPredicates.IsInteger(value) ? new BigInteger((double)value)
        : throw site.WrongType("an integer", value);

    private static object Result(Integer value, object left, object right) =>
        Is.Flonum(left) || Is.Flonum(right) ? Number.ToDouble(value.Narrow()) : value.Narrow();
}
