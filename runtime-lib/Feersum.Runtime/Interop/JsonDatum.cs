using System.Reflection;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>
/// Takes a value to <see cref="JsonWriting"/> although its own type, such as a vector's or a bignum's, has no
/// <see cref="SchemeDataAttribute"/>.
/// </summary>
[SchemeData]
internal sealed class JsonDatum(object value)
{
    public object Value => value;

    /// <summary>Whether the method serializes the argument whose type is its type argument.</summary>
    public static bool IsTakenBy(MethodBase method) =>
        method is
        {
            IsGenericMethod: true,
            DeclaringType: { Namespace: "System.Text.Json", Name: "JsonSerializer" }
                or { Namespace: "System.Net.Http.Json" }
        };

    public static bool IsNeededFor(object value) =>
        Conversions.IsSchemeData(value) || Is.Vector(value) || Number.IsExactInteger(value);
}
