using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Diagnostics.CodeAnalysis;
using System.Reflection;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>What <c>clr-implement</c> makes of an interface that the compiler doesn't know.</summary>
[SuppressMessage("Performance", "CA1852", Justification = "DispatchProxy derives a class from it for each interface.")]
internal class Proxy : DispatchProxy
{
    private readonly ConcurrentDictionary<MethodInfo, Func<object?[], object?>> bodies = [];
    private readonly CallbackOrigin? origin = CallbackOrigin.Current;
    private Dictionary<string, Procedure> procedures = [];
    private Type contract = typeof(object);

    /// <param name="procedures">
    /// By the names that the interface's library exports. Each serves all the overloads of its name.
    /// </param>
    public static object Create(Type contract, Dictionary<string, Procedure> procedures, Site site)
    {
        if (!contract.IsInterface)
        {
            throw site.WrongType("an interface", contract);
        }

        SortedSet<string> known = new(StringComparer.Ordinal);
        SortedSet<string> missing = new(StringComparer.Ordinal);
        foreach (MethodInfo method in Members.MethodsOf(contract))
        {
            string name = Members.NameOf(method);
            if (!method.IsStatic)
            {
                known.Add(name);
                missing.UnionWith(procedures.ContainsKey(name) || !method.IsAbstract ? [] : [name]);
            }
        }

        foreach (string name in procedures.Keys)
        {
            if (!known.Contains(name))
            {
                throw site.Error($"{TypeNames.Of(contract)} has no member {name}; it has {string.Join(", ", known)}");
            }
        }

        if (missing.Count > 0)
        {
            throw site.Error($"{TypeNames.Of(contract)} also needs {string.Join(", ", missing)}");
        }

        var implementation = (Proxy)Create(contract, typeof(Proxy));
        (implementation.contract, implementation.procedures) = (contract, procedures);
        Deadlock.NoteEntrance(implementation);
        return implementation;
    }

    public override string ToString() => $"#<{TypeNames.Of(contract)}>";

    protected override object? Invoke(MethodInfo? targetMethod, object?[]? args) =>
        bodies.GetOrAdd(targetMethod!, BodyOf)(args!);

    private Func<object?[], object?> BodyOf(MethodInfo method) =>
        procedures.TryGetValue(Members.NameOf(method), out Procedure? procedure)
            ? new ReflectedCallback(procedure, Signature.Of(method), origin).Invoke
            : DefaultBodyOf(method);

    /// <summary>
    /// The proxy overrides even a method that has a body, so only a call that isn't virtual reaches that.
    /// </summary>
    private Func<object?[], object?> DefaultBodyOf(MethodInfo method)
    {
        Func<object?[], object?> direct = Forwarders.To(method, isVirtual: false);
        return arguments =>
        {
            object?[] all = [this, .. arguments];
            object? result = direct(all);
            all.AsSpan(1).CopyTo(arguments);
            return result;
        };
    }
}
