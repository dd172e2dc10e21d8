using System;
using System.Reflection;
using System.Runtime.CompilerServices;

namespace Feersum.CompilerServices;

/// <summary>
/// The base of the class that the compiler makes for a <c>clr-lambda</c>. That has a method <c>Invoke</c>, with the
/// types, names and attributes that were written, and each delegate of the procedure is one of that method.
/// </summary>
public abstract class TypedProcedure : Procedure
{
    private const int FrameCost = ControlPrimitives.FrameCost;

    private static readonly ConditionalWeakTable<Type, Facts> ByClass = [];

    private readonly Callback body;

    /// <param name="parts">A pair of the <see cref="Tree"/> and the procedure.</param>
    protected TypedProcedure(object parts) =>
        (Tree, body) = (((Pair)parts).Car, new Callback((Procedure)((Pair)parts).Cdr, CallbackOrigin.Current));

    /// <summary>What <c>src/2-bind/foreign/trees.rs</c> makes of the body.</summary>
    internal object Tree { get; }

    internal MethodInfo Method => Own.Invoke;

    /// <summary>The type that it has where any delegate will do, as a C# lambda has.</summary>
    internal Type NaturalType => Own.NaturalType;

    private Facts Own => ByClass.GetValue(GetType(), static type => new(type));

    public override object? Call0(int budget) => body.Procedure.Call0(budget - FrameCost);

    public override object? Call1(object a, int budget) => body.Procedure.Call1(a, budget - FrameCost);

    public override object? Call2(object a, object b, int budget) => body.Procedure.Call2(a, b, budget - FrameCost);

    public override object? CallMany(object[] arguments, int budget) =>
        body.Procedure.Apply(arguments, budget - FrameCost);

    public override Site Definition() => body.Procedure.Definition();

    /// <summary>The delegate type in an <c>Expression&lt;T&gt;</c>, or else null.</summary>
    internal static Type? Described(Type type) =>
        type is { Name: "Expression`1", Namespace: "System.Linq.Expressions" } ? type.GetGenericArguments()[0] : null;

    /// <summary>
    /// How well a procedure of the natural type converts to another, the best being 0. Null if it doesn't.
    /// </summary>
    internal static int? Rank(Type natural, Type wanted)
    {
        if (wanted == typeof(Delegate) || wanted == typeof(MulticastDelegate))
        {
            return 1;
        }

        if (wanted is { Name: "LambdaExpression" or "Expression", Namespace: "System.Linq.Expressions" })
        {
            return 4;
        }

        Type? described = Described(wanted);
        if ((described ?? wanted).BaseType != typeof(MulticastDelegate))
        {
            return null;
        }

        (MethodInfo own, MethodInfo other) = (natural.GetMethod("Invoke")!, (described ?? wanted).GetMethod("Invoke")!);
        (Type[] taken, Type[] given) = (ParametersOf(own), ParametersOf(other));
        bool isExact = own.ReturnType == other.ReturnType && taken.AsSpan().SequenceEqual(given);
        bool fits = taken.Length == given.Length && CanStandFor(own.ReturnType, other.ReturnType);
        for (int i = 0; fits && i < taken.Length; i++)
        {
            fits = CanStandFor(given[i], taken[i]);
        }

        // An expression can box its result, as one that names a property for a library often must.
        fits |= described is not null && other.ReturnType == typeof(object) && own.ReturnType != typeof(void)
            && taken.AsSpan().SequenceEqual(given);
        return !fits ? null : (described is null ? 0 : 2) + (isExact ? 0 : 3);
    }

    internal object ToDotNet(Type wanted) =>
        wanted.Namespace == "System.Linq.Expressions"
            ? ExpressionTrees.Of(this, Described(wanted) ?? NaturalType)
            : Method.CreateDelegate(wanted.BaseType == typeof(MulticastDelegate) ? wanted : NaturalType, this);

    protected Callback BodyAt(int index) => body.BodyAt(index);

    private static Type[] ParametersOf(MethodInfo method) =>
        Array.ConvertAll(method.GetParameters(), parameter => parameter.ParameterType);

    private static bool CanStandFor(Type own, Type wanted) =>
        own == wanted || (!own.IsValueType && !own.IsByRef && wanted.IsAssignableFrom(own));

    private sealed class Facts(Type type)
    {
        public MethodInfo Invoke { get; } =
            type.GetMethod("Invoke", BindingFlags.Public | BindingFlags.Instance | BindingFlags.DeclaredOnly)!;

        public Type NaturalType => field ??= ExpressionTrees.DelegateType([.. ParametersOf(Invoke), Invoke.ReturnType]);
    }
}
