using System.Threading.Tasks;

namespace Feersum.CompilerServices;

/// <summary>The primitives that start fibers and wait for them.</summary>
public static class FiberPrimitives
{
    private const string Feature = "fibers";

    /// <summary>Holds the group that new fibers join. They inherit it, and so do their own.</summary>
    private static readonly Parameter CurrentGroup = new(Box.False);

    [Primitive("spawn", Effect.World, feature: Feature)]
    public static object Spawn(Procedure thunk, Site site)
    {
        Grants.Demand(site);
        SpawnedFiber fiber = new(thunk, CallbackOrigin.Current, site);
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
            return new Yielding().Perform(site, budget);
        }

        // What the program has written is to be seen before the pause.
        ConsolePorts.YieldToDotNet();
        Sleeping wait = new();
        wait.Limit(time);
        return wait.Perform(site, budget);
    }

    [Primitive("%current-group", Effect.Pure, feature: Feature)]
    public static Procedure GroupParameter() => CurrentGroup;

    internal static Task ExpectTask(object value, Site site)
    {
        Grants.Demand(site);
        return value as Task ?? throw site.WrongType("a fiber or a Task", value);
    }

    internal static double ExpectSeconds(object value, Site site) =>
        NumberPredicates.IsReal(value) && Number.ToDouble(value) is var seconds && !double.IsNaN(seconds)
            ? seconds
            : throw site.WrongType("a number of seconds", value);

    private static SpawnedFiber ExpectFiber(object value, Site site) =>
        SpawnedFiber.Of(value) ?? throw site.WrongType("a fiber", value);

    private sealed class Sleeping : TimedWait
    {
        protected override object Conclude(object outcome, int budget) => Box.Unspecified;
    }
}
