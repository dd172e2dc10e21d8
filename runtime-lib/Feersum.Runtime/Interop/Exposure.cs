using System;
using System.Collections.Generic;
using System.Reflection;
using System.Runtime.CompilerServices;

namespace Feersum;

/// <summary>One grant: the members of a type that a host has chosen. Any number of sandboxes may hold it.</summary>
internal sealed class Exposure
{
    /// <summary>Those that have no filter.</summary>
    private static readonly ConditionalWeakTable<Type, Exposure> Writable = [];
    private static readonly ConditionalWeakTable<Type, Exposure> Readable = [];

    private readonly Surface surface;

    /// <summary>For each of the surface's entries, whether it is granted.</summary>
    private readonly bool[] chosen;

    private readonly SortedSet<string> names = new(StringComparer.Ordinal);

    private Exposure(Type type, Func<MemberInfo, bool>? filter, bool isReadOnly)
    {
        (surface, IsReadOnly) = (Surface.Of(type), isReadOnly);
        Dictionary<MemberInfo, bool> answers = [];
        bool Accepts(MemberInfo member) =>
            filter is null || (answers.TryGetValue(member, out bool known) ? known : answers[member] = filter(member));

        chosen = new bool[surface.Entries.Count];
        for (int i = 0; i < chosen.Length; i++)
        {
            Surface.Entry entry = surface.Entries[i];
            chosen[i] = (entry.IsRead || !isReadOnly) && Accepts(entry.Shown);
            if (chosen[i])
            {
                names.Add(entry.Name);
            }
        }

        // A struct's default value has no member for a filter to be asked about.
        IsWhole = !isReadOnly && Array.IndexOf(chosen, false) < 0;
        if (IsWhole && type is { IsValueType: true, IsEnum: false })
        {
            names.Add("new");
        }

        Request = ["expose", surface.Spelling, string.Join(' ', names), .. surface.Paths];
    }

    public Type Type => surface.Type;

    public bool IsReadOnly { get; }

    /// <summary>Whether it has all that can be granted.</summary>
    public bool IsWhole { get; }

    /// <summary>Those that code may need in order to use the type.</summary>
    public Assembly[] Assemblies => surface.Assemblies;

    /// <summary>What tells the compiler of it. <c>src/eval/grants.rs</c> reads the fields.</summary>
    public string[] Request { get; }

    /// <exception cref="ArgumentException">The type can't be exposed.</exception>
    public static Exposure Of(Type type, Func<MemberInfo, bool>? filter, bool isReadOnly) =>
        filter is not null ? new(type, filter, isReadOnly)
        : isReadOnly ? Readable.GetValue(type, static each => new(each, null, isReadOnly: true))
        : Writable.GetValue(type, static each => new(each, null, isReadOnly: false));

    /// <summary>Whether any member that it grants has this name in Scheme.</summary>
    public bool Has(string name) => names.Contains(name);

    public bool Includes(Overload overload) => overload.Owner == Type && overload switch
    {
        { SkipsOverrides: true } => false,
        { Method: { } method } => Includes(method),
        { Field: { } field } => Includes(field, isStore: overload.Signature.Result == typeof(void)),

        // The rest are the constructor that every struct has, and `is?`.
        { Signature.Formals: [] } => IsWhole,
        _ => true,
    };

    public bool Includes(MemberInfo member, bool isStore = false) =>
        surface.IndexOf(member, isStore) is int index && chosen[index];
}
