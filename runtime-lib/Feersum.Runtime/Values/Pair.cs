using System;
using System.ComponentModel;
using System.Diagnostics.CodeAnalysis;
using System.Runtime.CompilerServices;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>A Scheme pair. Neither half is ever null.</summary>
/// <remarks>
/// Compiled code trusts both halves to be Scheme values, so what other code puts in them is converted. The runtime
/// pays nothing for that: its own fields and constructor take the place of the converting ones wherever they can be
/// seen.
/// </remarks>
[SchemeData]
public sealed class Pair : PairHalves
{
    internal new object Car;

    internal new object Cdr;

    /// <summary>For compiled Scheme code, which takes the first constructor.</summary>
    [Obsolete("This doesn't convert its arguments. Use Pair.Of.", error: true)]
    [EditorBrowsable(EditorBrowsableState.Never)]
    public Pair(object car, object cdr)
    {
        Car = car;
        Cdr = cdr;
    }

    /// <summary>A pair of two values, each converted by <see cref="Conversions.ToScheme(object)"/>.</summary>
    /// <param name="_">Only tells this constructor from the one that compiled code calls.</param>
    [OverloadResolutionPriority(1)]
    public Pair(object? car, object? cdr, bool _ = false)
        : this(Conversions.ToScheme(car), Conversions.ToScheme(cdr))
    {
    }

    [OverloadResolutionPriority(2)]
    internal Pair(object car, object cdr, int _ = 0)
    {
        Car = car;
        Cdr = cdr;
    }

    /// <summary>What <c>new Pair(car, cdr)</c> gives in C#, for languages that don't rank overloads.</summary>
    public static Pair Of(object? car, object? cdr) => new(car, cdr, false);

    /// <summary>The pair as <c>write</c> prints it.</summary>
    /// <remarks>If shared parts would make the text far larger than the data, it ends early with three dots.</remarks>
    public override string ToString() => Printer.Write(this);

    /// <summary>Whether the two are <c>equal?</c>.</summary>
    /// <remarks>
    /// The runtime's own collections of pairs therefore take a <c>ReferenceEqualityComparer</c>. Cycles and depth need
    /// no stack, unless they pass through a struct's <c>Equals</c>.
    /// </remarks>
    public override bool Equals(object? obj)
    {
        RuntimeHelpers.EnsureSufficientExecutionStack();
        return obj is Pair && StructuralComparison.Equal(this, obj);
    }

    /// <summary>A hash of all its content, which differs in each process, as a string's does.</summary>
    public override int GetHashCode()
    {
        RuntimeHelpers.EnsureSufficientExecutionStack();
        return (int)Hashing.Secret(this, Likeness.Equal);
    }
}

/// <summary>
/// The halves of a <see cref="Pair"/>. What is stored in one is converted by
/// <see cref="Conversions.ToScheme(object)"/>, and what is read is given as the result of a call is.
/// </summary>
public abstract class PairHalves
{
    private protected PairHalves()
    {
    }

    [AllowNull]
    public object Car
    {
        get => Conversions.ToHost(((Pair)this).Car);
        set => ((Pair)this).Car = Conversions.ToScheme(value);
    }

    [AllowNull]
    public object Cdr
    {
        get => Conversions.ToHost(((Pair)this).Cdr);
        set => ((Pair)this).Cdr = Conversions.ToScheme(value);
    }
}
