using System;
using System.Collections;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using System.Threading.Tasks;

namespace Feersum.CompilerServices;

/// <summary>What <c>(clr ...)</c> libraries and <c>(feersum builtin clr)</c> are made of.</summary>
public static class ClrPrimitives
{
    private const string Feature = ".NET";

    /// <summary>Only the compiler writes this, and only ever on a member.</summary>
    [Primitive("%clr-call", Effect.World, arguments: Arguments.Rest, feature: Feature)]
    public static object Call(object member, object[] arguments, Site site) => ((Member)member).Call(arguments, site);

    [Primitive("%clr-call", Effect.World, feature: Feature)]
    public static object Call(object member, object a, Site site) => ((Member)member).Call([a], site);

    [Primitive("%clr-call", Effect.World, feature: Feature)]
    public static object Call(object member, object a, object b, Site site) => ((Member)member).Call([a, b], site);

    [Primitive("%clr-call", Effect.World, feature: Feature)]
    public static object Call(object member, object a, object b, object c, Site site) =>
        ((Member)member).Call([a, b, c], site);

    /// <inheritdoc cref="Member.WithNames"/>
    [Primitive("%clr-named", Effect.World, feature: Feature)]
    public static object WithNames(object member, Symbol names) => ((Member)member).WithNames(names);

    /// <inheritdoc cref="Message.For"/>
    [Primitive("%clr-member-of", Effect.World, feature: Feature, standsFor: "clr-send")]
    public static object MemberOf(object message, object receiver, object isResult, object extension, Site site) =>
        ((Message)message).For(receiver, isResult != Box.False, extension as Member, Grants.Demand(site), site);

    /// <summary>The member of an enumeration that a symbol, a list of flags or a number stands for.</summary>
    [Primitive("%clr-enumerator", Effect.World, feature: Feature, standsFor: "clr-case")]
    public static object Enumerator(object type, object value, Site site)
    {
        try
        {
            return Conversions.ToDotNet(value, ExpectType(type, site))!;
        }
        catch (ConversionFailure failure)
        {
            throw site.Error(failure.Message);
        }
    }

    /// <summary>Like a call, but gives the variable that the member reads.</summary>
    [Primitive("%clr-variable", Effect.World, arguments: Arguments.Rest, feature: Feature)]
    public static object Locate(object member, object[] arguments, Site site) =>
        ((Member)member).Locate(arguments, site);

    [Primitive("%clr-receiver", Effect.World, feature: Feature)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static object Receiver(object value) => value is Variable variable ? variable.Receiver : value;

    /// <summary>Whether the value is a box or a variable of this type of struct.</summary>
    [Primitive("%clr-holds?", Effect.Pure, feature: Feature)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool Holds(object value, object type) =>
        ReferenceEquals(value.GetType(), type) || ReferenceEquals((value as Variable)?.Type, type);

    [Primitive("%clr-variable?", Effect.Pure, feature: Feature)]
    public static bool IsVariable(object value, object type) => ReferenceEquals((value as Variable)?.Type, type);

    [Primitive("%clr-null", Effect.Pure, feature: Feature)]
    public static object Null() => NullReference.Value;

    [Primitive("clr-exception?", Effect.Pure)]
    public static bool IsException(object value) => value is Exception;

    /// <summary>
    /// A number is still a number, and remembers its type. A delegate and a <c>Rune</c> stay as .NET has them.
    /// </summary>
    [Primitive("clr-cast", Effect.World)]
    public static object CastToScheme(object type, object value, Site site) => Cast(type, value, site) switch
    {
        var cast when Conversions.FromNumber(cast) is { } number =>
            number.GetType() == cast.GetType() ? number : TypedNumbers.Of(number, cast),
        var cast when cast is string or char => Conversions.ToScheme(cast),
        var cast => cast,
    };

    /// <summary>Gives a number or a string as .NET has it. Libraries of release 0.1.0 call this.</summary>
    public static object Cast(object type, object value, Site site)
    {
        try
        {
            Type target = ExpectType(type, site);
            if (value is Enum member && !target.IsInstanceOfType(value))
            {
                Grants.DemandType(member.GetType(), site);
                value = Conversions.FromNumber(Convert.ChangeType(member, member.GetTypeCode(), null))!;
            }
            else if (Operators.ForCast(value, target) is { } conversion)
            {
                return Conversions.ToScheme(Operators.Apply(conversion, value, target), target);
            }

            return Conversions.ToDotNet(value, target) switch
            {
                null => NullReference.Value,
                var cast when cast is bool || Is.Vector(cast) => Conversions.ToScheme(cast, target),
                var cast when !target.IsValueType => Structs.AsReference(cast),
                var cast => Structs.Copy(cast),
            };
        }
        catch (ConversionFailure failure)
        {
            throw site.Error(failure.Message);
        }
    }

    /// <summary>
    /// For telling whether a member has changed a struct that must then be stored where it came from.
    /// </summary>
    [Primitive("%clr-copy", Effect.Allocates, feature: Feature)]
    public static object Copy(object value) => Structs.ToDotNet(value);

    [Primitive("%clr-changed?", Effect.Reads, feature: Feature)]
    public static bool HasChanged(object value, object copy) => !RuntimeHelpers.Equals(value, copy);

    [Primitive("clr-generic", Effect.World, arguments: Arguments.Rest)]
    public static Procedure Generic(object member, object[] types, Site site) =>
        ExpectMember(member, site).Instantiate(ExpectTypes(types, site), site);

    [Primitive("clr-overload", Effect.World, arguments: Arguments.Rest)]
    public static Procedure Overload(object member, object[] types, Site site) =>
        ExpectMember(member, site).Select(ExpectTypes(types, site), site);

    [Primitive("clr-nullable", Effect.World)]
    public static Procedure Nullable(object member, Site site) => ExpectMember(member, site).Nullable();

    /// <param name="members">An association list of names and procedures.</param>
    [Primitive("%clr-implement", Effect.World, feature: Feature)]
    public static object Implement(object type, [List] object members, Site site)
    {
        Dictionary<string, Procedure> procedures = [];
        foreach (Pair member in Lists.ToArray(members, site))
        {
            if (!procedures.TryAdd(Expect.Symbol(member.Car, site).Name, Expect.Procedure(member.Cdr, site)))
            {
                throw site.Error("a member is given twice:", member.Car);
            }
        }

        Type contract = ExpectType(type, site);
        Grants.DemandAll(contract, contract, site);
        return Proxy.Create(contract, procedures, site);
    }

    [Primitive("%clr-for-each", Effect.World, feature: Feature)]
    public static object Enumerate(object sequence, Site site)
    {
        Grants.Demand(site);
        ConsolePorts.YieldToDotNet();
        object? items =
            (Is.SharedArray(sequence) ? null : Sequences.ItemsOf(sequence)) ?? Conversions.ToObject(sequence);
        return Enumeration.Of(items) ?? throw site.WrongType("an IEnumerable or an IAsyncEnumerable", sequence);
    }

    [Primitive("%clr-move-next!", Effect.World, feature: Feature, standsFor: "clr-for-each")]
    public static object? Advance(object enumerator, Site site, int budget)
    {
        ConsolePorts.YieldToDotNet();
        return ((Enumeration)enumerator).MoveNext(site, budget);
    }

    [Primitive("%clr-current", Effect.World, feature: Feature)]
    public static object Current(object enumerator) => ((Enumeration)enumerator).Current;

    /// <summary>As in C#, null may stand for a resource.</summary>
    [Primitive("%clr-using", Effect.World, feature: Feature)]
    public static object ExpectDisposable(object resource, Site site)
    {
        Grants.Demand(site);
        return resource == Box.False || Disposer.DisposesLater(resource, site) || resource is IDisposable
            ? resource
            : throw site.WrongType("an IDisposable", resource);
    }

    [Primitive("%clr-disposer", Effect.World, feature: Feature, standsFor: "clr-using")]
    public static Procedure DisposerOf(object slot, Site site) => new Disposer(slot, site);

    [Primitive("clr-await", Effect.World)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static object? AwaitAny(object awaited, Site site, int budget)
    {
        Grants.Demand(site);
        return Awaitable.Await(awaited, site, budget);
    }

    /// <summary>What libraries of release 0.1.0 call for <c>clr-await</c>. They saved no frame around it.</summary>
    public static object Await(object awaited, Site site) =>
        Machine.ForHost().Run(new Work(budget => AwaitAny(awaited, site, budget)), [], CallbackOrigin.Current);

    [Primitive("clr-async-sequence", Effect.World)]
    public static object Produce(Procedure producer, Site site) => Produce(typeof(object), producer, site);

    [Primitive("clr-async-sequence", Effect.World)]
    public static object Produce(object itemType, Procedure producer, Site site) =>
        AsyncSequence.Of(ExpectType(itemType, site), producer, site);

    private static Member ExpectMember(object value, Site site) =>
        value as Member ?? throw site.WrongType("a .NET member", value);

    private static Type[] ExpectTypes(object[] values, Site site) =>
        Array.ConvertAll(values, value => ExpectType(value, site));

    private static Type ExpectType(object value, Site site)
    {
        Type type = value as Type ?? (value as ConstructorDescriptor)?.Type.OwnClass
            ?? throw site.WrongType("a .NET type", value);
        Grants.DemandType(type, site);
        return type;
    }
}
