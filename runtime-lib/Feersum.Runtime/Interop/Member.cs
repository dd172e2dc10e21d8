using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>
/// A .NET member as a Scheme procedure. It chooses an overload once for each combination of its arguments' shapes,
/// and compiles a <see cref="Shortcut"/> for each choice that is made often.
/// </summary>
/// <remarks>
/// Under <see cref="Grants"/> it calls nothing itself. It passes each use to a member of that sandbox's own, which has
/// only the overloads that are granted, and so has its own choices and shortcuts.
/// </remarks>
internal sealed class Member : Procedure
{
    private const int MostCached = 32;
    private const int MostShortcuts = 8;

    /// <summary>To compile a shortcut takes about as long as this many calls without one.</summary>
    private const int UsesBeforeShortcut = 2000;

    private readonly string name;
    private readonly Overload[] overloads;

    /// <summary>The parameters that the last arguments of each call name.</summary>
    private readonly string[] names;

    /// <summary>How far into its arguments any overload looks.</summary>
    private readonly int depth;

    private readonly bool takesComparer;
    private readonly bool isThreadBound;

    /// <summary>Whether it has any overload that a sandbox must be granted.</summary>
    private readonly bool needsGrant;

    private Cached<Choice>[] cache = [];
    private Cached<Shortcut>[] shortcuts = [];

    /// <summary>The members that have been made from this one, and what made each.</summary>
    private Cached<Variant>[] variants = [];

    /// <summary>The part of it that its <see cref="Home"/> was last found to grant.</summary>
    private GrantedPart? granted;

    public Member(string name, Overload[] overloads, string[]? names = null)
    {
        this.names = names ?? [];
        (this.name, this.overloads) = (name, Array.FindAll(overloads, overload => overload.Signature.IsUsable));
        foreach (Overload overload in this.overloads)
        {
            needsGrant |= overload.Owner is not null;
            isThreadBound |= ThreadBoundTypes.Has(overload.Method?.DeclaringType);
            foreach (Formal formal in overload.Signature.Formals)
            {
                depth = Math.Max(depth, Sequences.Depth(formal.Type));
                takesComparer |= NumberOrder.MayServeAs(formal.Type);
            }
        }
    }

    public bool IsEmpty => overloads.Length == 0;

    public Overload[] Overloads => overloads;

    private bool KeepsNull { get; init; }

    /// <summary>
    /// Those of the sandbox whose code holds it. They apply even if the host is given it, and calls it from outside.
    /// </summary>
    private Grants? Home { get; init; }

    public override object? Call0(int budget) => Call([], Site.None);

    public override object? Call1(object a, int budget) => Call([a], Site.None);

    public override object? Call2(object a, object b, int budget) => Call([a, b], Site.None);

    public override object? Call3(object a, object b, object c, int budget) => Call([a, b, c], Site.None);

    public override object? CallMany(object[] arguments, int budget) => Call(arguments, Site.None);

    public override string ToString() => $"#<procedure {name}>";

    public object Call(ReadOnlySpan<object> arguments, Site site) =>
        Granted(site).Use(arguments, site, wantsVariable: false);

    /// <inheritdoc cref="Candidate.Locate"/>
    public object Locate(ReadOnlySpan<object> arguments, Site site) =>
        Granted(site).Use(arguments, site, wantsVariable: true);

    public Member BelongingTo(Grants grants) => new(name, overloads, names) { KeepsNull = KeepsNull, Home = grants };

    /// <summary>The generic methods among the overloads, with these type arguments.</summary>
    public Member Instantiate(Type[] types, Site site)
    {
        if (VariantFor(nameof(Instantiate), types) is { } known)
        {
            return known;
        }

        List<Overload> instances = [];
        foreach (Overload overload in overloads)
        {
            if (types.Length > 0
                && overload.TypeParameters.Length == types.Length
                && overload.Instantiate(types) is { } instance)
            {
                instances.Add(instance);
            }
        }

        string arguments = TypeNames.Of(types);
        return instances.Count > 0
            ? Keep(nameof(Instantiate), types, Like($"{name}<{arguments}>", [.. instances]))
            : throw Failure($"no overload takes the type arguments <{arguments}>{List(overloads)}", site);
    }

    /// <summary>The overloads whose parameters, after any object, have these types.</summary>
    public Member Select(Type[] types, Site site)
    {
        bool Matches(Overload overload) =>
            Array.ConvertAll(overload.Signature.Formals, formal => formal.Type)
                .AsSpan(overload.HasReceiver ? 1 : 0)
                .SequenceEqual(types);
        return VariantFor(nameof(Select), types) ?? (Array.FindAll(overloads, Matches) is [_, ..] selected
            ? Keep(nameof(Select), types, Like(name, selected))
            : throw Failure($"no overload has the parameters ({TypeNames.Of(types)}){List(overloads)}", site));
    }

    /// <summary>
    /// The member whose last arguments are for the parameters in a name that has spaces between them.
    /// </summary>
    public Member WithNames(Symbol parameters) =>
        VariantFor(parameters, []) ?? Keep(parameters, [], Like(name, overloads, parameters.Name.Split(' ')));

    /// <summary>The member that gives <c>clr-null</c> where this one gives <c>#f</c> for null.</summary>
    public Member Nullable() =>
        VariantFor(nameof(Nullable), [])
        ?? Keep(nameof(Nullable), [], new(name, overloads, names) { KeepsNull = true, Home = Home });

    /// <summary>The candidate for arguments of which only the types are known.</summary>
    /// <param name="otherwise">The shapes to try if no overload takes the first.</param>
    public Candidate Choose(ArgumentShape[] shapes, ArgumentShape[] otherwise)
    {
        Overload[] usable = Granted(Site.None).overloads;
        return (Candidate.Best(usable, shapes, names) is [_, ..] best ? best : Candidate.Best(usable, otherwise, names))
            is [var only]
            ? only
            : throw new ConversionFailure(
                $"no one overload of {name} takes ({TypeNames.Of(Array.ConvertAll(shapes, shape => shape.Natural))})");
    }

    /// <summary>The member whose overloads the running code may use.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private Member Granted(Site site) => (Grants.At(site) ?? Home) is { } grants ? GrantedBy(grants, site) : this;

    private Member GrantedBy(Grants grants, Site site)
    {
        if (!needsGrant || grants != Home)
        {
            return needsGrant ? grants.Adopt(this).GrantedBy(grants, site) : this;
        }

        int version = grants.Version;
        if (granted is not { } part || part.Version != version)
        {
            Overload?[] permitted = Array.FindAll(Array.ConvertAll(overloads, grants.Permit), each => each is not null);
            granted = part = new(version, Like(name, permitted!, names));
        }

        return part.Member.IsEmpty ? throw Failure(Grants.Refusal(name), site) : part.Member;
    }

    private Member Like(string title, Overload[] chosen, string[]? named = null) =>
        new(title, chosen, named) { KeepsNull = KeepsNull, Home = Home };

    private Member? VariantFor(object maker, Type[] types)
    {
        foreach (Cached<Variant> entry in variants)
        {
            if (entry.Value is { } variant
                && ReferenceEquals(variant.Maker, maker)
                && variant.Types.AsSpan().SequenceEqual(types))
            {
                return variant.Member;
            }
        }

        return null;
    }

    private Member Keep(object maker, Type[] types, Member member)
    {
        variants = [new(new(maker, types, member), [.. types]), .. Cached<Variant>.Living(variants, MostCached - 1)];
        return member;
    }

    private object Use(ReadOnlySpan<object> arguments, Site site, bool wantsVariable)
    {
        try
        {
            ConsolePorts.YieldToDotNet();
            if (isThreadBound)
            {
                ThreadBoundTypes.KeepThread();
            }

            foreach (Cached<Shortcut> shortcut in wantsVariable ? [] : shortcuts)
            {
                if (shortcut.Value?.Invoke(arguments) is { } result)
                {
                    return result;
                }
            }

            return UseReflection(arguments.ToArray(), site, wantsVariable);
        }
        catch (ConversionFailure failure)
        {
            throw Failure(failure.Message, site);
        }
        catch (Exception exception) when (site != Site.None && MemberFailure.IsForeign(exception))
        {
            throw new MemberFailure(exception, site);
        }
    }

    private object UseReflection(object[] arguments, Site site, bool wantsVariable)
    {
        Choice choice = Choose(ref arguments, site);
        if (wantsVariable)
        {
            return choice.Best[0].Locate(arguments);
        }

        // Shapes as .NET has them decide alone only if they give this choice.
        if (++choice.Uses == UsesBeforeShortcut
            && choice is { Ordered: null, Best: [{ ForcesNumber: false } only] }
            && !KeepsNull
            && Cached<Shortcut>.Living(shortcuts, MostShortcuts) is { Length: < MostShortcuts } others
            && choice == Choose(arguments, Guise.DotNet)
            && Shortcuts.To(only, choice.Shapes, depth) is { } shortcut)
        {
            shortcuts = [.. others, new(shortcut, ArgumentShape.TypesIn(choice.Shapes))];
        }

        return choice.Ordered?.Call([.. arguments, NumberOrder.Instance], KeepsNull)
            ?? choice.Best[0].Call(arguments, KeepsNull);
    }

    /// <summary>A choice of exactly one candidate.</summary>
    private Choice Choose(ref object[] arguments, Site site)
    {
        Choice choice = Choose(arguments, Guise.DotNet) is { Best: [{ ForcesNumber: false }] } typed
            ? typed
            : Choose(arguments, Guise.Scheme);
        for (int i = 0; i < arguments.Length; i++)
        {
            if (arguments[i] is Variable variable && choice.WantsValue(i))
            {
                arguments[i] = variable.Value;
                return Choose(ref arguments, site);
            }
        }

        switch (choice.Best)
        {
            case [_]:
                return choice;

            // A sequence that a procedure computes is one of objects, and only its items tell what else it could be.
            case [] when depth > 0 && Array.Exists(arguments, IsSequenceOfObjects):
                arguments = Array.ConvertAll(arguments, argument =>
                    IsSequenceOfObjects(argument) ? Conversions.ToList((IEnumerable<object>)argument) : argument);
                return Choose(ref arguments, site);
            case [] when overloads.Length == 0:
                throw Failure("each overload takes or gives a pointer or a ref struct, which no Scheme value is", site);
            case []:
                throw Failure($"no overload takes {Describe(arguments)}{HintFor(arguments)}{List(overloads)}", site);
            case var tied:
                throw Failure(
                    $"several overloads take {Describe(arguments)}; "
                    + $"choose with clr-overload{List(tied.ConvertAll(candidate => candidate.Overload))}",
                    site);
        }
    }

    private Choice Choose(object[] arguments, Guise guise)
    {
        var shapes = new ArgumentShape[arguments.Length];
        for (int i = 0; i < shapes.Length; i++)
        {
            shapes[i] = ArgumentShape.Of(arguments[i], depth, guise);
        }

        foreach (Cached<Choice> entry in cache)
        {
            if (entry.Value is { } old && old.Shapes.AsSpan().SequenceEqual(shapes))
            {
                return old;
            }
        }

        List<Candidate> best = Candidate.Best(overloads, shapes, names);
        Choice choice = new(
            shapes, best, takesComparer && best is [var only] ? only.WithNumberOrder(overloads, shapes, names) : null);
        cache = [new(choice, ArgumentShape.TypesIn(shapes)), .. Cached<Choice>.Living(cache, MostCached - 1)];
        return choice;
    }

    private static bool IsSequenceOfObjects(object value) =>
        !Is.AnyVector(value) && Array.IndexOf(value.GetType().GetInterfaces(), typeof(IEnumerable<object>)) >= 0;

    private static string Describe(object[] arguments) =>
        arguments.Length == 0
            ? "no arguments"
            : string.Join(" ", Array.ConvertAll(arguments, argument =>
                argument is Variable ? $"({argument})" : Conversions.Describe(argument)));

    /// <summary>A static property is easily mistaken for a constant.</summary>
    private string HintFor(object[] arguments) =>
        names.Length > 0 ? $", the last for {string.Join(", ", names)}"
        : Array.Find(arguments, argument => argument is Member { overloads: [{ Signature.Formals: [] }] })
            is Member uncalled
            ? $"; call {uncalled.name} to get its value"
            : "";

    private string List(IEnumerable<Overload> candidates)
    {
        SortedSet<string> lines = new(StringComparer.Ordinal);
        foreach (Overload overload in candidates)
        {
            lines.Add($"\n  candidate: {name}({overload.Signature})");
        }

        return string.Concat(lines);
    }

    private PrimitiveFailure Failure(string message, Site site) => new(new ErrorObject($"{name}: {message}"), site);

    /// <param name="Maker">The name of the method that made it, or the symbol of its parameters' names.</param>
    private sealed record Variant(object Maker, Type[] Types, Member Member);

    /// <param name="Version">That of the grants.</param>
    private sealed record GrantedPart(int Version, Member Member);

    /// <param name="best">The candidate for arguments of these shapes, or those that tie.</param>
    /// <param name="ordered">What to call in its place, with <see cref="NumberOrder"/> as a further argument.</param>
    private sealed class Choice(ArgumentShape[] shapes, List<Candidate> best, Candidate? ordered)
    {
        public ArgumentShape[] Shapes => shapes;

        public List<Candidate> Best => best;

        public Candidate? Ordered => ordered;

        /// <summary>Threads may lose some of the count, which only delays the shortcut.</summary>
        public int Uses { get; set; }

        public bool WantsValue(int argument) => Best.Exists(candidate => !candidate.TakesAddress(argument));
    }
}

/// <summary>Takes what a .NET member threw to the driver, with the place of the call.</summary>
internal sealed class MemberFailure(Exception thrown, Site site) : Exception(thrown.Message, thrown)
{
    public Site Site => site;

    /// <summary>Whether the driver would raise the exception itself, rather than act on it.</summary>
    public static bool IsForeign(Exception exception) =>
        exception is not (OutOfMemoryException or TypeInitializationException)
        && exception.GetType().Assembly != typeof(MemberFailure).Assembly;
}
