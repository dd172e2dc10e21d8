using System;
using System.Globalization;
using System.Numerics;
using System.Text;
using Feersum.CompilerServices;

namespace Feersum;

// From Scheme to .NET. `Fit` decides by which route a value goes, and this takes it.
public static partial class Conversions
{
    /// <summary>The value of a .NET type that a Scheme value stands for.</summary>
    /// <exception cref="InvalidCastException">There is none, or it is a number that doesn't fit.</exception>
    public static object? FromScheme(object value, Type type)
    {
        ArgumentNullException.ThrowIfNull(value);
        ArgumentNullException.ThrowIfNull(type);
        return ToDotNet(ToScheme(value), type);
    }

    /// <inheritdoc cref="FromScheme(object, Type)"/>
    public static T FromScheme<T>(object value) => (T)FromScheme(value, typeof(T))!;

    /// <param name="loans">Told of the copies of collections, if their changes are to be copied back.</param>
    internal static object? ToDotNet(object value, Type type, Loans? loans = null)
    {
        if (value.GetType() == type && !Is.Vector(value) && !TypedNumbers.IsTyped(value))
        {
            return value;
        }

        Polling.Poll();
        int depth = Sequences.Depth(type);
        Fit fit = Fit.Of(ArgumentShape.Of(value, depth, Guise.DotNet), type);
        fit = fit.Exists ? fit : Fit.Of(ArgumentShape.Of(value, depth, Guise.Scheme), type);
        return ToDotNet(value, type, fit, loans);
    }

    internal static object? ToDotNet(object value, Type type, Fit fit, Loans? loans) => fit.Route switch
    {
        Route.Same => value is Procedure ? ToHost(value) : value,
        Route.Natural => ToObject(value),
        Route.Null => null,
        Route.Number => ToNumber(value, Plain(type)),
        Route.Character => ToCharacter(Unbox.Character(value), Plain(type)),
        Route.Enum => ToEnum(value, Plain(type)),
        Route.Delegate => value is DelegateProcedure { Function: var original } && type.IsInstanceOfType(original)
            ? original
            : Delegates.Of((Procedure)value, type),
        Route.Lambda => ((TypedProcedure)value).ToDotNet(type),
        Route.Sequence => Sequences.Copy(value, type, loans),
        Route.Dictionary => Dictionaries.Copy(value, type, loans),
        Route.Operator => Operators.Apply(fit.Operator!, value, Plain(type)),
        _ => throw Mismatch(value, type, ""),
    };

    /// <summary>
    /// What .NET receives from a procedure. A predicate may return anything for true, as Scheme's own do.
    /// </summary>
    internal static object? ToResult(object value, Type type) =>
        type == typeof(void) ? null
        : type == typeof(bool) ? Box.Boolean(value != Box.False)
        : TaskType.Of(type) is { } task ? task.FromResult(value)
        : ToDotNet(value, type);

    /// <summary>What a parameter of type <c>object</c> receives.</summary>
    internal static object? ToObject(object value) => value switch
    {
        long or double when !TypedNumbers.IsTyped(value) => value,
        Character { Value: var rune } => rune.IsBmp ? (char)rune.Value : rune,
        NullReference => null,
        TypedProcedure typed => typed.ToDotNet(typed.NaturalType),
        _ => Structs.ToDotNet(ToHost(value)),
    };

    /// <summary>
    /// What C# receives from an untyped call: the value itself, unless it stands for a .NET string, number or array.
    /// </summary>
    internal static object ToHost(object value) => value switch
    {
        SchemeString text => text.ToString(),
        MultipleValues values => values.ConvertAll(ToHost),
        ObjectArray view => view.Items,
        Procedure => Sandbox.Current?.Export(value) ?? value,
        Ratio ratio => TypedNumbers.OriginalOf(value) ?? Decimals.Exactly(ratio) ?? value,
        ValueType or InexactComplex => TypedNumbers.OriginalOf(value) ?? value,
        _ => value,
    };

    internal static Type Plain(Type type) => Nullable.GetUnderlyingType(type) ?? type;

    /// <summary>An argument as messages show it. Of a .NET object, it is the type that matters.</summary>
    internal static string Describe(object value) =>
        value is bool || Number.IsNumber(value) || Is.AnyVector(value) || Is.Bytevector(value) || IsSchemeData(value)
            ? ErrorObject.Abbreviate(value)
            : $"#<{TypeNames.Of(value.GetType())}>";

    private static object ToNumber(object number, Type type)
    {
        try
        {
            return type == typeof(long) && number is long fixnum ? fixnum
                : type == typeof(int) && number is long small ? checked((int)small)
                : type == typeof(double) ? Rounded(number, Number.ToDouble(number), double.IsInfinity)
                : type == typeof(float) ? Rounded(number, (float)Number.ToDouble(number), float.IsInfinity)
                : ToRareNumber(number, type);
        }
        catch (OverflowException)
        {
            throw Mismatch(number, type, ", which doesn't fit");
        }
    }

    private static object Rounded<T>(object number, T nearest, Func<T, bool> isInfinite)
        where T : struct =>
        isInfinite(nearest) && !(number is double given && double.IsInfinity(given))
            ? throw new OverflowException()
            : nearest;

    // A method of its own, so that System.Runtime.Numerics is loaded only when it is needed.
    private static object ToRareNumber(object number, Type type)
    {
        if (type == typeof(Half))
        {
            return Rounded(number, (Half)Number.ToDouble(number), Half.IsInfinity);
        }

        if (type == typeof(Complex))
        {
            return InexactComplex.Widen(number);
        }

        if (type == typeof(decimal))
        {
            return TypedNumbers.OriginalOf(number) as decimal? ?? Decimals.Nearest(number);
        }

        BigInteger integer = Integers.Widen(number);
        return type == typeof(BigInteger) ? integer
            : type == typeof(Int128) ? (Int128)integer
            : type == typeof(UInt128) ? (UInt128)integer
            : type == typeof(nint) ? (nint)integer
            : type == typeof(nuint) ? (nuint)integer
            : System.Convert.ChangeType((decimal)integer, type, CultureInfo.InvariantCulture);
    }

    private static object ToCharacter(Rune rune, Type type) =>
        type == typeof(Rune) ? rune
        : rune.IsBmp ? (char)rune.Value
        : throw Mismatch(Character.Of(rune), type, ", which doesn't fit");

    private static object ToEnum(object value, Type type)
    {
        if (Number.IsExactInteger(value))
        {
            return Enum.ToObject(type, ToNumber(value, Enum.GetUnderlyingType(type)));
        }

        object[] flags = value is Symbol ? [value] : Lists.ToArray(value, Site.None);
        if (flags.Length != 1 && !type.IsDefined(typeof(FlagsAttribute), inherit: false))
        {
            throw Mismatch(value, type, "; its members aren't flags");
        }

        long bits = 0;
        foreach (object flag in flags)
        {
            var member = (IConvertible)(flag is not Symbol { Name: var name } ? flag
                : Enum.IsDefined(type, name) ? Enum.Parse(type, name)
                : throw Mismatch(value, type, $"; the names are {string.Join(", ", Enum.GetNames(type))}"));
            bits |= member.GetTypeCode() == TypeCode.UInt64 ? (long)member.ToUInt64(null) : member.ToInt64(null);
        }

        return Enum.ToObject(type, bits);
    }

    private static ConversionFailure Mismatch(object value, Type type, string detail) =>
        new($"expected {TypeNames.Of(type)}, given {Describe(value)}{detail}");
}

internal sealed class ConversionFailure(string message) : InvalidCastException(message)
{
    /// <summary>What the .NET code that called the procedure gets.</summary>
    public InvalidCastException InResultOf(Procedure procedure) => new($"the result of {procedure}: {Message}");
}

/// <summary>The type of <c>clr-null</c>, which is null even where <c>#f</c> would be false.</summary>
[SchemeData]
internal sealed class NullReference
{
    public static readonly NullReference Value = new();

    public override string ToString() => "#<null>";
}
