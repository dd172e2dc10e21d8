using System;
using System.Collections;
using System.Collections.Generic;
using System.Numerics;
using System.Text;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>Converts values between .NET and Scheme, in which each has exactly one representation.</summary>
public static partial class Conversions
{
    /// <summary>The Scheme value for a .NET one. An object that Scheme has no type for is left as it is.</summary>
    /// <remarks>
    /// An array of one dimension is not copied: it is a vector whose items are converted as they are used.
    /// </remarks>
    /// <exception cref="ArgumentException">The value can't be represented.</exception>
    public static object ToScheme(object? value) => ToScheme(value, typeof(object));

    /// <summary>A Scheme list of the items, each converted by <see cref="ToScheme(object)"/>.</summary>
    public static object ToList(IEnumerable items)
    {
        ArgumentNullException.ThrowIfNull(items);
        var converted = new List<object>();
        foreach (object item in items)
        {
            converted.Add(ToScheme(item));
        }

        return Lists.FromArray(converted.ToArray());
    }

    /// <summary>The same, for a collection expression such as <c>[1, "a"]</c>.</summary>
    public static object ToList(IEnumerable<object> items) => ToList((IEnumerable)items);

    /// <summary>The items of a Scheme list, each as an untyped call would give it.</summary>
    /// <exception cref="ArgumentException">The value is not a proper list.</exception>
    public static object[] FromList(object list)
    {
        ArgumentNullException.ThrowIfNull(list);
        try
        {
            return Array.ConvertAll(Lists.ToArray(list, Site.None), ToHost);
        }
        catch (PrimitiveFailure)
        {
            throw new ArgumentException($"{ErrorObject.Abbreviate(list)} is not a list.", nameof(list));
        }
    }

    /// <summary>A new array, since Scheme may keep it and the caller's may be of a narrower type.</summary>
    internal static object[] ToArguments(object[] arguments)
    {
        ArgumentNullException.ThrowIfNull(arguments);
        object[] converted = new object[arguments.Length];
        for (int i = 0; i < converted.Length; i++)
        {
            converted[i] = ToScheme(arguments[i]);
        }

        return converted;
    }

    /// <param name="declared">The type that .NET declares for the place that the value comes from.</param>
    internal static object ToScheme(object? value, Type declared) => value switch
    {
        null => Box.False,
        long or double => value,
        int number => Box.Fixnum(number),
        bool truth => Box.Boolean(truth),
        string text => FromText(text),
        ValueType => FromStruct(value, declared),
        object?[] array when Is.Vector(array) => ObjectArray.ToScheme(array, isDeclared: declared != typeof(object)),
        Delegate function => ToScheme(Delegates.ProcedureOf(function)),
        SandboxedProcedure given => Sandbox.Current?.Import(given) ?? given,
        MultipleValues values => values.ConvertAll(ToScheme),
        _ => value,
    };

    /// <summary>
    /// The Scheme number for a .NET one, or null for any other value. A ratio or a bignum is a new object.
    /// </summary>
    /// <remarks>A method of its own, so that System.Runtime.Numerics is loaded only when it is needed.</remarks>
    internal static object? FromNumber(object? value) => value switch
    {
        long or double => value,
        sbyte or byte or short or ushort or int or uint => Box.Fixnum(((IConvertible)value).ToInt64(null)),
        nint number => Box.Fixnum(number),
        nuint number => Integers.Narrow(number),
        ulong number => Integers.Narrow(number),
        Int128 number => Integers.Narrow(number),
        UInt128 number => Integers.Narrow(number),
        BigInteger number => Integers.Narrow(number),
        decimal number => Decimals.ToRational(number),
        float number => Box.Flonum(number),
        Half number => Box.Flonum((double)number),
        Complex number => new InexactComplex(number),
        _ => null,
    };

    /// <summary>Whether the value is of a type that only Scheme makes, such as a pair or a record.</summary>
    internal static bool IsSchemeData(object value) =>
        value is Record or Procedure || value.GetType().Assembly == typeof(Pair).Assembly;

    private static SchemeString FromText(string value)
    {
        var text = new SchemeString(value);
        return text.Scalars.Contains(Rune.ReplacementChar.Value) && text.ToString() != value
            ? throw HalfOfAPair(nameof(value))
            : text;
    }

    private static ArgumentException HalfOfAPair(string parameter) =>
        new("Half of a surrogate pair is not a character.", parameter);

    private static object FromStruct(object value, Type declared) => value switch
    {
        char unit => Rune.TryCreate(unit, out Rune rune) ? Character.Of(rune) : throw HalfOfAPair(nameof(value)),
        Rune rune => Character.Of(rune),
        Enum => value,
        decimal or > (ulong)long.MaxValue => TypedNumbers.Of(FromNumber(value)!, value),
        _ => FromNumber(value)
            ?? (declared.IsInterface ? Structs.AsReference(value)
                : declared.IsValueType ? value
                : Structs.Copy(value)),
    };
}
