using System.Runtime.CompilerServices;

namespace Feersum.CompilerServices;

/// <summary>
/// A record's field that is an object and a <c>double</c>, which is the value while the object is null.
/// </summary>
public static class FlonumFields
{
    public static bool IsFlonum(object? part) => part is null;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static object Join(object? part, double flonum) => part ?? flonum;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static object? ObjectPart(object value) => Is.PlainFlonum(value) ? null : value;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static double FlonumPart(object value) => Is.Flonum(value) ? Unbox.Flonum(value) : 0;
}
