using System.Threading;

namespace Feersum.CompilerServices;

/// <summary>The primitives under the threads, mutexes and condition variables of SRFI 18.</summary>
public static class ThreadPrimitives
{
    private const string Feature = "threads";

    /// <summary>Starts a fiber that is in no group.</summary>
    [Primitive("%spawn-thread", Effect.World, feature: Feature, standsFor: "make-thread")]
    public static object Spawn(Procedure thunk, object thread, object name, Site site)
    {
        Grants.Demand(site);
        NamedFiber fiber = new(thunk, name, site);
        fiber.SchemeThread = thread;
        fiber.Launch(null);
        return fiber;
    }

    [Primitive("%current-fiber", Effect.World, BuildTime.NeedsWorld, feature: Feature)]
    public static object Current() => Machine.Current.Fiber;

    [Primitive("%main-fiber?", Effect.World, feature: Feature)]
    public static bool IsMain(object fiber) => ((Fiber)fiber).IsMain;

    /// <summary>False for a fiber that Scheme didn't spawn.</summary>
    [Primitive("%fiber-task", Effect.World, feature: Feature)]
    public static object TaskOf(object fiber) => (fiber as SpawnedFiber)?.Task ?? Box.False;

    /// <summary>The fiber's thread, which is <paramref name="otherwise"/> from now on if it had none.</summary>
    [Primitive("%fiber-thread", Effect.World, feature: Feature)]
    public static object ThreadOf(object fiber, object otherwise) =>
        otherwise == Box.False
            ? ((Fiber)fiber).SchemeThread ?? otherwise
            : Interlocked.CompareExchange(ref ((Fiber)fiber).SchemeThread, otherwise, null) ?? otherwise;

    [Primitive("%terminate!", Effect.World, feature: Feature)]
    public static void Terminate(object fiber) => ((Fiber)fiber).Cancel(skipsHandlers: true);

    /// <summary>Gives true, <c>abandoned</c>, or false if the time ran out.</summary>
    /// <param name="owner">A fiber, or false.</param>
    [Primitive("%lock-mutex!", Effect.World, feature: Feature, standsFor: "mutex-lock!")]
    public static object? Lock(object mutex, object owner, object seconds, Site site, int budget)
    {
        double limit = FiberPrimitives.ExpectSeconds(seconds, site);
        if (Scope.Unheard() is { } cancelled)
        {
            return cancelled.Raise(site);
        }

        ((FiberLock)mutex).Spin();
        if (((FiberLock)mutex).Lock(owner as Fiber, out object result) is not { } wait)
        {
            return result;
        }

        wait.Limit(limit);
        return wait.Perform(site, budget);
    }

    [Primitive("%unlock-mutex!", Effect.World, feature: Feature)]
    public static void Unlock(object mutex) => ((FiberLock)mutex).Unlock();

    /// <summary>Lets go of the mutex once it is waiting, and gives whether it was signalled in time.</summary>
    [Primitive("%await-signal", Effect.World, feature: Feature, standsFor: "mutex-unlock!")]
    public static object? AwaitSignal(object signal, object mutex, object seconds, Site site, int budget)
    {
        double limit = FiberPrimitives.ExpectSeconds(seconds, site);
        TimedWait wait = ((Signal)signal).Join();
        wait.Limit(limit);
        Unlock(mutex);
        return wait.Perform(site, budget);
    }

    [Primitive("%make-signal", Effect.World, BuildTime.NeedsWorld, feature: Feature)]
    public static object MakeSignal() => new Signal();

    [Primitive("%signal!", Effect.World, feature: Feature)]
    public static void Send(object signal, object isForAll) => ((Signal)signal).Send(isForAll != Box.False);

    [Primitive("%lock-state", Effect.World, feature: Feature)]
    public static object State(object mutex) => ((FiberLock)mutex).State;

    [Primitive("%lock-name", Effect.World, feature: Feature)]
    public static object Name(object mutex) => ((FiberLock)mutex).Name;

    [Primitive("%lock-specific", Effect.World, feature: Feature)]
    public static object Specific(object mutex) => ((FiberLock)mutex).Specific;

    [Primitive("%set-lock-specific!", Effect.World, feature: Feature)]
    public static void SetSpecific(object mutex, object value) => ((FiberLock)mutex).Specific = value;

    /// <summary>SRFI 18 lets a thread fail with no harm to the program.</summary>
    private sealed class NamedFiber(Procedure thunk, object name, Site site)
        : SpawnedFiber(thunk, CallbackOrigin.Current, site)
    {
        protected override bool IsVital => false;

        protected override string Title => name == Box.False ? base.Title : $"thread {Printer.Write(name)}";
    }

    /// <summary>The fibers that wait on a condition variable.</summary>
    private sealed class Signal
    {
        private readonly Lock gate = new();
        private readonly WaitQueue waiters;

        public Signal() => waiters = new(gate);

        public QueueWait Join()
        {
            lock (gate)
            {
                return new(waiters, Box.False);
            }
        }

        public void Send(bool isForAll)
        {
            lock (gate)
            {
                if (isForAll)
                {
                    waiters.ReleaseAll(Box.True);
                }
                else
                {
                    _ = waiters.Release(Box.True);
                }
            }
        }
    }
}
