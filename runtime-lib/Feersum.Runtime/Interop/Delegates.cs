using System;
using System.Collections.Generic;
using System.Reflection;
using System.Runtime.CompilerServices;

namespace Feersum;

/// <summary>Gives a procedure the same delegate each time, since .NET compares delegates to find and remove them.</summary>
/// <remarks>
/// A delegate also carries the parameter bindings under which it was made, so a procedure has one for each
/// set of those. A member that looks a delegate up is therefore given the one that its object was given.
/// </remarks>
internal static class Delegates
{
    /// <summary>How .NET names the members that take a delegate away, and those that only look for it.</summary>
    private static readonly string[] Removers =
        ["remove_", "Remove", "Delete", "Detach", "Disconnect", "Deregister", "Off", "Unbind", "Unhook", "Unlisten", "Unregister", "Unsubscribe", "Unwatch"];
    private static readonly string[] Finders = ["Contains", "IndexOf", "LastIndexOf"];

    private static readonly object Process = new();

    /// <summary>By the bindings, or if there are none by the sandbox or <see cref="Process"/>.</summary>
    private static readonly Table<Delegate> Made = new();

    /// <summary>By the object or static class, the delegates with bindings that it was given, the latest last.</summary>
    private static readonly Table<Gift> Given = new();

    public static Delegate Of(Procedure procedure, Type type)
    {
        CallbackOrigin? origin = CallbackOrigin.Current;
        List<Delegate> made = Made.At(origin?.Bindings ?? origin?.Sandbox ?? Process, procedure);
        lock (made)
        {
            if (made.Find(function => function.GetType() == type) is { Target: Callback callback } known)
            {
                // What interrupts it is that of the latest call to hand it over.
                callback.Origin = origin;
                return known;
            }

            made.Add(Callback.Create(procedure, type, origin));
            return made[^1];
        }
    }

    /// <summary>The delegate to give a member in place of <paramref name="current"/>, which <see cref="Of"/> gave.</summary>
    /// <param name="holder">The member's object, or its class if it is static.</param>
    public static Delegate ForMember(Delegate current, MethodBase member, object holder)
    {
        if (current.Target is not Callback { Procedure: var procedure, Origin: var origin })
        {
            return current;
        }

        string? topic = member.IsSpecialName ? member.Name.Split('_', 2)[^1] : null;
        bool removes = IsNamed(member, Removers);
        if ((removes || IsNamed(member, Finders)) && current.GetType().Name != typeof(Predicate<>).Name)
        {
            return Find(holder, procedure, topic, current.GetType(), removes)
                ?? Made.Find(origin?.Sandbox ?? Process, procedure, made => made.GetType() == current.GetType())
                ?? current;
        }

        if (origin?.Bindings is not null)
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

    private static Delegate? Find(object holder, Procedure procedure, string? topic, Type type, bool removes)
    {
        Gift? gift = Given.Find(holder, procedure, gift => gift.Count > 0 && gift.Topic == topic && gift.Function?.GetType() == type);
        if (removes && gift is not null)
        {
            gift.Count--;
        }

        return gift?.Function;
    }

    private static bool IsNamed(MethodBase member, string[] prefixes) => Array.Exists(prefixes, prefix => member.Name.StartsWith(prefix, StringComparison.Ordinal));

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

        public List<T> At(object key, Procedure procedure) => lists.GetValue(key, static _ => []).GetValue(procedure, static _ => []);

        public T? Find(object key, Procedure procedure, Predicate<T> isWanted)
        {
            if (!lists.TryGetValue(key, out var byProcedure) || !byProcedure.TryGetValue(procedure, out List<T>? list))
            {
                return null;
            }

            lock (list)
            {
                return list.FindLast(isWanted);
            }
        }
    }
}
