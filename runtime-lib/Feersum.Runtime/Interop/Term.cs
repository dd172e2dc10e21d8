using System;
using System.Linq.Expressions;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>A part of an expression tree. One that is a Scheme value takes its type from where it is used.</summary>
/// <param name="Natural">The part, with the type that it has if nothing asks for another.</param>
/// <param name="Value">The Scheme value, if it is one.</param>
internal sealed record Term(Expression Natural, object? Value = null)
{
    /// <summary>Each holds all the values of those before it, or else the nearest ones.</summary>
    private static readonly Type[] Widening =
        [typeof(int), typeof(long), typeof(decimal), typeof(float), typeof(double)];

    public ArgumentShape Shape => Value is null ? new(Natural.Type) : ArgumentShape.Of(Value, 1, Guise.DotNet);

    /// <summary>Its shape as a call from Scheme would see it, where all integers are one kind.</summary>
    public ArgumentShape ShapeInScheme =>
        Value is null && IsInteger(Natural.Type) && !HasNull(Natural.Type) ? new(typeof(long), Bits: 31) : Shape;

    /// <summary>Whether it tells only if the value is true, and not what that is.</summary>
    public bool IsOnlyTruth { get; init; }

    /// <summary>Itself, if its type tells which of Scheme's kinds it is.</summary>
    public Term Decided => Natural.Type == typeof(object) && Value is null
        ? throw new ConversionFailure("it tests or compares an Object, which could be any kind of value")
        : this;

    /// <summary>Whether Scheme would take it for true, as it does all but <c>false</c> and null.</summary>
    public Expression Truth =>
        Value is not null ? Expression.Constant(Value != Box.False)
        : Natural.Type == typeof(bool) ? Natural
        : Natural.Type == typeof(bool?) ? Expression.Equal(Natural, Expression.Constant(true, typeof(bool?)))
        : HasNull(Natural.Type) ? Expression.NotEqual(Decided.Natural, Expression.Constant(null, Natural.Type))
        : Expression.Constant(true);

    public static Term Of(object value) => new(
        Expression.Constant(Conversions.ToDotNet(value, value is Ratio ? typeof(decimal) : typeof(object))), value);

    public static bool IsInteger(Type type) =>
        !type.IsEnum && Type.GetTypeCode(Conversions.Plain(type)) is >= TypeCode.SByte and <= TypeCode.UInt64;

    /// <summary>The type in which the two can meet.</summary>
    public static Type Common(Term first, Term second)
    {
        (Type one, Type other) = (first.TypeBeside(second), second.TypeBeside(first));
        (Type plain, Type otherPlain) = (Conversions.Plain(one), Conversions.Plain(other));
        Type common = WidthOf(plain) is >= 0 and var width && WidthOf(otherPlain) is >= 0 and var otherWidth
            ? Widening[Math.Max(width, otherWidth)]
            : plain.IsAssignableFrom(otherPlain) ? plain
            : otherPlain.IsAssignableFrom(plain) ? otherPlain
            : throw new ConversionFailure($"it mixes {TypeNames.Of(one)} with {TypeNames.Of(other)}");
        return common.IsValueType && (plain != one || otherPlain != other)
            ? typeof(Nullable<>).MakeGenericType(common)
            : common;
    }

    public static Expression Binary(ExpressionType operation, Term first, Term second)
    {
        Type type = Common(first, second);
        return Expression.MakeBinary(operation, first.As(type), second.As(type));
    }

    /// <summary>As <c>equal?</c> compares them. It refuses those for which .NET's <c>==</c> could differ.</summary>
    public static Expression Same(Term first, Term second)
    {
        Type type = Conversions.Plain(Common(first.Decided, second.Decided));
        if (type == typeof(double) || type == typeof(float))
        {
            throw new ConversionFailure("it compares an inexact number other than with `=`");
        }

        return type.IsEnum && (first.Value ?? second.Value) is Symbol or Pair or long
            ? throw new ConversionFailure($"no {TypeNames.Of(type)} equals a symbol or a number; use clr-case")
            : type.IsValueType || type == typeof(string) ? Binary(ExpressionType.Equal, first, second)
            : Expression.ReferenceEqual(first.As(type), second.As(type));
    }

    /// <summary>Evaluates each term once, in order, however often <paramref name="use"/> mentions it.</summary>
    /// <param name="shared">What stands for each of the terms before these.</param>
    public static Term Share(Term[] terms, Term[] shared, Func<Term[], Term> use)
    {
        if (terms is not [var first, .. var rest])
        {
            return use(shared);
        }

        if (first.Natural is ConstantExpression or ParameterExpression)
        {
            return Share(rest, [.. shared, first], use);
        }

        ParameterExpression variable = Expression.Parameter(first.Natural.Type);
        Term body = Share(rest, [.. shared, first with { Natural = variable }], use);
        return body with
        {
            Natural = Expression.Invoke(Expression.Lambda(body.Natural, variable), first.Natural),
            Value = null,
        };
    }

    public Expression As(Type type) =>
        type == typeof(void) ? Natural
        : IsOnlyTruth && type != typeof(bool)
            ? throw new ConversionFailure("it has an `or` of a boolean and another type")
        : Value is null && type == typeof(object) && InScheme(Natural.Type) is { } own
            ? Expression.Convert(Expression.Convert(Natural, own), type)
        : Value is not null ? Expression.Constant(Conversions.ToResult(Value, type), type)
        : type == typeof(bool) ? Truth
        : type == Natural.Type || (!Natural.Type.IsValueType && type.IsAssignableFrom(Natural.Type)) ? Natural
        : IsInteger(type) && WidthOf(Conversions.Plain(Natural.Type)) > WidthOf(typeof(long))
            ? throw new ConversionFailure($"it gives a {TypeNames.Of(Natural.Type)} for a {TypeNames.Of(type)}")
        : IsInteger(type) && WidthOf(Conversions.Plain(type)) <= WidthOf(Conversions.Plain(Natural.Type))
            ? Expression.ConvertChecked(Natural, type)
        : Expression.Convert(Natural, type);

    /// <summary>The type in which Scheme would box a number of this one, if that is another.</summary>
    private static Type? InScheme(Type type) =>
        Conversions.Plain(type) == typeof(float) ? typeof(double?)
        : IsInteger(type) && WidthOf(Conversions.Plain(type)) <= 1 ? typeof(long?)
        : null;

    private static bool HasNull(Type type) => !type.IsValueType || Conversions.Plain(type) != type;

    /// <summary>Its place in <see cref="Widening"/>, or -1 if it is no number.</summary>
    private static int WidthOf(Type type) =>
        type == typeof(uint) ? 1
        : type == typeof(ulong) ? 2
        : IsInteger(type) && type != typeof(long) ? 0
        : Array.IndexOf(Widening, type);

    /// <summary>A Scheme value takes the type of the other part, if it converts to that well.</summary>
    private Type TypeBeside(Term other) =>
        Value is not null
        && other.Value is null
        && Fit.Of(Shape, other.Natural.Type) is { Exists: true, IsTooNarrow: false }
            ? other.Natural.Type
            : Natural.Type;
}
