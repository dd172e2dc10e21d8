using System;
using System.Runtime.CompilerServices;
using System.Text;

namespace Feersum;

/// <summary>
/// Scheme holds a struct in a box that its members change in place, as C# holds one in a variable. So the
/// box is copied as it crosses, unless it is one that C# would hold by reference, as an interface or an object.
/// </summary>
internal static class Structs
{
    private static readonly ConditionalWeakTable<object, object?> References = [];

    /// <summary>Whether Scheme holds values of the type in boxes that members may change.</summary>
    public static bool IsStruct(Type type) =>
        type is { IsValueType: true, IsPrimitive: false, IsEnum: false }
        && type != typeof(Rune)
        && !Fit.IsNumeric(type)
        && Conversions.Plain(type) == type;

    public static object Copy(object value) => RuntimeHelpers.GetObjectValue(value);

    /// <summary>Makes a box one that .NET is given as it is. Any other value is left alone.</summary>
    public static object AsReference(object value)
    {
        if (IsMutable(value))
        {
            References.AddOrUpdate(value, null);
        }

        return value;
    }

    /// <summary>What a parameter of a reference type receives.</summary>
    public static object ToDotNet(object value) =>
        IsMutable(value) && !References.TryGetValue(value, out _) ? Copy(value) : value;

    private static bool IsMutable(object value) => value is ValueType and not (long or double or bool or Enum);
}
