using System;
using System.Numerics;
using System.Runtime.CompilerServices;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>A complex number whose parts are flonums. It is not real even if its imaginary part is zero.</summary>
internal sealed class InexactComplex(double real, double imaginary) : CompoundNumber
{
    public InexactComplex(Complex value)
        : this(value.Real, value.Imaginary)
    {
    }

    // A field of type Complex would load its assembly whenever a value is tested for this class.
    public double Real => real;

    public double Imaginary => imaginary;

    public Complex Value => new(real, imaginary);

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static Complex Widen(object number) => number switch
    {
        InexactComplex inexact => inexact.Value,
        ExactComplex exact => new Complex(Number.ToDouble(exact.Real), Number.ToDouble(exact.Imaginary)),
        _ => new Complex(Number.ToDouble(number), 0),
    };

    // A real operand has no imaginary part. Giving it a zero would make a NaN of an infinity, and lose the sign of a
    // zero.
    public static InexactComplex Add(object left, object right, Site site)
    {
        if (left is InexactComplex first && right is InexactComplex second)
        {
            return new(first.Value + second.Value);
        }

        (object leftPart, object rightPart) =
            (ComplexParts.ImaginaryPart(left, site), ComplexParts.ImaginaryPart(right, site));
        return Of(
            Arithmetic.Add(ComplexParts.RealPart(left, site), ComplexParts.RealPart(right, site), site),
            !Number.IsNonReal(left) ? rightPart
            : !Number.IsNonReal(right) ? leftPart
            : Arithmetic.Add(leftPart, rightPart, site));
    }

    public static InexactComplex Multiply(object left, object right, Site site)
    {
        if (!Number.IsNonReal(left) || !Number.IsNonReal(right))
        {
            return Number.IsNonReal(left)
                ? ByParts(Arithmetic.Multiply, left, right, site)
                : ByParts(Arithmetic.Multiply, right, left, site);
        }

        Complex product = Widen(left) * Widen(right);
        bool isSound = Complex.IsFinite(product) && !Flonums.IsOutOfRange(left) && !Flonums.IsOutOfRange(right);
        return isSound ? new(product) : Exactly(Tower.Multiply, left, right, site) ?? new(Clamp(left) * Clamp(right));
    }

    public static InexactComplex Divide(object left, object right, Site site)
    {
        if (!Number.IsNonReal(right))
        {
            return ByParts(Arithmetic.Divide, left, right, site);
        }

        (Complex dividend, Complex divisor) = (Clamp(left), Clamp(right));
        if (divisor == Complex.Zero)
        {
            return new(dividend.Real / divisor.Real, dividend.Imaginary / divisor.Real);
        }

        if (Complex.IsInfinity(divisor) && Complex.IsFinite(dividend))
        {
            Complex direction =
                new Complex(Math.Sign(dividend.Real), Math.Sign(dividend.Imaginary)) / Direction(divisor);
            return new(0 * direction.Real, 0 * direction.Imaginary);
        }

        bool isSound = IsModerate(dividend.Real)
            && IsModerate(dividend.Imaginary)
            && IsModerate(divisor.Real)
            && IsModerate(divisor.Imaginary);
        return isSound ? new(dividend / divisor) : Exactly(Tower.Divide, left, right, site) ?? new(dividend / divisor);
    }

    public override bool Equals(object? obj) =>
        obj is InexactComplex other && Flonums.AreSame(Real, other.Real) && Flonums.AreSame(Imaginary, other.Imaginary);

    public override int GetHashCode() => Value.GetHashCode();

    private static InexactComplex Of(object real, object imaginary) =>
        new(Number.ToDouble(real), Number.ToDouble(imaginary));

    private static InexactComplex ByParts(
        Func<object, object, Site, object> operation,
        object complex,
        object real,
        Site site) =>
        Of(
            operation(ComplexParts.RealPart(complex, site), real, site),
            operation(ComplexParts.ImaginaryPart(complex, site), real, site));

    /// <summary>
    /// For operands on which the usual formula might overflow or underflow halfway. Null unless both are finite.
    /// </summary>
    private static InexactComplex? Exactly(
        Func<object, object, Site, object> operation,
        object left,
        object right,
        Site site) =>
        NumberPredicates.IsFinite(left, site) && NumberPredicates.IsFinite(right, site)
            ? new(Widen(Tower.Exactly(operation, left, right, site)))
            : null;

    private static Complex Clamp(object number) =>
        number is InexactComplex inexact ? inexact.Value
        : number is ExactComplex exact ? new(Flonums.Clamp(exact.Real), Flonums.Clamp(exact.Imaginary))
        : new(Flonums.Clamp(number), 0);

    private static bool IsModerate(double part) => Math.Abs(part) is 0 or (> 1e-100 and < 1e100);

    private static Complex Direction(Complex infinity) => new(
        Math.CopySign(double.IsInfinity(infinity.Real) ? 1 : 0, infinity.Real),
        Math.CopySign(double.IsInfinity(infinity.Imaginary) ? 1 : 0, infinity.Imaginary));
}
