using System;
using System.Runtime.CompilerServices;
using System.Threading;

namespace Feersum.CompilerServices;

/// <summary>The primitives under <c>with-lock</c>, and under the mutexes and condition variables of SRFI 18.</summary>
public static class LockPrimitives
{
    private const string Feature = "locks";

    /// <inheritdoc cref="Sharing.IsPossible"/>
    [Primitive("%may-share?", Effect.Reads, BuildTime.Runs)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool MayShare() => Sharing.IsPossible;

    [Primitive("%make-lock", Effect.World, BuildTime.NeedsWorld, feature: Feature)]
    public static object Make(object name) => new FiberLock(new()) { Name = name };

    [Primitive("%lock?", Effect.Pure, BuildTime.Runs)]
    public static bool IsLock(object value) => value is FiberLock;

    [Primitive("%enter-lock!", Effect.World, BuildTime.NeedsWorld, feature: Feature, standsFor: "with-lock")]
    public static object? Enter(object target, Site site, int budget)
    {
        if (target is ValueType || Number.IsNumber(target))
        {
            throw site.WrongType("a lock, or another object that has an identity", target);
        }

        if (Scope.Unheard() is { } cancelled)
        {
            return cancelled.Raise(site);
        }

        var own = target as FiberLock;
        own?.Spin();
        Fiber fiber = Machine.Current.Fiber;
        Wait? wait = own is null ? ObjectLocks.Enter(target, fiber) : own.Enter(fiber);
        return wait is null ? Box.True : wait.Perform(site, budget);
    }

    [Primitive("%exit-lock!", Effect.World, BuildTime.NeedsWorld, feature: Feature)]
    public static void Exit(object target)
    {
        if (target is FiberLock own)
        {
            own.Exit();
        }
        else
        {
            ObjectLocks.Exit(target);
        }
    }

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

    /// <summary>Lets go of the mutex once it is waiting, and gives whether it was signalled in time.</summary>
    [Primitive("%await-signal", Effect.World, feature: Feature, standsFor: "mutex-unlock!")]
    public static object? AwaitSignal(object signal, object mutex, object seconds, Site site, int budget)
    {
        double limit = FiberPrimitives.ExpectSeconds(seconds, site);
        TimedWait wait = ((Signal)signal).Join();
        wait.Limit(limit);
        Exit(mutex);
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
                while (waiters.Release(Box.True) is not null && isForAll)
                {
                }
            }
        }
    }
}
