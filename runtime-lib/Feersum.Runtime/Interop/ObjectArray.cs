using System.Collections.Generic;
using System.Numerics;
using System.Runtime.CompilerServices;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>
/// An <c>object[]</c> of .NET's, as a <see cref="SharedArrays">shared array</see>. Scheme can't hold the array
/// itself, because that has the type of its own vectors, whose items compiled code uses as they are.
/// </summary>
[SchemeData]
internal sealed class ObjectArray(object?[] items)
{
    private static readonly ConditionalWeakTable<object?[], ObjectArray> Views = [];

    public object?[] Items => items;

    /// <summary>The array itself if it may be a vector that Scheme made, and otherwise its one view.</summary>
    /// <param name="isDeclared">
    /// Whether .NET declares it as an array, which a vector of Scheme's own reaches only as a copy.
    /// </param>
    public static object ToScheme(object?[] array, bool isDeclared) =>
        Views.TryGetValue(array, out ObjectArray? view) ? view
        : !isDeclared && HoldsOnlySchemeValues(array) ? array
        : Views.GetValue(array, static array => new ObjectArray(array));

    public override string ToString() => Printer.Write(this);

    /// <summary>Arrays may nest to any depth, and may hold themselves.</summary>
    private static bool HoldsOnlySchemeValues(object?[] outermost)
    {
        HashSet<object>? seen = null;
        Stack<object?[]>? pending = null;
        for (object?[]? array = outermost; array is not null; array = pending is { Count: > 0 } ? pending.Pop() : null)
        {
            foreach (object? item in array)
            {
                if (item is not null && Is.Vector(item))
                {
                    if ((seen ??= [outermost]).Add(item))
                    {
                        (pending ??= []).Push((object?[])item);
                    }
                }
                else if (item is not (long or double or Pair or Symbol or SchemeString or Record)
                    && !IsSchemeValue(item))
                {
                    return false;
                }
            }
        }

        return true;
    }

    private static bool IsSchemeValue(object? item) =>
        item is not null
        && (Conversions.ToScheme(item, item.GetType()) is var converted)
        && (converted == item || IsBignum(item, converted));

    // A method of its own, so that System.Runtime.Numerics is loaded only when it is needed.
    private static bool IsBignum(object item, object converted) => item is BigInteger && converted is BigInteger;
}
