using System;
using System.Runtime.CompilerServices;

namespace Feersum.CompilerServices;

/// <summary>The primitives under <c>with-lock</c>.</summary>
public static class LockPrimitives
{
    private const string Feature = "locks";

    /// <summary>Whether there may be other threads, or cancellation. The optimizer knows where there can't.</summary>
    [Primitive("%may-share?", Effect.Reads, BuildTime.Runs)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool MayShare() => !Reach.IsOnlyScheme;

    [Primitive("%make-lock", Effect.World, BuildTime.NeedsWorld, feature: Feature)]
    public static object Make(object name) => new FiberLock(new()) { Name = name };

    [Primitive("%lock?", Effect.Pure, BuildTime.Runs)]
    public static bool IsLock(object value) => value is FiberLock;

    /// <summary>The after thunk of a <c>with-lock</c>, which also stands for that in <see cref="Enter"/>.</summary>
    [Primitive("%lock-leaver", Effect.World, BuildTime.NeedsWorld, feature: Feature, standsFor: "with-lock")]
    public static Procedure Leaver(object target, Site site) => target is ValueType || Number.IsNumber(target)
        ? throw site.WrongType("a lock, or another object that has an identity", target)
        : new Visit(target);

    [Primitive("%enter-lock!", Effect.World, BuildTime.NeedsWorld, feature: Feature, standsFor: "with-lock")]
    public static object? Enter(object visit, Site site, int budget) =>
        Scope.Unheard() is { } cancelled ? cancelled.Raise(site)
        : ((Visit)visit).Enter() is { } wait ? wait.Perform(site, budget)
        : Box.True;

    private sealed class Visit(object target) : Cleanup
    {
        private readonly Fiber fiber = Machine.Current.Fiber;
        private readonly ObjectLocks others = Sandbox.Current?.Locks ?? ObjectLocks.OfProcess;

        public Wait? Enter()
        {
            var own = target as FiberLock;
            own?.Spin();
            return own is null ? others.Enter(target, fiber) : own.Enter(fiber);
        }

        protected override void Run()
        {
            if (target is FiberLock own)
            {
                own.Exit(fiber);
            }
            else
            {
                others.Exit(target, fiber);
            }
        }
    }
}
