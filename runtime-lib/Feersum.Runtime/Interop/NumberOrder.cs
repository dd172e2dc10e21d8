using System.Collections.Generic;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>.NET's default order of objects, which compares only those of one type, extended to numbers of several.</summary>
internal sealed class NumberOrder : IComparer<object?>
{
    public static readonly NumberOrder Instance = new();

    public int Compare(object? x, object? y) =>
        (x?.GetType() != y?.GetType() || x is Ratio) && AsNumber(x) is { } left && AsNumber(y) is { } right
            ? Comparison.Less(left, right, Site.None) ? -1 : Comparison.Less(right, left, Site.None) ? 1 : IsNaN(right).CompareTo(IsNaN(left))
            : Comparer<object?>.Default.Compare(x, y);

    private static object? AsNumber(object? value) => value as Ratio ?? Conversions.FromNumber(value);

    /// <summary>.NET puts NaN first.</summary>
    private static bool IsNaN(object number) => number is double.NaN;
}
