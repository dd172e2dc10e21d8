using System;

namespace Feersum.CompilerServices;

/// <summary>The procedures of <c>(scheme complex)</c>.</summary>
public static class ComplexParts
{
    [Primitive("make-rectangular", Effect.Pure, BuildTime.Runs, traits: Trait.MakesComplex)]
    public static object MakeRectangular([Number] object real, [Number] object imaginary, Site site)
    {
        (real, imaginary) = (Number.ExpectReal(real, site), Number.ExpectReal(imaginary, site));
        return Number.IsExactZero(imaginary) ? real
            : Is.Flonum(real) || Is.Flonum(imaginary)
                ? new InexactComplex(Number.ToDouble(real), Number.ToDouble(imaginary))
            : new ExactComplex(real, imaginary);
    }

    [Primitive("make-polar", Effect.Pure, BuildTime.Runs, traits: Trait.MakesComplex)]
    public static object MakePolar([Number] object magnitude, [Number] object angle, Site site)
    {
        (magnitude, angle) = (Number.ExpectReal(magnitude, site), Number.ExpectReal(angle, site));
        if (Number.IsExactZero(angle) || Number.IsExactZero(magnitude))
        {
            return magnitude;
        }

        (double sine, double cosine) = (Angles.Sin(angle), Angles.Cos(angle));
        return Is.Flonum(magnitude)
            ? new InexactComplex(
                ComplexFunctions.Times(cosine, Unbox.Flonum(magnitude)),
                ComplexFunctions.Times(sine, Unbox.Flonum(magnitude)))
            : Arithmetic.Multiply(magnitude, new InexactComplex(cosine, sine), site);
    }

    [Primitive("real-part", Effect.Pure, BuildTime.Runs)]
    public static object RealPart([Number] object value, Site site) => value switch
    {
        InexactComplex inexact => inexact.Real,
        ExactComplex exact => exact.Real,
        _ => Number.ExpectNumber(value, site),
    };

    [Primitive("imag-part", Effect.Pure, BuildTime.Runs)]
    public static object ImaginaryPart([Number] object value, Site site) => value switch
    {
        InexactComplex inexact => inexact.Imaginary,
        _ => Number.ExpectNumber(value, site) is ExactComplex exact ? exact.Imaginary : Box.Fixnum(0),
    };

    [Primitive("magnitude", Effect.Pure, BuildTime.Runs)]
    public static object Magnitude([Number] object value, Site site) => value switch
    {
        InexactComplex inexact => ComplexFunctions.Magnitude(inexact.Real, inexact.Imaginary),
        ExactComplex exact => Powers.Sqrt(exact.Norm(site), site),
        _ => Arithmetic.Abs(value, site),
    };

    [Primitive("angle", Effect.Pure, BuildTime.Runs)]
    public static object Angle([Number] object value, Site site) =>
        Number.IsNonReal(value) || Is.Flonum(value)
            ? Transcendental.Atan(ImaginaryPart(value, site), RealPart(value, site), site)
        : Comparison.IsNegative(value, site) ? Math.PI
        : Box.Fixnum(0);
}
