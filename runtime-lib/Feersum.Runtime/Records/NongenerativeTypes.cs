using System;
using System.Collections.Generic;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.Loader;
using System.Text;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>Finds the one record type that each uid stands for. Each engine has uids of its own.</summary>
internal static class NongenerativeTypes
{
    private const string Namespace = "Nongenerative";

    private static readonly Dictionary<Symbol, RecordTypeDescriptor> OfProcess = [];

    /// <summary>The types of <c>(nongenerative)</c> clauses, by a literal that only that definition has.</summary>
    private static readonly ConditionalWeakTable<object, RecordTypeDescriptor> OfDefinitions = [];

    private static Dictionary<Symbol, RecordTypeDescriptor> Current => SandboxValues.Own(OfProcess);

    /// <summary>The type that <paramref name="key"/> stands for, which is the given one if the key is new.</summary>
    public static RecordTypeDescriptor Intern(object key, RecordTypeDescriptor type, Site site)
    {
        RecordTypeDescriptor known = key is Symbol uid ? Intern(uid, type) : InternDefinition(key, type);
        bool agrees = known.Parent == type.Parent
            && known.Traits == type.Traits
            && known.Fields.AsSpan().SequenceEqual(type.Fields);
        return agrees
            ? known
            : throw site.Error("a different record type already has the uid", key as Symbol ?? UidOf(known));
    }

    public static Symbol UidOf(RecordTypeDescriptor type)
    {
        lock (type)
        {
            // A transformer's result must be the same in every build.
            string Suffix() => Expansion.Current?.Session.NextSuffix() ?? Guid.NewGuid().ToString("N");

            // Another sandbox may have given the uid to a type of shared code, and then this one must learn of it.
            return Intern(type.Uid ?? Symbol.Intern($"{type.Name}-{Suffix()}"), type).Uid!;
        }
    }

    /// <summary>The type that a frozen record's label names, or the given one if no code here defines it.</summary>
    public static RecordTypeDescriptor Labelled(string label, RecordTypeDescriptor type)
    {
        var name = new StringBuilder($"Records.{label[..label.IndexOf(' ', StringComparison.Ordinal)]}.");
        foreach (char character in type.Name.Name)
        {
            name.Append(@"\,+&*[]".Contains(character, StringComparison.Ordinal) ? @"\" : "").Append(character);
        }

        Dictionary<Symbol, RecordTypeDescriptor> types = Current;
        lock (types)
        {
            return CompiledType(name.ToString(), Expansion.Current?.Session.Assemblies ?? [])
                ?? CompiledType(name.ToString(), AssemblyLoadContext.Default.Assemblies)
                ?? PublicType(label, Expansion.Current?.Session.Assemblies ?? [])
                ?? PublicType(label, AssemblyLoadContext.Default.Assemblies)
                ?? types.GetValueOrDefault(Symbol.Intern(label))
                ?? Define(new Pair(new SchemeString(label), Box.Null), type);
        }
    }

    public static string LibraryOf(string label) => label[(label.IndexOf(' ', StringComparison.Ordinal) + 1)..];

    /// <summary>Without the lock two threads could each define a type, and the loser's keep the label.</summary>
    private static RecordTypeDescriptor InternDefinition(object key, RecordTypeDescriptor type)
    {
        lock (Current)
        {
            return OfDefinitions.GetValue(key, _ => Define(key, type));
        }
    }

    /// <summary>The latest definition has the label, since a library may be loaded again.</summary>
    private static RecordTypeDescriptor Define(object key, RecordTypeDescriptor type)
    {
        Dictionary<Symbol, RecordTypeDescriptor> types = Current;
        lock (types)
        {
            return types[Symbol.Intern(type.Label = ((Pair)key).Car.ToString()!)] = type;
        }
    }

    private static RecordTypeDescriptor Intern(Symbol uid, RecordTypeDescriptor type)
    {
        Dictionary<Symbol, RecordTypeDescriptor> types = Current;
        lock (types)
        {
            if (!types.TryGetValue(uid, out RecordTypeDescriptor? known))
            {
                types[uid] = known = (types == OfProcess ? CompiledType(uid) : null) ?? type;
                known.Uid = uid;
            }

            return known;
        }
    }

    /// <summary>
    /// A program's class stands for its uid even before its definition has run. It is named for the uid, so that the
    /// program has nothing to register as it starts.
    /// </summary>
    private static RecordTypeDescriptor? CompiledType(Symbol uid) =>
        CompiledType(
            $"{Namespace}.{Convert.ToHexString(Encoding.UTF8.GetBytes(uid.Name))}",
            AssemblyLoadContext.Default.Assemblies);

    private static RecordTypeDescriptor? CompiledType(string name, IEnumerable<Assembly> assemblies)
    {
        foreach (Assembly assembly in assemblies)
        {
            if (assembly.GetType(name) is { } found && found.IsSubclassOf(typeof(Record)))
            {
                return RecordClass.Of(found).OnlyType;
            }
        }

        return null;
    }

    /// <summary>The class of an exported type has a name for C#, and not the one that its label would give.</summary>
    private static RecordTypeDescriptor? PublicType(string label, IEnumerable<Assembly> assemblies)
    {
        foreach (Assembly assembly in assemblies)
        {
            if (!assembly.IsDynamic
                && SiteTable.IsIn(assembly)
                && Array.Find(assembly.GetExportedTypes(), HasLabel) is { } found)
            {
                return RecordClass.Of(found).OnlyType;
            }
        }

        return null;

        bool HasLabel(Type type) => RecordClass.HasOnlyType(type) && RecordClass.Of(type).OnlyType.Label == label;
    }
}
