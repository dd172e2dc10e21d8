using System;
using System.Runtime.CompilerServices;

namespace Feersum.CompilerServices;

/// <summary>Conversions between exact and inexact numbers.</summary>
public static class Exactness
{
    [Primitive("inexact", Effect.Pure, BuildTime.Runs)]
    [Primitive("exact->inexact", Effect.Pure, BuildTime.Runs)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static object Inexact([Number] object value, Site site) =>
        Is.Fixnum(value) ? Box.Flonum(Unbox.Fixnum(value)) : Is.PlainFlonum(value) ? value : WideInexact(value, site);

    [Primitive("exact", Effect.Pure, BuildTime.Runs)]
    [Primitive("inexact->exact", Effect.Pure, BuildTime.Runs)]
    public static object Exact([Number] object value, Site site) => value switch
    {
        long => value,
        double flonum when (long)flonum == flonum && Math.Abs(flonum) < long.MaxValue => Box.Fixnum((long)flonum),
        _ => WideExact(value, site),
    };

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static object WideInexact(object value, Site site) =>
        Number.IsNonReal(value)
            ? new InexactComplex(InexactComplex.Widen(value))
            : Number.ToDouble(Number.ExpectNumber(value, site));

    private static object WideExact(object value, Site site) => value switch
    {
        _ when !NumberPredicates.IsFinite(value, site) => throw site.WrongType("a finite number", value),
        double flonum => Flonums.ToRatio(flonum).Narrow(),
        InexactComplex complex => new ExactComplex(Exact(complex.Real, site), Exact(complex.Imaginary, site)).Narrow(),
        _ => value,
    };
}
