using System;
using System.Collections.Generic;
using System.Reflection;
using System.Runtime.CompilerServices;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>
/// Gives a procedure the same delegate each time, since .NET compares delegates to find and remove them.
/// </summary>
/// <remarks>
/// A delegate also carries the parameter bindings under which it was made, so a procedure has one for each
/// set of those. A member that looks a delegate up is therefore given the one that its object was given.
/// </remarks>
internal static class Delegates
{
    /// <summary>How .NET names the members that take a delegate away, and those that only look for it.</summary>
    private static readonly string[] Removers =
    [
        "remove", "Remove", "Delete", "Detach", "Disconnect", "Deregister", "Off", "Unbind", "Unhook", "Unlisten",
        "Unregister", "Unsubscribe", "Unwatch"
    ];
    private static readonly string[] Finders = ["Contains", "IndexOf", "LastIndexOf"];

    private static readonly object Process = new();

    /// <summary>
    /// By the bindings, or if there are none by the sandbox or <see cref="Process"/>. A delegate holds both of its
    /// keys.
    /// </summary>
    private static readonly Table<WeakReference<Delegate>> Made = new();

    /// <summary>
    /// By the object or static class, the delegates that it was given other than a procedure's usual one, the
    /// latest last.
    /// </summary>
    private static readonly Table<Gift> Given = new();

    /// <summary>A procedure that is called again has its overload ready.</summary>
    private static readonly ConditionalWeakTable<Delegate, DelegateProcedure> Wrapped = [];

    public static Delegate Of(Procedure procedure, Type type)
    {
        CallbackOrigin? origin = CallbackOrigin.Current;
        List<WeakReference<Delegate>> made = Made.At(origin?.Bindings ?? origin?.Sandbox ?? Process, procedure);
        lock (made)
        {
            made.RemoveAll(static weak => !weak.TryGetTarget(out _));
            if (Reusable(made, type, origin) is { Target: Callback callback } known)
            {
                // What interrupts it is that of the latest call to hand it over.
                callback.Origin = origin;
                return known;
            }

            Delegate created = (procedure is SandboxedProcedure given ? given.Owner.QuickDelegate(given, type) : null)
                ?? ReflectedCallback.Create(procedure, type, origin);
            made.Add(new(created));
            return created;
        }
    }

    /// <summary>The procedure that a delegate calls, or else one that calls the delegate.</summary>
    public static Procedure ProcedureOf(Delegate function)
    {
        switch (function.HasSingleTarget ? function.Target : null)
        {
            case TypedProcedure typed when function.Method == typed.Method:
                return typed;
            case Callback callback when callback is ReflectedCallback or { Procedure: SandboxedProcedure }:
                return callback.Procedure;

            // Compiled code made this one, and until now no code had the procedure to hand over again.
            case Callback callback:
                List<WeakReference<Delegate>> made = Made.At(callback.Origin?.Sandbox ?? Process, callback.Procedure);
                lock (made)
                {
                    made.AddRange(OfType(made, function.GetType()) is null ? [new(function)] : []);
                }

                return callback.Procedure;
            default:
                return Wrapped.GetValue(function, static each => new(each));
        }
    }

    /// <summary>
    /// The delegate to give a member in place of <paramref name="current"/>, which <see cref="Of"/> gave.
    /// </summary>
    /// <param name="holder">The member's object, or its class if it is static.</param>
    public static Delegate ForMember(Delegate current, MethodBase member, object holder)
    {
        if (current.Target is not Callback { Procedure: var procedure, Origin: var origin })
        {
            return current;
        }

        string? topic = member.IsSpecialName ? member.Name.Split('_', 2)[^1] : null;
        Delegate? usual = Made.Read(origin?.Sandbox ?? Process, procedure, made => OfType(made, current.GetType()));
        bool removes = IsNamed(member, Removers);
        if ((removes || IsNamed(member, Finders)) && !MayBeCriterion(current, member))
        {
            return Find(holder, procedure, topic, current.GetType(), removes) ?? usual ?? current;
        }

        if (!ReferenceEquals(current, usual))
        {
            Note(Given.At(holder, procedure), topic, current);
        }

        return current;
    }

    private static void Note(List<Gift> gifts, string? topic, Delegate function)
    {
        lock (gifts)
        {
            if (gifts is [.., var last] && last.Topic == topic && ReferenceEquals(last.Function, function))
            {
                last.Count++;
                return;
            }

            if (gifts.Count == gifts.Capacity)
            {
                gifts.RemoveAll(gift => gift.Function is null);
            }

            gifts.Add(new Gift(topic, function));
        }
    }

    private static Delegate? Find(object holder, Procedure procedure, string? topic, Type type, bool removes) =>
        Given.Read(holder, procedure, gifts =>
        {
            Gift? found =
                gifts.FindLast(gift => gift.Count > 0 && gift.Topic == topic && gift.Function?.GetType() == type);
            if (removes && found is not null)
            {
                found.Count--;
            }

            return found?.Function;
        });

    private static Delegate? OfType(List<WeakReference<Delegate>> made, Type type)
    {
        foreach (WeakReference<Delegate> weak in made)
        {
            if (weak.TryGetTarget(out Delegate? function) && function.GetType() == type)
            {
                return function;
            }
        }

        return null;
    }

    /// <summary>One that was read back from .NET is in the process's list, whatever bindings it has.</summary>
    private static Delegate? Reusable(List<WeakReference<Delegate>> made, Type type, CallbackOrigin? origin) => OfType(
        made.FindAll(weak =>
            weak.TryGetTarget(out Delegate? known) && ((Callback)known.Target!).Origin?.Bindings == origin?.Bindings),
        type);

    private static bool IsNamed(MethodBase member, string[] firstWords) => Array.Exists(firstWords, word =>
        member.Name.StartsWith(word, StringComparison.Ordinal)
        && (member.Name.Length == word.Length || !char.IsLower(member.Name[word.Length])));

    /// <summary>
    /// Whether the member may call the delegate to choose items, as <c>RemoveAll</c> does. An event or a collection of
    /// such delegates doesn't.
    /// </summary>
    private static bool MayBeCriterion(Delegate function, MethodBase member) =>
        function.Method.ReturnType == typeof(bool)
        && !member.IsSpecialName
        && Array.IndexOf(member.DeclaringType!.GenericTypeArguments, function.GetType()) < 0;

    /// <param name="topic">The event or property that was given it, if any.</param>
    private sealed class Gift(string? topic, Delegate function)
    {
        private readonly WeakReference<Delegate> weak = new(function);

        public string? Topic => topic;

        /// <summary>Null once nothing holds it.</summary>
        public Delegate? Function => weak.TryGetTarget(out Delegate? target) ? target : null;

        public int Count { get; set; } = 1;
    }

    /// <summary>A list for each object and procedure, which keeps neither alive.</summary>
    private sealed class Table<T>
        where T : class
    {
        private readonly ConditionalWeakTable<object, ConditionalWeakTable<Procedure, List<T>>> lists = [];

        public List<T> At(object key, Procedure procedure) =>
            lists.GetValue(key, static _ => []).GetValue(procedure, static _ => []);

        public TResult? Read<TResult>(object key, Procedure procedure, Func<List<T>, TResult?> read)
            where TResult : class
        {
            if (!lists.TryGetValue(key, out var byProcedure) || !byProcedure.TryGetValue(procedure, out List<T>? list))
            {
                return null;
            }

            lock (list)
            {
                return read(list);
            }
        }
    }
}
