using System;
using System.Numerics;

namespace Feersum;

/// <summary>
/// Elementary functions of complex flonums. The class library's overflow early, lose a part that is small beside
/// the other, and ignore the signs of zeros. The formulas are from Kahan, "Branch Cuts for Complex Elementary
/// Functions".
/// </summary>
internal static class ComplexFunctions
{
    /// <summary>Up to this, <c>e^x</c> is finite.</summary>
    private const double GreatestExponent = 709;

    /// <summary>Beyond this, 1 is nothing beside a number, and its square is still finite.</summary>
    private const double Far = 1e100;

    /// <summary>A product in which a part that is zero stays so, even if the factor is infinite.</summary>
    public static double Times(double part, double factor) =>
        part == 0 && double.IsInfinity(factor) ? part * Math.Sign(factor) : part * factor;

    /// <summary>The rounding of the sum cancels in the quotient. The class library's method just adds 1.</summary>
    public static double LogOfOnePlus(double x)
    {
        double sum = 1 + x;
        return sum == 1 || double.IsPositiveInfinity(sum) ? x : Math.Log(sum) * (x / (sum - 1));
    }

    /// <summary>The class library's method may make an infinity of a NaN beside a large number.</summary>
    public static double Magnitude(double x, double y) =>
        double.IsNaN(x + y) && !double.IsInfinity(x) && !double.IsInfinity(y) ? double.NaN : double.Hypot(x, y);

    public static double LogOfMagnitude(double x, double y)
    {
        double magnitude = Magnitude(x, y);
        if (magnitude is > 0.75 and < 1.25)
        {
            (double larger, double smaller) = (double.MaxMagnitude(x, y), double.MinMagnitude(x, y));
            double square = larger * larger;
            return LogOfOnePlus(
                Math.FusedMultiplyAdd(smaller, smaller, square - 1)
                + Math.FusedMultiplyAdd(larger, larger, -square)) / 2;
        }

        int scale = magnitude > 1 ? -1 : 64;
        return double.IsNormal(magnitude)
            ? Math.Log(magnitude)
            : Math.Log(Magnitude(Math.ScaleB(x, scale), Math.ScaleB(y, scale))) - (scale * Math.Log(2));
    }

    public static Complex Sqrt(double x, double y)
    {
        if (double.IsInfinity(y) || (x == 0 && y == 0))
        {
            return new(Math.Abs(y), y);
        }

        double size = double.MaxMagnitude(x, y);
        int half = double.IsFinite(size) ? Math.ILogB(size) / 2 : 0;
        (double across, double up) = (Math.ScaleB(Math.Abs(x), -2 * half), Math.ScaleB(y, -2 * half));
        double larger = Math.ScaleB(Math.Sqrt((across + double.Hypot(across, up)) / 2), half);
        double smaller = y / (2 * larger);
        return x < 0 ? new(Math.Abs(smaller), Math.CopySign(larger, y)) : new(larger, smaller);
    }

    /// <summary>Takes the sine and cosine of the imaginary part.</summary>
    public static Complex Exp(double x, double sine, double cosine) =>
        double.IsNaN(sine) && double.IsInfinity(x)
            ? (x < 0 ? Complex.Zero : new(x, sine))
            : new(TimesExp(cosine, x), TimesExp(sine, x));

    /// <summary>Takes the sine and cosine of the real part.</summary>
    public static Complex Sin(double sine, double cosine, double y) =>
        double.IsNaN(sine) && (y == 0 || double.IsInfinity(y)) ? new(sine, y)
        : Math.Abs(y) <= GreatestExponent ? new(sine * Math.Cosh(y), cosine * Math.Sinh(y))
        : new(TimesExp(sine, Math.Abs(y), 0.5), TimesExp(cosine, Math.Abs(y), Math.CopySign(0.5, y)));

    /// <inheritdoc cref="Sin"/>
    public static Complex Tan(double sine, double cosine, double y)
    {
        if (Math.Abs(y) > Math.Log(Far))
        {
            double real = double.IsNaN(sine) && double.IsInfinity(y)
                ? 0
                : 4 * sine * cosine * Math.Exp(-2 * Math.Abs(y));
            return new(real, Math.CopySign(1, y));
        }

        double hyperbolic = Math.Sinh(y);
        double norm = (cosine * cosine) + (hyperbolic * hyperbolic);
        return new(sine * cosine / norm, y == 0 ? y : hyperbolic / norm * Math.Cosh(y));
    }

    public static bool IsFarOut(Complex z) => Magnitude(z.Real, z.Imaginary) > Far;

    /// <summary>
    /// The real parts of the arcsine and arccosine, and the arcsine's imaginary part, of a number that isn't far out.
    /// It takes the real part, and the square roots of 1 minus the number and 1 plus it.
    /// </summary>
    public static (double Sine, double Cosine, double Height) Arcs(double x, Complex below, Complex above) => (
        Math.Atan2(x, (below.Real * above.Real) - (below.Imaginary * above.Imaginary)),
        2 * Math.Atan2(below.Real, above.Real),
        Math.Asinh((below.Real * above.Imaginary) - (below.Imaginary * above.Real)));

    /// <summary>Also takes 1 minus the magnitude of the imaginary part.</summary>
    public static Complex Atan(Complex z, double gap)
    {
        (double x, double y) = (z.Real, Math.Abs(z.Imaginary));
        if (IsFarOut(z))
        {
            double quarter = double.Hypot(x / 4, y / 4);
            return new(
                double.IsNaN(x) ? x : Math.CopySign(Math.PI / 2, x),
                Math.CopySign(Complex.IsInfinity(z) ? 0 : y / 16 / quarter / quarter, z.Imaginary));
        }

        double distance = double.Hypot(x, gap);
        double height = distance < 1 / Far
            ? (Math.Log(2) - LogOfMagnitude(x, gap)) / 2
            : LogOfOnePlus(4 * y / distance / distance) / 4;
        double real = gap == 0 && x != 0
            ? Math.Atan2(Math.CopySign(2, x), -Math.Abs(x))
            : Math.Atan2(2 * x, (gap * (1 + y)) - (x * x));
        return new(real / 2, Math.CopySign(height, z.Imaginary));
    }

    /// <summary>The product may be finite although <c>e^x</c> is not.</summary>
    private static double TimesExp(double part, double x, double factor = 1)
    {
        if (x <= GreatestExponent || part == 0)
        {
            return part * factor * (part == 0 ? 1 : Math.Exp(x));
        }

        double root = Math.Exp(x / 4);
        return part * root * factor * root * root * root;
    }
}
