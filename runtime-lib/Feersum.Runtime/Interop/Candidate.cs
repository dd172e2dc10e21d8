using System;
using System.Collections.Generic;
using System.Reflection;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>An overload that takes arguments of certain shapes, and the way in which it takes them.</summary>
internal sealed class Candidate
{
    /// <summary>The formal that takes each argument, the type that it converts to, and how.</summary>
    private readonly int[] positions;
    private readonly Type[] types;
    private readonly Fit[] fits;

    private readonly bool copiesSequences;

    /// <summary>
    /// For each parameter that is given the address of a <see cref="Variable"/>, the type of that. Null if none is.
    /// </summary>
    private readonly Type?[]? variables;

    private Func<object?[], object?>? invokeOnVariables;
    private Func<object?[], Variable>? locate;

    private Candidate(Overload overload, int[] positions, Type[] types, Fit[] fits, bool isExpanded, Type?[]? variables)
    {
        (Overload, this.positions, this.types, this.fits, IsExpanded, this.variables) =
            (overload, positions, types, fits, isExpanded, variables);
        ForcesNumber = Array.Exists(fits, fit => fit is { Route: Route.Number, IsLastResort: true });
        copiesSequences = Array.Exists(fits, fit => fit.Route is Route.Sequence or Route.Dictionary);
    }

    public Overload Overload { get; }

    /// <summary>Whether a number goes to a type that is its last resort, as a flonum's is <c>decimal</c>.</summary>
    public bool ForcesNumber { get; }

    /// <summary>Whether the last arguments that have no names are the items of a <c>params</c> array.</summary>
    public bool IsExpanded { get; }

    /// <summary>Whether each argument is converted by itself, and nothing is done to it afterwards.</summary>
    public bool IsSimple => !IsExpanded && !copiesSequences && variables is null;

    /// <summary>Orders candidates that convert their arguments equally well, the least first.</summary>
    private (bool, bool, int, int, bool) Indirectness => (
        Overload.Method is { IsGenericMethod: true },
        IsExpanded,
        Math.Abs(Overload.Signature.InputCount - types.Length),
        Array.FindAll(Overload.Signature.Formals, formal => formal.IsByReference).Length,
        !Overload.HasReceiver);

    /// <summary>The one that is better than every other, or else those that tie.</summary>
    public static List<Candidate> Best(Overload[] overloads, ArgumentShape[] shapes, string[] names)
    {
        List<Candidate> all = [];
        foreach (Overload overload in overloads)
        {
            if (Apply(overload, shapes, names) is { } candidate)
            {
                all.Add(candidate);
            }
        }

        // Most overloads that take a span repeat one that doesn't, and the compiler's proofs ignore them.
        if (all.Exists(candidate => !candidate.Overload.TakesSpans))
        {
            all.RemoveAll(candidate => candidate.Overload.TakesSpans);
        }

        Prefer(all, fit => !fit.IsTooNarrow);
        List<Candidate> unbeaten = all.FindAll(candidate => !all.Exists(other => other.Beats(candidate)));
        Prefer(unbeaten, fit => !fit.IsLastResort);
        Prefer(unbeaten, fit => fit.Route != Route.Operator);
        return unbeaten.Count > 0 ? unbeaten : all;
    }

    /// <summary>
    /// The same call with a comparer added, if this is of a generic method that compares objects by their default one.
    /// </summary>
    public Candidate? WithNumberOrder(Overload[] overloads, ArgumentShape[] shapes, string[] names) =>
        Overload.Method is { IsGenericMethod: true }
        && Best(overloads, [.. shapes, new(typeof(NumberOrder))], names is [] ? [] : [.. names, "comparer"])
            is [var ordered]
        && ordered.types.AsSpan(..^1).SequenceEqual(types)
        && ordered.types[^1].GenericTypeArguments is [var compared]
        && compared == typeof(object)
        && ordered.Overload.Signature.Result == Overload.Signature.Result
            ? ordered
            : null;

    /// <param name="keepsNull">Whether a result that is null becomes <c>clr-null</c>.</param>
    public object Call(object[] arguments, bool keepsNull = false)
    {
        Loans? loans = copiesSequences ? new() : null;
        object?[] values = Convert(arguments, loans);
        object? result = loans is null || loans.IsEmpty ? Invoke(values) : InvokeWithLoans(values, loans);
        result = Overload.CopiesArrays ? SharedArrays.DeepCopy(result) : result;
        result ??= keepsNull ? NullReference.Value : null;
        return Overload.KeepsResult && result is not null ? result : Overload.Signature.ValuesOf(result, values, loans);
    }

    /// <summary>The <see cref="Variable"/> that a call would read, or its value if it isn't one.</summary>
    public object Locate(object[] arguments)
    {
        if (Overload.Method is { DeclaringType.IsSZArray: true }
            && Convert(arguments, null) is [Array array, int index]
            && (uint)index < array.Length)
        {
            return Is.Vector(arguments[0]) ? ((object[])arguments[0])[index] : Variable.Of(array, index);
        }

        if (locate is null && Overload.VariableType is { } type)
        {
            locate =
                Variable.Maker(type, Forwarders.ToAddress((MemberInfo?)Overload.Field ?? Overload.Method!, variables));
        }

        return locate?.Invoke(Convert(arguments, null)) ?? Call(arguments);
    }

    public bool TakesAddress(int argument) => fits[argument].Route == Route.Address;

    public bool PassesAsItIs(int argument) => fits[argument].Route is Route.Same or Route.Natural;

    /// <summary>The index of the argument that a formal takes, or -1.</summary>
    public int ArgumentFor(int position) => Array.IndexOf(positions, position);

    /// <summary>Keeps only the candidates whose every argument is wanted, unless there are none.</summary>
    private static void Prefer(List<Candidate> candidates, Predicate<Fit> isWanted)
    {
        if (candidates.Exists(candidate => Array.TrueForAll(candidate.fits, isWanted)))
        {
            candidates.RemoveAll(candidate => !Array.TrueForAll(candidate.fits, isWanted));
        }
    }

    /// <summary>A lone <c>#f</c> for a <c>params</c> array is its item if it can be, and else null.</summary>
    private static Candidate? Apply(Overload overload, ArgumentShape[] shapes, string[] names)
    {
        Candidate? normal = Apply(overload, shapes, names, isExpanded: false);
        bool prefersItems =
            normal is null || (shapes is [.., { IsFalse: true }] && normal.fits[^1].Route == Route.Null);
        return (prefersItems ? Apply(overload, shapes, names, isExpanded: true) : null) ?? normal;
    }

    private static Candidate? Apply(Overload overload, ArgumentShape[] shapes, string[] names, bool isExpanded)
    {
        if (overload.Signature.Arrange(shapes.Length, names, isExpanded) is not { } positions)
        {
            return null;
        }

        Formal[] formals = overload.Signature.Formals;
        Type[] types = Array.ConvertAll(positions, position => isExpanded && formals[position].IsParams
            ? Sequences.ItemType(formals[position].Type)!
            : formals[position].Type);

        if (overload.TypeParameters.Length > 0)
        {
            return TypeInference.Instantiate(overload, types, shapes) is { Signature.IsUsable: true } instance
                ? Apply(instance, shapes, names, isExpanded)
                : null;
        }

        var fits = new Fit[shapes.Length];
        Type?[]? variables = null;
        for (int i = 0; i < fits.Length; i++)
        {
            int position = positions[i];
            bool isAllParams = !isExpanded && formals[position].IsParams;
            Type? variable = shapes[i].Type.IsByRef ? shapes[i].Type.GetElementType() : null;
            fits[i] = variable is not null
                ? FitOfVariable(variable, formals[position], isReceiver: i == 0 && overload.HasReceiver)
                : isAllParams ? Fit.OfParams(shapes[i], types[i])
                : Fit.Of(shapes[i], types[i]);
            if (i == 0 && shapes[0].Type == types[0] && overload.ExtendsByReference && Structs.IsStruct(types[0]))
            {
                (variable, fits[0]) = (types[0], fits[0] with { Route = Route.Address });
            }

            if (fits[i].Route == Route.Address)
            {
                (variables ??= new Type?[formals.Length])[position] = variable;
            }
        }

        bool lacksObject =
            overload.HasReceiver && (fits[0].Route == Route.Null || shapes[0].Type == typeof(NullReference));
        return !lacksObject && Array.TrueForAll(fits, fit => fit.Exists)
            ? new Candidate(overload, positions, types, fits, isExpanded, variables)
            : null;
    }

    /// <summary>
    /// As in C#, a <c>ref</c> parameter takes only a variable of its own type. A parameter that wants a value
    /// is taken to fit, poorly unless it has that type, since the choice is made again once the value is known.
    /// </summary>
    private static Fit FitOfVariable(Type variable, Formal formal, bool isReceiver) =>
        (isReceiver
            ? Structs.IsStruct(variable) && formal.Type.IsAssignableFrom(variable)
            : formal.IsByReference && formal.Type == variable)
            ? new(Route.Address, 0)
        : formal.IsOutput ? default
        : new(Route.Same, formal.Type == variable ? 0 : double.MaxValue);

    /// <summary>A value for each of the overload's parameters.</summary>
    private object?[] Convert(object[] arguments, Loans? loans)
    {
        Formal[] formals = Overload.Signature.Formals;
        object?[] values = new object?[formals.Length];
        for (int i = 0; i < formals.Length; i++)
        {
            int index = ArgumentFor(i);
            if (IsExpanded && formals[i].IsParams)
            {
                Span<object> items = index < 0 ? [] : arguments.AsSpan(index, positions.AsSpan().Count(i));
                values[i] = Sequences.Create(items, formals[i].Type, loans);
            }
            else if (formals[i].IsInput)
            {
                values[i] = index < 0 ? formals[i].Default : Convert(arguments[index], index, values[0], loans);
            }
        }

        return values;
    }

    /// <param name="first">The value for the first parameter, if that has been converted.</param>
    public object? Convert(object argument, int index, object? first, Loans? loans)
    {
        // A struct's members work on the box itself.
        if (TakesAddress(index)
            || (index == 0
                && Overload.HasReceiver
                && fits[0].Route == Route.Natural
                && argument is ValueType
                && !Number.IsNumber(argument)))
        {
            return argument;
        }

        if (Overload.WritesJson && types[index] == typeof(object) && JsonDatum.IsNeededFor(argument))
        {
            return new JsonDatum(argument);
        }

        object? value = Conversions.ToDotNet(argument, types[index], fits[index], loans);
        return fits[index].Route == Route.Delegate
            && Overload.Method is { } method
            && (index > 0 || !Overload.HasReceiver)
            ? Delegates.ForMember((Delegate)value!, method, Overload.HasReceiver ? first! : method.DeclaringType!)
            : value;
    }

    private object? Invoke(object?[] values) =>
        variables is null ? Overload.Invoke(values) : (invokeOnVariables ??= Overload.InvokerFor(variables))(values);

    /// <summary>
    /// What the member stores in a copy lands when it returns or throws, and again when a task that it returns ends.
    /// </summary>
    private object? InvokeWithLoans(object?[] values, Loans loans)
    {
        Type type = Overload.Signature.Result;
        if (loans.HasVector
            && type.IsGenericType
            && (type.GetGenericTypeDefinition() == typeof(Memory<>)
                || type.GetGenericTypeDefinition() == typeof(ArraySegment<>)))
        {
            throw new ConversionFailure(
                $"writes to this {TypeNames.Of(type)} would reach only a copy of the vector; "
                + "make an array of it with clr-cast");
        }

        try
        {
            object? result = Invoke(values);
            return result is not null && TaskType.Of(type) is { } task ? task.Finally(result, loans.CopyBack) : result;
        }
        finally
        {
            loans.CopyBack();
        }
    }

    private bool Beats(Candidate other)
    {
        bool isBetter = false;
        for (int i = 0; i < fits.Length; i++)
        {
            int order = fits[i].Cost != other.fits[i].Cost
                ? fits[i].Cost.CompareTo(other.fits[i].Cost)
                : Generality(types[i], other.types[i]);
            if (order > 0)
            {
                return false;
            }

            isBetter |= order < 0;
        }

        int tieBreak = isBetter ? -1 : Indirectness.CompareTo(other.Indirectness);
        return (tieBreak != 0
            ? tieBreak
            : Generality(Overload.Method?.DeclaringType, other.Overload.Method?.DeclaringType)) < 0;
    }

    /// <summary>Negative if the first type is a special case of the second, and positive for the reverse.</summary>
    private static int Generality(Type? first, Type? second) =>
        first is null || second is null
            ? 0
            : (first.IsAssignableFrom(second) ? 1 : 0) - (second.IsAssignableFrom(first) ? 1 : 0);
}
