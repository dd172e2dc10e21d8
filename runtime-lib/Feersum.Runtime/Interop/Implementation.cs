using System;

namespace Feersum.CompilerServices;

/// <summary>The base of the class that the compiler makes for a <c>clr-implement</c>.</summary>
public abstract class Implementation
{
    private readonly Parts parts;

    /// <param name="parts">What <see cref="PartsOf"/> gave.</param>
    protected Implementation(object parts) => this.parts = (Parts)parts;

    [Primitive("%clr-bodies", Effect.World, arguments: Arguments.Rest, feature: ".NET")]
    public static object PartsOf(object contract, object[] procedures, Site site)
    {
        CallbackOrigin? origin = CallbackOrigin.Current;
        return new Parts(
            (Type)contract, Array.ConvertAll(procedures, each => new Callback(Expect.Procedure(each, site), origin)));
    }

    public override string ToString() => $"#<{TypeNames.Of(parts.Contract)}>";

    protected Callback BodyAt(int index) => parts.Bodies[index];

    private sealed record Parts(Type Contract, Callback[] Bodies);
}
