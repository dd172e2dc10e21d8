using System;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>One step of a <c>clr-send</c>, which finds its member in the type of each object that it meets.</summary>
internal sealed class Message(string name)
{
    private readonly bool isSetter = name.StartsWith("set-", StringComparison.Ordinal);

    /// <summary>
    /// For the last object whose class alone told its type. It serves no sandbox that has grants, and keeps no
    /// collectible class loaded.
    /// </summary>
    private Found? last;

    /// <param name="isResult">Whether an earlier step gave the object, so that a struct is a copy.</param>
    /// <param name="extension">What to call if the object has no member of this name.</param>
    public Member For(object receiver, bool isResult, Member? extension, Grants? grants, Site site) =>
        grants is null && last is { } known && known.Class == receiver.GetType()
            ? known.Member
            : Find(receiver, isResult, extension, grants, site);

    /// <summary>Null if the type has no such member.</summary>
    public Member? In(Type type) => Members.Find(type, name, View.Object) is { IsEmpty: false } member ? member : null;

    private Member Find(object receiver, bool isResult, Member? extension, Grants? grants, Site site)
    {
        if (receiver == Box.False || receiver is NullReference)
        {
            throw Failure("the object is null", site);
        }

        Type type = ArgumentShape.Of(receiver, 0, Guise.DotNet).Natural;
        Member member = (grants is null ? In(type) : grants.Offer(type, name)) ?? extension ?? throw Failure(
            grants is null
                ? $"{TypeNames.Of(type)} has no such member; if it is an extension method, import it"
                : Grants.Refusal(type, name),
            site);
        if (isSetter && isResult && type.IsValueType)
        {
            throw Failure($"this changes only a copy of the {TypeNames.Of(type)} that the step before gives", site);
        }

        if (grants is null
            && receiver is not (bool or Procedure)
            && !Number.IsNumber(receiver)
            && !receiver.GetType().IsCollectible)
        {
            last = new(receiver.GetType(), member);
        }

        return member;
    }

    private PrimitiveFailure Failure(string message, Site site) => new(new ErrorObject($"{name}: {message}"), site);

    private sealed record Found(Type Class, Member Member);
}
