using System;
using System.Collections.Generic;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>
/// .NET's default order and equality of objects, which compare only those of one type, extended to numbers of several.
/// </summary>
internal sealed class NumberOrder : IComparer<object?>, IEqualityComparer<object?>
{
    public static readonly NumberOrder Instance = new();

    public int Compare(object? x, object? y) =>
        (x?.GetType() != y?.GetType() || x is Ratio) && AsNumber(x) is { } left && AsNumber(y) is { } right
            ? Comparison.Less(left, right, Site.None) ? -1
                : Comparison.Less(right, left, Site.None) ? 1
                : IsNaN(right).CompareTo(IsNaN(left))
            : Comparer<object?>.Default.Compare(x, y);

    /// <summary>
    /// Whether it can be given for a parameter of this type, perhaps once that has its type argument.
    /// </summary>
    public static bool MayServeAs(Type type) =>
        type.Name == typeof(IComparer<>).Name || type.Name == typeof(IEqualityComparer<>).Name;

    bool IEqualityComparer<object?>.Equals(object? x, object? y) =>
        Equals(x, y) || (AsNumber(x) is { } left && AsNumber(y) is { } right && Equivalence.Eqv(left, right));

    int IEqualityComparer<object?>.GetHashCode(object value) => (AsNumber(value) ?? value).GetHashCode();

    private static object? AsNumber(object? value) => value as Ratio ?? Conversions.FromNumber(value);

    /// <summary>.NET puts NaN first.</summary>
    private static bool IsNaN(object number) => number is double.NaN;
}
