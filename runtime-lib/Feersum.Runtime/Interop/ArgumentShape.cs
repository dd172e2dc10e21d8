using System;
using System.Collections.Generic;
using System.Globalization;
using System.Numerics;
using System.Runtime.CompilerServices;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>How to regard a shared array or a typed number, each of which is a value of both languages.</summary>
internal enum Guise
{
    /// <summary>As the .NET type that it has. This is tried first.</summary>
    DotNet,

    /// <summary>As any other vector or number, which converts to more types.</summary>
    Scheme,
}

/// <summary>All that decides which .NET types a value converts to, and so the key of a member's cache.</summary>
/// <param name="Counts">For a procedure, a bit for each number of arguments that it takes.</param>
/// <param name="Items">For a list or a vector that was looked into, the distinct shapes of its items.</param>
/// <param name="Bits">
/// For an integer, the first of <see cref="Widths"/> that holds its magnitude, with its sign. For a ratio, the last if
/// it is no <c>decimal</c>'s size.
/// </param>
internal readonly record struct ArgumentShape(Type Type, uint Counts = 0, ArgumentShape[]? Items = null, int Bits = 0)
{
    private static readonly ConditionalWeakTable<Type, object> CountsByClass = [];

    /// <summary>Narrower types count as <c>int</c>, so that ordinary integers have few shapes.</summary>
    private static readonly int[] Widths = [31, 32, 63, 64, 96, 127, 128, int.MaxValue];

    /// <summary>
    /// Whether it is that of a <see cref="TypedProcedure"/>, whose natural type is its <see cref="Type"/>.
    /// </summary>
    public bool IsLambda { get; init; }

    /// <summary>Whether it is that of one of the <see cref="TypedNumbers"/>.</summary>
    public bool IsTyped { get; init; }

    /// <summary>Whether all the objects of its class have this shape, and are given to .NET as they are.</summary>
    public bool IsPlainObject => Type is { IsValueType: false, IsArray: false, IsAbstract: false }
        && Type.Assembly != typeof(Pair).Assembly
        && !IsLambda
        && !Type.IsSubclassOf(typeof(Record));

    /// <summary>The values that have it, if those are fixnums.</summary>
    public (long Least, long Most)? Range => Type != typeof(long) || IsTyped ? null : Bits switch
    {
        31 => (0, int.MaxValue),
        32 => (1L << 31, uint.MaxValue),
        63 => (1L << 32, long.MaxValue),
        -31 => (int.MinValue, -1),
        -32 => (-1L << 32, int.MinValue - 1L),
        _ => (long.MinValue, (-1L << 32) - 1),
    };

    public bool IsSharedArray => Type == typeof(ObjectArray) || (Type.IsSZArray && Type != typeof(object[]));

    public bool IsFalse => Type == typeof(False);

    /// <summary>The type that a parameter of type <c>object</c> would receive.</summary>
    public Type Natural =>
        Type == typeof(SchemeString) ? typeof(string)
        : Type == typeof(Character) ? typeof(char)
        : Type == typeof(ObjectArray) ? typeof(object[])
        : IsFalse ? typeof(bool)
        : Type;

    /// <remarks>
    /// Procedures and most records go by their base classes, so that no cache keeps evaluated code loaded.
    /// </remarks>
    /// <param name="depth">How many levels of lists and vectors to look into.</param>
    public static ArgumentShape Of(object value, int depth, Guise guise) =>
        value == Box.False ? new(typeof(False))
        : value is TypedProcedure typed ? new(typed.NaturalType) { IsLambda = true }
        : value is Procedure procedure ? new(typeof(Procedure), CountsOf(procedure))
        : value is Record record ? new(RecordClass.SeenByDotNet(record))
        : value is Variable variable ? new(variable.Reference)
        : guise == Guise.DotNet && TypedNumbers.IsTyped(value)
            ? new(TypedNumbers.OriginalOf(value)!.GetType()) { IsTyped = true }
        : value is long fixnum
            ? new(typeof(long), Bits: Width(64 - long.LeadingZeroCount(fixnum ^ (fixnum >> 63)), fixnum < 0))
        : Number.IsExactInteger(value) ? OfBignum(value)
        : value is Ratio ratio ? new(typeof(Ratio), Bits: Decimals.Suit(ratio) ? 0 : int.MaxValue)
        : new(value.GetType(), Items: depth > 0 ? ItemsOf(value, depth - 1, guise) : null);

    /// <summary>Their own, and those of their items.</summary>
    public static List<Type> TypesIn(ArgumentShape[] shapes)
    {
        List<Type> types = [];
        foreach (ArgumentShape shape in shapes)
        {
            types.AddRange([shape.Type, .. TypesIn(shape.Items ?? [])]);
        }

        return types;
    }

    public bool Takes(int count) => count < 32 && (Counts & (1u << count)) != 0;

    public bool Equals(ArgumentShape other) =>
        Type == other.Type && Counts == other.Counts && Bits == other.Bits
        && IsLambda == other.IsLambda && IsTyped == other.IsTyped
        && (Items is null || other.Items is null ? Items == other.Items : Items.AsSpan().SequenceEqual(other.Items));

    public override int GetHashCode() => Type.GetHashCode();

    // A method of its own, so that System.Runtime.Numerics is loaded only when it is needed.
    private static ArgumentShape OfBignum(object value) =>
        new(typeof(BigInteger), Bits: Width(((BigInteger)value).GetBitLength(), ((BigInteger)value).Sign < 0));

    private static int Width(long bits, bool isNegative)
    {
        int index = 0;
        while (Widths[index] < bits)
        {
            index++;
        }

        return isNegative ? -Widths[index] : Widths[index];
    }

    private static ArgumentShape[]? ItemsOf(object value, int depth, Guise guise)
    {
        if ((guise == Guise.DotNet && Is.SharedArray(value)) || Sequences.ItemsOf(value) is not { } items)
        {
            return null;
        }

        List<ArgumentShape> shapes = [];
        foreach (object item in items)
        {
            if (Of(item, depth, guise) is var shape && !shapes.Contains(shape))
            {
                shapes.Add(shape);
            }
        }

        return [.. shapes];
    }

    private static uint CountsOf(Procedure procedure)
    {
        procedure = (procedure as SandboxedProcedure)?.Inner ?? procedure;
        if (!CountsByClass.TryGetValue(procedure.GetType(), out object? counts))
        {
            CountsByClass.AddOrUpdate(
                procedure.GetType(), counts = ParseCounts(SiteTable.Find(procedure.Definition())?.Detail));
        }

        return (uint)counts;
    }

    /// <summary>Reads a definition's "1 or at least 3 arguments". A procedure that has none may take any.</summary>
    private static uint ParseCounts(string? arity)
    {
        uint counts = arity is null ? uint.MaxValue : 0;
        uint following = 1;
        foreach (string word in arity?.Split(' ') ?? [])
        {
            following = word == "least" ? uint.MaxValue : following;
            counts |= int.TryParse(word, CultureInfo.InvariantCulture, out int count) && count < 32
                ? following << count
                : 0;
        }

        return counts;
    }

    /// <summary>Stands for <c>#f</c>, which unlike <c>#t</c> can be null.</summary>
    private sealed class False;
}
