using System;
using System.Runtime.CompilerServices;
using System.Threading;
using System.Threading.Tasks;

namespace Feersum.CompilerServices;

/// <summary>What <c>(feersum builtin fibers)</c> and the threads of SRFI 18 are made of.</summary>
public static class FiberPrimitives
{
    private const string Feature = "fibers";

    /// <summary>Holds the group that new fibers join. They inherit it, and so do their own.</summary>
    private static readonly Parameter CurrentGroup = new(Box.False);

    /// <summary>The thread of SRFI 18 that each fiber is.</summary>
    private static readonly ConditionalWeakTable<Fiber, object> Threads = [];

    [Primitive("spawn", Effect.World, feature: Feature)]
    public static object Spawn(Procedure thunk, Site site)
    {
        SpawnedFiber fiber = Make(thunk, site);
        fiber.Launch(CurrentGroup.Value as Group);
        return fiber.Task;
    }

    [Primitive("fiber?", Effect.Pure, BuildTime.Runs)]
    public static bool IsFiber(object value) => SpawnedFiber.Of(value) is not null;

    [Primitive("fiber-done?", Effect.World, feature: Feature)]
    public static bool IsDone(object fiber, Site site) => ExpectFiber(fiber, site).Task.IsCompleted;

    [Primitive("join", Effect.World, feature: Feature)]
    public static object? Join(object fiber, Site site, int budget) =>
        Awaitable.Await(ExpectTask(fiber, site), site, budget);

    [Primitive("cancel!", Effect.World, feature: Feature)]
    public static void Cancel(object fiber, Site site) => ExpectFiber(fiber, site).Cancel();

    [Primitive("sleep", Effect.World, feature: Feature)]
    public static object? Sleep([Number] object seconds, Site site, int budget)
    {
        double time = ExpectSeconds(seconds, site);
        if (time <= 0)
        {
            return new Turn().Perform(site, budget);
        }

        // What the program has written is to be seen before the pause.
        ConsolePorts.YieldToDotNet();
        Sleeping wait = new();
        wait.Limit(time);
        return wait.Perform(site, budget);
    }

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
    public static object? Select(object[] clauses, Site site, int budget) =>
        Scope.Unheard() is { } cancelled ? cancelled.Raise(site) : new Selection(clauses, site).Choose(site, budget);

    /// <summary>Starts a fiber that is in no group, and whose failure is not the program's.</summary>
    [Primitive("%spawn-thread", Effect.World, feature: Feature, standsFor: "make-thread")]
    public static object SpawnThread(Procedure thunk, object thread, Site site)
    {
        SpawnedFiber fiber = Make(thunk, site);
        fiber.IsVital = false;
        Threads.Add(fiber, thread);
        fiber.Launch(null);
        return fiber;
    }

    [Primitive("%current-fiber", Effect.World, feature: Feature)]
    public static object Current() => Machine.Current.Fiber;

    /// <summary>False for a fiber that Scheme didn't spawn.</summary>
    [Primitive("%fiber-task", Effect.World, feature: Feature)]
    public static object TaskOf(object fiber) => (fiber as SpawnedFiber)?.Task ?? Box.False;

    /// <summary>The fiber's thread, which is <paramref name="otherwise"/> from now on if it had none.</summary>
    [Primitive("%fiber-thread", Effect.World, feature: Feature)]
    public static object ThreadOf(object fiber, object otherwise) =>
        Threads.TryGetValue((Fiber)fiber, out object? thread) ? thread
        : otherwise == Box.False ? otherwise
        : Threads.GetOrAdd((Fiber)fiber, otherwise);

    [Primitive("%terminate!", Effect.World, feature: Feature)]
    public static void Terminate(object fiber) => ((Fiber)fiber).Cancel(skipsHandlers: true);

    [Primitive("%current-group", Effect.Pure, feature: Feature)]
    public static Procedure GroupParameter() => CurrentGroup;

    internal static Task ExpectTask(object value, Site site)
    {
        Sandbox.Demand(Access.Clr, site);
        return value as Task ?? throw site.WrongType("a fiber or a Task", value);
    }

    internal static double ExpectSeconds(object value, Site site) =>
        NumberPredicates.IsReal(value) && Number.ToDouble(value) is var seconds && !double.IsNaN(seconds)
            ? seconds
            : throw site.WrongType("a number of seconds", value);

    /// <summary>
    /// No limit of a sandbox covers all its fibers together, so they take the permission that threads do.
    /// </summary>
    private static SpawnedFiber Make(Procedure thunk, Site site)
    {
        Sandbox.Demand(Access.Clr, site);
        return new(thunk, CallbackOrigin.Current, site);
    }

    private static SpawnedFiber ExpectFiber(object value, Site site) =>
        SpawnedFiber.Of(value) ?? throw site.WrongType("a fiber", value);

    private sealed class Sleeping : TimedWait
    {
        protected override object Conclude(object outcome, int budget) => Box.Unspecified;
    }
}
