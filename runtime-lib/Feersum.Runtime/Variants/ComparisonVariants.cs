using System.Runtime.CompilerServices;

namespace Feersum.CompilerServices;

/// <summary>Comparisons of an unboxed number with one of another or an unknown type.</summary>
public static class ComparisonVariants
{
    [Variant("=")]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool Equal(long left, object right, Site site) =>
        Is.Fixnum(right) ? left == Unbox.Fixnum(right) : Compare(left, right, true, site) == 0;

    [Variant("<")]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool Less(long left, object right, Site site) =>
        Is.Fixnum(right) ? left < Unbox.Fixnum(right) : Compare(left, right, false, site) < 0;

    [Variant("<=")]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool LessOrEqual(long left, object right, Site site) =>
        Is.Fixnum(right) ? left <= Unbox.Fixnum(right) : Compare(left, right, false, site) <= 0;

    [Variant(">")]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool Greater(long left, object right, Site site) =>
        Is.Fixnum(right) ? left > Unbox.Fixnum(right) : Compare(left, right, false, site) > 0;

    [Variant(">=")]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool GreaterOrEqual(long left, object right, Site site) =>
        Is.Fixnum(right) ? left >= Unbox.Fixnum(right) : Compare(left, right, false, site) >= 0;

    [Variant("=")]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool Equal(object left, long right, Site site) => Equal(right, left, site);

    [Variant("<")]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool Less(object left, long right, Site site) => Greater(right, left, site);

    [Variant("<=")]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool LessOrEqual(object left, long right, Site site) => GreaterOrEqual(right, left, site);

    [Variant(">")]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool Greater(object left, long right, Site site) => Less(right, left, site);

    [Variant(">=")]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool GreaterOrEqual(object left, long right, Site site) => LessOrEqual(right, left, site);

    [Variant("=")]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool Equal(double left, object right, Site site) =>
        Is.Flonum(right) ? left == Unbox.Flonum(right) : Compare(left, right, true, site) == 0;

    [Variant("<")]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool Less(double left, object right, Site site) =>
        Is.Flonum(right) ? left < Unbox.Flonum(right) : Compare(left, right, false, site) < 0;

    [Variant("<=")]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool LessOrEqual(double left, object right, Site site) =>
        Is.Flonum(right) ? left <= Unbox.Flonum(right) : Compare(left, right, false, site) <= 0;

    [Variant(">")]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool Greater(double left, object right, Site site) =>
        Is.Flonum(right) ? left > Unbox.Flonum(right) : Compare(left, right, false, site) > 0;

    [Variant(">=")]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool GreaterOrEqual(double left, object right, Site site) =>
        Is.Flonum(right) ? left >= Unbox.Flonum(right) : Compare(left, right, false, site) >= 0;

    [Variant("=")]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool Equal(object left, double right, Site site) => Equal(right, left, site);

    [Variant("<")]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool Less(object left, double right, Site site) => Greater(right, left, site);

    [Variant("<=")]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool LessOrEqual(object left, double right, Site site) => GreaterOrEqual(right, left, site);

    [Variant(">")]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool Greater(object left, double right, Site site) => Less(right, left, site);

    [Variant(">=")]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool GreaterOrEqual(object left, double right, Site site) => LessOrEqual(right, left, site);

    [Variant("=", nameof(RightIsExactAsFlonum))]
    public static bool Equal(double left, long right) => left == right;

    [Variant("=", nameof(LeftIsExactAsFlonum))]
    public static bool Equal(long left, double right) => left == right;

    [Variant("<", nameof(RightIsExactAsFlonum))]
    public static bool Less(double left, long right) => left < right;

    [Variant("<", nameof(LeftIsExactAsFlonum))]
    public static bool Less(long left, double right) => left < right;

    [Variant("<=", nameof(RightIsExactAsFlonum))]
    public static bool LessOrEqual(double left, long right) => left <= right;

    [Variant("<=", nameof(LeftIsExactAsFlonum))]
    public static bool LessOrEqual(long left, double right) => left <= right;

    [Variant(">", nameof(RightIsExactAsFlonum))]
    public static bool Greater(double left, long right) => left > right;

    [Variant(">", nameof(LeftIsExactAsFlonum))]
    public static bool Greater(long left, double right) => left > right;

    [Variant(">=", nameof(RightIsExactAsFlonum))]
    public static bool GreaterOrEqual(double left, long right) => left >= right;

    [Variant(">=", nameof(LeftIsExactAsFlonum))]
    public static bool GreaterOrEqual(long left, double right) => left >= right;

    [Variant("eq?")]
    [Variant("eqv?")]
    [Variant("equal?")]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool IsSame(long left, object right) => Is.Fixnum(right) && Unbox.Fixnum(right) == left;

    [Variant("eq?")]
    [Variant("eqv?")]
    [Variant("equal?")]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool IsSame(object left, long right) => IsSame(right, left);

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool RightIsExactAsFlonum(double left, long right) =>
        right is >= -Flonums.ExactIntegerLimit and <= Flonums.ExactIntegerLimit;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool LeftIsExactAsFlonum(long left, double right) => RightIsExactAsFlonum(right, left);

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static double Compare(long left, object right, bool onlyEquality, Site site) =>
        Compare(Box.Fixnum(left), right, onlyEquality, site);

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static double Compare(double left, object right, bool onlyEquality, Site site) =>
        Compare(Box.Flonum(left), right, onlyEquality, site);

    // Complex numbers can be equal, but have no order.
    private static double Compare(object left, object right, bool onlyEquality, Site site) =>
        !onlyEquality ? Comparison.Order(left, right, site) : Comparison.Equal(left, right, site) ? 0 : double.NaN;
}
