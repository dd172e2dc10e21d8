namespace Feersum.CompilerServices;

/// <summary>The primitives for channels, and the one under <c>select</c>.</summary>
/// <remarks>SRFI 18 has its own names for two, which are those that a report of a deadlock shows.</remarks>
public static class ChannelPrimitives
{
    private const string Feature = "channels";

    [Primitive("make-channel", Effect.World, BuildTime.NeedsWorld)]
    public static object MakeChannel() => new Channel(0);

    [Primitive("make-channel", Effect.World, BuildTime.NeedsWorld)]
    public static object MakeChannel([Number] object capacity, Site site) => new Channel(capacity switch
    {
        long count and >= 0 => count,
        double.PositiveInfinity => long.MaxValue,
        _ => throw site.WrongType("a count of zero or more, or +inf.0", capacity),
    });

    [Primitive("channel?", Effect.Pure, BuildTime.Runs)]
    public static bool IsChannel(object value) => value is Channel;

    [Primitive("channel-get!", Effect.World, feature: Feature)]
    [Primitive("%await-start", Effect.World, feature: Feature, standsFor: "make-thread, to be started")]
    public static object? Get(object channel, Site site, int budget) =>
        Scope.Unheard() is { } cancelled ? cancelled.Raise(site) : Channel.Expect(channel, site).Get(site, budget);

    [Primitive("channel-put!", Effect.World, feature: Feature)]
    public static object? Put(object channel, object item, Site site, int budget) =>
        Scope.Unheard() is { } cancelled
            ? cancelled.Raise(site)
            : Channel.Expect(channel, site).Put(item, site, budget);

    [Primitive("channel-close!", Effect.World, feature: Feature)]
    public static void Close(object channel, Site site) => Channel.Expect(channel, site).Close();

    [Primitive("%select", Effect.World, arguments: Arguments.Rest, feature: Feature)]
    [Primitive("%select-thread", Effect.World, arguments: Arguments.Rest, feature: Feature, standsFor: "thread-join!")]
    public static object? Select(object[] clauses, Site site, int budget) =>
        Scope.Unheard() is { } cancelled ? cancelled.Raise(site) : new Selection(clauses, site).Choose(site, budget);
}
