using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Threading;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>The members of .NET types that a sandbox's code may use. They are only ever added to.</summary>
/// <remarks>
/// What has been granted is remembered only here and in the members that belong to this, so no other sandbox can be
/// served by it.
/// </remarks>
internal sealed class Grants
{
    private Exposure[] exposures = [];

    /// <summary>This sandbox's own copy of each member that its code has met.</summary>
    private ConcurrentDictionary<Member, Member>? adopted;

    /// <summary>What <c>clr-send</c> has found, by the object's type and the name.</summary>
    private ConcurrentDictionary<(Type, string), (int Version, Member Member)>? offered;

    /// <summary>The running code's. Without any, its members are not checked.</summary>
    public static Grants? Current => Sandbox.Current?.Grants;

    /// <summary>Changes whenever more is granted.</summary>
    public int Version => exposures.Length;

    /// <summary>
    /// Those that a call at the site must be among. The host's own compiled libraries may call any member, even while
    /// a script is waiting for them.
    /// </summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static Grants? At(Site site) =>
        Current is { } grants && !(Machine.Current.IsNested && SiteTable.IsOfProgram(site)) ? grants : null;

    /// <summary>
    /// What limits the running code's use of .NET, or null if nothing does. Throws if it may make no use of it.
    /// </summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static Grants? Demand(Site site) => Sandbox.Current is { } sandbox ? DemandOf(sandbox, site) : null;

    /// <summary>The same, for code that is about to use the type itself.</summary>
    public static void DemandType(Type type, Site site)
    {
        if (Demand(site) is { } grants && !IsPlain(type) && !grants.Has(exposure => exposure.Type == type))
        {
            throw site.Error(Refusal(TypeNames.Of(type)));
        }
    }

    /// <summary>The same, for code that may use any member that objects of the type have as a contract.</summary>
    public static void DemandAll(Type type, Type contract, Site site)
    {
        bool Covers(Exposure exposure) =>
            exposure.IsWhole && exposure.Type.IsAssignableFrom(type) && contract.IsAssignableFrom(exposure.Type);
        if (Demand(site)?.Has(Covers) == false)
        {
            throw site.Error(Refusal($"all of {TypeNames.Of(contract)}"));
        }
    }

    public static string Refusal(string subject) => $"the host has not exposed {subject}";

    public static string Refusal(Type type, string name) => Refusal($"{TypeNames.Of(type)}.{name}");

    /// <summary>False if it was here already.</summary>
    public bool Add(Exposure exposure)
    {
        Exposure[] before;
        do
        {
            before = exposures;
            if (Array.IndexOf(before, exposure) >= 0)
            {
                return false;
            }
        }
        while (Interlocked.CompareExchange(ref exposures, [.. before, exposure], before) != before);

        return true;
    }

    /// <summary>The member as this sandbox's code holds it.</summary>
    public Member Adopt(Member member) =>
        Table(ref adopted).GetOrAdd(member, static (each, grants) => each.BelongingTo(grants), this);

    /// <summary>The overload in the form in which it is granted, or null if it isn't.</summary>
    public Overload? Permit(Overload overload)
    {
        if (overload.Owner is null || ReadingMembers.Include(overload))
        {
            return overload;
        }

        Exposure[] granting = Array.FindAll(exposures, exposure => exposure.Includes(overload));
        return granting is [] ? null
            : Array.TrueForAll(granting, exposure => exposure.IsReadOnly) ? overload.AsReadOnly()
            : overload;
    }

    /// <summary>Whether a conversion operator may be applied. Those of Scheme's own values always may.</summary>
    public bool Permits(MethodInfo conversion) =>
        conversion.DeclaringType!.Assembly == typeof(Pair).Assembly || Has(exposure => exposure.Includes(conversion));

    /// <summary>Whether printing must not call the value's <c>ToString</c>, which may show any member.</summary>
    public bool Conceals(object value) =>
        !(value is Enum or Type || Number.IsNumber(value) || Conversions.IsSchemeData(value))
        && !Array.Exists(
            Offer(value.GetType(), nameof(ToString))?.Overloads ?? [], each => each.Signature.Formals.Length == 1);

    /// <summary>What an object offers under a name, through the exposed types that it has. Null if nothing.</summary>
    public Member? Offer(Type type, string name)
    {
        int version = Version;
        if (Table(ref offered).TryGetValue((type, name), out var known) && known.Version == version)
        {
            return known.Member;
        }

        List<Overload> overloads = [];
        void Take(Type owner) => overloads.AddRange(Array.FindAll(
            Members.Find(owner, name).Overloads,
            each => each.HasReceiver && Permit(each) is not null && !overloads.Exists(old => WouldTie(old, each))));
        foreach (Exposure exposure in exposures)
        {
            if (exposure.Type.IsAssignableFrom(type) && exposure.Has(name))
            {
                Take(exposure.Type);
            }
        }

        if (overloads.Count == 0 && ReadingMembers.OwnerFor(type, name) is { } collection)
        {
            Take(collection);
        }

        if (overloads.Count == 0)
        {
            return null;
        }

        Member member = new Member($"{TypeNames.Of(overloads[0].Owner!)}.{name}", [.. overloads]).BelongingTo(this);
        Table(ref offered)[(type, name)] = (version, member);
        return member;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static Grants? DemandOf(Sandbox sandbox, Site site)
    {
        if (sandbox.Grants is null)
        {
            Sandbox.Demand(Access.Clr, site);
        }

        return sandbox.Grants;
    }

    /// <summary>
    /// Whether its values are Scheme's own. <c>src/make/references/exposed.rs</c> lets code name such types.
    /// </summary>
    private static bool IsPlain(Type type) =>
        type.IsPrimitive || Fit.IsNumeric(type) || type == typeof(string) || type == typeof(object)
        || type.IsSubclassOf(typeof(Record));

    /// <summary>Two types of one object may each have the member, and only a more specific type would win.</summary>
    private static bool WouldTie(Overload earlier, Overload later)
    {
        static Type[] Parameters(Overload each) => Array.ConvertAll(each.Signature.Formals[1..], formal => formal.Type);
        return earlier == later
            || (!earlier.Owner!.IsAssignableFrom(later.Owner) && Parameters(earlier).SequenceEqual(Parameters(later)));
    }

    /// <summary>A sandbox that never uses .NET has no tables, and any other has small ones.</summary>
    private static ConcurrentDictionary<TKey, TValue> Table<TKey, TValue>(ref ConcurrentDictionary<TKey, TValue>? table)
        where TKey : notnull =>
        table ?? LazyInitializer.EnsureInitialized(ref table, static () => new(concurrencyLevel: 1, capacity: 7));

    private bool Has(Predicate<Exposure> isWanted) => Array.Exists(exposures, isWanted);
}
