using System;
using System.Collections.Generic;
using System.Reflection;
using System.Runtime.CompilerServices;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>One parameter of a .NET member. An instance member's first is its object.</summary>
internal sealed record Formal(Type Type, ParameterInfo? Info = null)
{
    public bool IsByReference => Info is { ParameterType.IsByRef: true };

    /// <summary>Whether the Scheme procedure takes an argument for it.</summary>
    public bool IsInput => !IsByReference || !Info!.IsOut || Info.IsIn;

    /// <summary>Whether the Scheme procedure returns a value for it.</summary>
    public bool IsOutput => IsByReference && (Info!.IsOut || !Info.IsIn);

    public bool IsOptional => Info is { IsOptional: true };

    public bool IsParams => Info is not null && Sequences.ItemType(Type) is not null
        && (Info.IsDefined(typeof(ParamArrayAttribute)) || Info.IsDefined(typeof(ParamCollectionAttribute)));

    /// <summary>Metadata holds the default of an enumeration or a native integer as an ordinary integer.</summary>
    public object? Default => Info is { HasDefaultValue: true, DefaultValue: { } value }
        ? Type.IsInstanceOfType(value) ? value : Conversions.FromScheme(value, Type)
        : null;

    public static Formal Of(ParameterInfo info) =>
        new(info.ParameterType.IsByRef ? info.ParameterType.GetElementType()! : info.ParameterType, info);

    public Formal WithoutSpan() => Info is null || IsByReference ? this : this with { Type = Forwarders.StandIn(Type) };

    public override string ToString()
    {
        string text = $"{(!IsInput ? "out " : IsOutput ? "ref " : IsParams ? "params " : "")}{TypeNames.Of(Type)}";
        return IsOptional ? $"[{text}]" : text;
    }
}

/// <summary>
/// What a .NET member takes and gives. As a Scheme procedure it takes all but its <c>out</c> parameters,
/// and returns its result and then its <c>out</c> and <c>ref</c> parameters.
/// </summary>
internal sealed class Signature(Formal[] formals, Type result)
{
    public Formal[] Formals => formals;

    public Type Result => result;

    public int InputCount { get; } = Array.FindAll(formals, formal => formal.IsInput).Length;

    public bool HasOutputs { get; } = Array.Exists(formals, formal => formal.IsOutput);

    /// <summary>Spans and pointers can't be boxed, so no Scheme value can stand for one.</summary>
    public bool IsUsable => CanBox(result) && Array.TrueForAll(formals, formal => CanBox(formal.Type));

    public static Signature Of(MethodBase method, Type? receiver = null)
    {
        Formal[] formals = Array.ConvertAll(method.GetParameters(), Formal.Of);
        return new(
            receiver is null ? formals : [new(receiver), .. formals],
            (method as MethodInfo)?.ReturnType ?? method.DeclaringType!);
    }

    /// <summary>What the Scheme procedure returns, once the member has.</summary>
    public object ValuesOf(object? returned, object?[] arguments, Loans? loans)
    {
        object ToScheme(object? value, Type type) => loans?.VectorOf(value) ?? Conversions.ToScheme(value, type);

        if (!HasOutputs)
        {
            return result == typeof(void) ? Box.Unspecified : ToScheme(returned, result);
        }

        List<object> values = result == typeof(void) ? [] : [ToScheme(returned, result)];
        for (int i = 0; i < formals.Length; i++)
        {
            if (formals[i].IsOutput)
            {
                values.Add(ToScheme(arguments[i], formals[i].Type));
            }
        }

        return values is [object only] ? only : new MultipleValues([.. values]);
    }

    /// <summary>The formal that takes each argument, or null if it can't take them.</summary>
    /// <param name="names">The parameters that the last arguments name.</param>
    /// <param name="isExpanded">Whether a <c>params</c> array takes its items one by one.</param>
    public int[]? Arrange(int count, string[] names, bool isExpanded)
    {
        int[] positions = new int[count];
        int firstNamed = count - names.Length;
        (int next, int named, bool hasItems) = (0, 0, false);
        for (int position = 0; position < formals.Length; position++)
        {
            Formal formal = formals[position];
            if (isExpanded && formal.IsParams)
            {
                positions.AsSpan(next..firstNamed).Fill(position);
                (next, hasItems) = (firstNamed, true);
            }
            else if (formal.IsInput && next < firstNamed)
            {
                positions[next++] = position;
            }
            else if (formal.IsInput && Array.IndexOf(names, formal.Info?.Name) is >= 0 and var index)
            {
                positions[firstNamed + index] = position;
                named++;
            }
            else if (formal is { IsInput: true, IsOptional: false })
            {
                return null;
            }
        }

        return next == firstNamed && named == names.Length && hasItems == isExpanded ? positions : null;
    }

    public override string ToString() => string.Join<Formal>(", ", formals);

    private static bool CanBox(Type type) =>
        type.HasElementType
            ? !type.IsPointer && CanBox(type.GetElementType()!)
            : !type.IsByRefLike && !type.IsFunctionPointer;
}
