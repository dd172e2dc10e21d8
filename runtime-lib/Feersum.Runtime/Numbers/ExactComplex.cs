using System;
using Feersum.CompilerServices;
using static Feersum.CompilerServices.Arithmetic;

namespace Feersum;

/// <summary>
/// A complex number with exact rational parts. Only one whose imaginary part is not zero is a
/// Scheme value; <see cref="Narrow"/> sees to that.
/// </summary>
internal sealed class ExactComplex(object real, object imaginary) : CompoundNumber
{
    public object Real => real;

    public object Imaginary => imaginary;

    public static ExactComplex Widen(object exact) => exact as ExactComplex ?? new ExactComplex(exact, Box.Fixnum(0));

    public object Narrow() => Number.IsExactZero(imaginary) ? real : this;

    public ExactComplex Plus(ExactComplex other, Site site) =>
        new(Add(real, other.Real, site), Add(imaginary, other.Imaginary, site));

    public ExactComplex Minus(ExactComplex other, Site site) =>
        new(Subtract(real, other.Real, site), Subtract(imaginary, other.Imaginary, site));

    public ExactComplex Times(ExactComplex other, Site site) => new(
        Subtract(Multiply(real, other.Real, site), Multiply(imaginary, other.Imaginary, site), site),
        Add(Multiply(real, other.Imaginary, site), Multiply(imaginary, other.Real, site), site));

    public ExactComplex Invert(Site site)
    {
        object norm = Norm(site);
        return new ExactComplex(Divide(real, norm, site), Divide(Negate(imaginary, site), norm, site));
    }

    /// <summary>The square of the magnitude.</summary>
    public object Norm(Site site) => Add(Square(real, site), Square(imaginary, site), site);

    public override bool Equals(object? obj) =>
        obj is ExactComplex other && real.Equals(other.Real) && imaginary.Equals(other.Imaginary);

    public override int GetHashCode() => HashCode.Combine(real, imaginary);
}
