using System;
using System.Reflection;
using System.Text;
using System.Threading.Tasks;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>How a Scheme value becomes one of a .NET type.</summary>
internal enum Route
{
    None,
    Same,

    /// <summary>As for a parameter of type <c>object</c>.</summary>
    Natural,
    Null,
    Number,
    Character,
    Enum,
    Delegate,

    /// <summary>A <see cref="TypedProcedure"/> becomes a delegate or an expression tree.</summary>
    Lambda,
    Sequence,
    Dictionary,

    /// <summary>Through an implicit conversion that either type declares.</summary>
    Operator,

    /// <summary>It is a <see cref="Variable"/>, which the member works on where it lies.</summary>
    Address,
}

/// <summary>Whether values of a shape convert to a type, and how well: of two overloads, the lower cost wins.</summary>
/// <remarks>
/// The compiler calls a member directly where it can prove that this ranking would choose it, so
/// compiled libraries rely on the facts that <c>src/clr/foreign/overloads.rs</c> lists.
/// </remarks>
internal readonly record struct Fit(Route Route, double Cost, MethodInfo? Operator = null)
{
    private const double NullableCost = 0.5;
    private const double AssignableCost = 30;
    private const double StructuredCost = 40;
    private const double DictionaryCost = 45;
    private const double OperatorCost = 50;
    private const double ObjectCost = 60;
    private const double LastResortCost = 70;
    private const double TooNarrowCost = 200;

    /// <summary>Scales the cost of a part, so that it only orders wholes that would tie.</summary>
    private const double PartWeight = 0.01;

    // By name, since to mention BigInteger would load its assembly. Those after Object lose to it.
    private static readonly string[] ForFixnum =
    [
        "Int64", "Int32", "BigInteger", "Int128", "IntPtr", "UInt64", "UInt32", "UInt128", "UIntPtr",
        "Decimal", "Double", "Single", "Int16", "UInt16", "Byte", "SByte", "Half", "Complex", "Object",
    ];

    private static readonly string[] ForBignum =
    [
        "BigInteger", "Int128", "UInt64", "UInt128", "UIntPtr", "Object", "Decimal", "Double", "Single", "Complex",
        "Int64", "Int32", "IntPtr", "UInt32", "Int16", "UInt16", "Byte", "SByte", "Half",
    ];

    private static readonly string[] ForRatio = ["Decimal", "Double", "Single", "Half", "Complex", "Object"];
    private static readonly string[] ForFlonum = ["Double", "Single", "Half", "Complex", "Object", "Decimal"];
    private static readonly string[] ForComplex = ["Complex", "Object"];

    public bool Exists => Route != Route.None;

    /// <summary>Whether even a parameter of type <c>object</c> would be better.</summary>
    public bool IsLastResort => Cost > ObjectCost;

    /// <summary>Whether the conversion is sure to fail, since the integer is too large for the type.</summary>
    public bool IsTooNarrow => Cost >= TooNarrowCost;

    public static Fit Of(ArgumentShape shape, Type type)
    {
        Fit fit = Standard(shape, type);
        return fit.Route is Route.None or Route.Null
            && ByOperator(shape, Conversions.Plain(type)) is { Exists: true } converted
            ? converted
            : fit;
    }

    /// <summary>
    /// For one argument that is to be all of a <c>params</c> array. A list of objects might as well be one object.
    /// </summary>
    public static Fit OfParams(ArgumentShape shape, Type type)
    {
        Fit fit = Of(shape, type);
        return fit.Route == Route.Sequence && type == typeof(object[]) && shape.Type != type
            ? fit with { Cost = LastResortCost }
            : fit;
    }

    public static bool IsNumeric(Type type) =>
        type.IsValueType && type.Namespace is "System" or "System.Numerics" && Array.IndexOf(ForFixnum, type.Name) >= 0;

    /// <summary>By the operator that takes the value best. As in C#, none converts to an interface.</summary>
    private static Fit ByOperator(ArgumentShape shape, Type type)
    {
        (Fit Fit, double Cost) best = (default, double.MaxValue);
        foreach (MethodInfo method in type.IsInterface ? [] : Operators.Implicit(shape.Natural, type))
        {
            if (Operators.OperandOf(method) is { IsByRefLike: false } operand
                && WideningCost(Conversions.Plain(method.ReturnType), type) is double after
                && Standard(shape with { Items = null }, operand) is { Exists: true, Route: not Route.Null } before
                && before.Cost + after < best.Cost)
            {
                best = (new(Route.Operator, OperatorCost + (after * PartWeight), method), before.Cost + after);
            }
        }

        return best.Fit;
    }

    /// <summary>Null unless the result of an operator can stand for <paramref name="type"/>.</summary>
    private static double? WideningCost(Type result, Type type)
    {
        if (result == type || !IsNumeric(result) || !IsNumeric(type))
        {
            return result == type ? 0 : !result.IsValueType && type.IsAssignableFrom(result) ? 1 : null;
        }

        ArgumentShape number = new(
            result.Name is "Double" or "Single" or "Half" or "Decimal" or "Complex" ? typeof(double) : typeof(long));
        return ToPlain(number, type) is { Exists: true, IsLastResort: false } fit ? 1 + fit.Cost : null;
    }

    private static Fit Standard(ArgumentShape shape, Type type)
    {
        Type plain = Conversions.Plain(type);
        Fit fit = shape.Type == typeof(NullReference) ? default : ToPlain(shape, plain);
        if (fit.Exists)
        {
            return plain == type ? fit : fit with { Cost = fit.Cost + NullableCost };
        }

        bool isNull = (shape.IsFalse || shape.Type == typeof(NullReference)) && (plain != type || !type.IsValueType);
        return isNull ? new(Route.Null, LastResortCost) : default;
    }

    private static Fit ToPlain(ArgumentShape shape, Type type)
    {
        if (type == typeof(object))
        {
            return new(Route.Natural, ObjectCost);
        }

        if (shape.IsLambda)
        {
            return type == typeof(Procedure) ? new(Route.Same, AssignableCost)
                : TypedProcedure.Rank(shape.Type, type) is int closeness ? new(Route.Lambda, closeness)
                : default;
        }

        if (IsNumeric(type) && Preferences(shape.Type) is { } preferred)
        {
            int rank = Array.IndexOf(preferred, type.Name);
            return rank < 0
                ? default
                : new(Route.Number, CanHold(type, shape.Bits) ? Rank(preferred, rank) : TooNarrowCost + rank);
        }

        if (shape.Type == typeof(Character) && (type == typeof(char) || type == typeof(Rune)))
        {
            return new(Route.Character, type == typeof(char) ? 0 : 1);
        }

        if (shape.Items is { } items
            && Sequences.ItemType(type) is { } itemType
            && !(shape.IsSharedArray && Sequences.IsAssignable(type, shape.Natural)))
        {
            return ToSequence(items, itemType);
        }

        if (Sequences.IsAssignable(type, shape.Natural))
        {
            return new(
                Route.Natural,
                type == shape.Natural && (type == typeof(string) || type == typeof(bool)) ? 0 : AssignableCost);
        }

        return Sequences.IsAssignable(type, shape.Type) ? new(Route.Same, AssignableCost)
            : type.IsEnum ? ToEnum(shape, type)
            : Dictionaries.Rank(type) is int kind && Dictionaries.CanStandFor(shape)
                ? new(Route.Dictionary, DictionaryCost + kind)
            : shape.Type == typeof(Procedure) ? ToDelegate(shape, type)
            : default;
    }

    private static Fit ToSequence(ArgumentShape[] items, Type itemType)
    {
        double worst = items.Length == 0 ? UnknownValueCost(itemType) : 0;
        foreach (ArgumentShape item in items)
        {
            if (Of(item, itemType) is not { Exists: true } fit)
            {
                return default;
            }

            worst = Math.Max(worst, fit.Cost);
        }

        return new(Route.Sequence, StructuredCost + (worst * PartWeight));
    }

    private static Fit ToEnum(ArgumentShape shape, Type type) =>
        Preferences(shape.Type) is var preferred && (preferred == ForFixnum || preferred == ForBignum)
            ? new(Route.Enum, LastResortCost)
        : shape.Type == typeof(Symbol) ? new(Route.Enum, StructuredCost)
        : !shape.Natural.IsArray
            && shape.Items is { } items
            && Array.TrueForAll(items, item => item.Type == typeof(Symbol) || item.Type == type)
            ? new(Route.Enum, OperatorCost)
            : default;

    /// <summary>A procedure that takes several counts goes to the delegate with the fewest parameters.</summary>
    private static Fit ToDelegate(ArgumentShape shape, Type type) =>
        ReflectedCallback.SignatureOf(type) is { } signature && shape.Takes(signature.InputCount)
            ? new(
                Route.Delegate,
                StructuredCost + ((signature.InputCount + (ResultCost(signature.Result) * PartWeight)) * PartWeight))
            : default;

    /// <summary>A task of any object is best, since it suits a procedure whether or not that returns a task.</summary>
    private static double ResultCost(Type type) => type == typeof(Task<object>) ? 0 : 1 + UnknownValueCost(type);

    /// <summary>Orders the types of a value that can't be seen yet, such as a procedure's result.</summary>
    private static double UnknownValueCost(Type type) =>
        type == typeof(object) ? 0
        : IsNumeric(Conversions.Plain(type)) ? 1 + Standard(new ArgumentShape(typeof(long)), type).Cost
        : type == typeof(void) ? AssignableCost
        : ObjectCost;

    private static double Rank(string[] preferred, int rank) =>
        rank > Array.IndexOf(preferred, "Object") ? ObjectCost + rank : rank;

    /// <summary>False if no integer of so many <see cref="ArgumentShape.Bits"/> fits in the type.</summary>
    private static bool CanHold(Type number, int bits) => number.Name switch
    {
        "SByte" or "Int16" or "Int32" => Math.Abs(bits) <= 31,
        "Int64" or "IntPtr" => Math.Abs(bits) <= 63,
        "Decimal" => Math.Abs(bits) <= 96,
        "Int128" => Math.Abs(bits) <= 127,
        "Byte" or "UInt16" => bits is >= 0 and <= 31,
        "UInt32" => bits is >= 0 and <= 32,
        "UInt64" or "UIntPtr" => bits is >= 0 and <= 64,
        "UInt128" => bits is >= 0 and <= 128,
        _ => true,
    };

    private static string[]? Preferences(Type number) =>
        number == typeof(long) ? ForFixnum
        : number == typeof(double) ? ForFlonum
        : number == typeof(Ratio) ? ForRatio
        : number.IsSubclassOf(typeof(CompoundNumber)) ? ForComplex
        : number.FullName == "System.Numerics.BigInteger" ? ForBignum
        : null;
}
