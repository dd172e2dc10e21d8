using System;
using System.Threading;

namespace Feersum.CompilerServices;

/// <summary>The primitives under the forms that run code in a <see cref="NestedScope"/>.</summary>
public static class ScopePrimitives
{
    private const string Feature = "fibers";

    [Primitive("current-cancellation-token", Effect.World, feature: Feature)]
    public static object Token() => Scope.CurrentToken;

    [Primitive("cancelled-error?", Effect.Pure, BuildTime.Runs)]
    public static bool IsCancellation(object value) => value is OperationCanceledException;

    [Primitive("timeout-error?", Effect.Pure, BuildTime.Runs)]
    public static bool IsTimeout(object value) => value is TimeoutException;

    [Primitive("%timeout-scope", Effect.World, feature: Feature, standsFor: "with-timeout")]
    public static object ForTimeout(object seconds, Site site) =>
        new NestedScope(FiberPrimitives.ExpectSeconds(seconds, site));

    [Primitive("%timeout-error", Effect.World, feature: Feature)]
    public static object Timeout(object seconds) =>
        new TimeoutException($"with-timeout: not done after {Printer.Write(seconds)} s");

    [Primitive("%token-scope", Effect.World, feature: Feature, standsFor: "with-cancellation")]
    public static object ForToken(object token, Site site) =>
        new NestedScope(token: token as CancellationToken? ?? throw site.WrongType("a CancellationToken", token));

    [Primitive("%token-error", Effect.World, feature: Feature)]
    public static object Cancellation(object token) => new OperationCanceledException((CancellationToken)token);

    [Primitive("%enter-scope!", Effect.World, feature: Feature)]
    public static void Enter(object scope) => ((NestedScope)scope).Enter();

    [Primitive("%scope-leaver", Effect.World, feature: Feature)]
    public static Procedure Leaver(object scope) => ((NestedScope)scope).Leaving;

    [Primitive("%state-with-scope", Effect.World, feature: Feature)]
    public static object StateWithScope(object state, object scope) => ((NestedScope)scope).Inside((DynamicState)state);

    [Primitive("%own-cancellation?", Effect.World, feature: Feature)]
    public static bool IsOwnCancellation(object scope, object raised) => ((Scope)scope).IsOwnCancellation(raised);

    [Primitive("%make-group", Effect.World, feature: Feature)]
    public static object MakeGroup() => new Group();

    [Primitive("%close-group!", Effect.World, feature: Feature, standsFor: "with-fibers")]
    [Primitive("%close-team!", Effect.World, feature: Feature, standsFor: "parallel-map")]
    public static object? Close(object group, Site site, int budget) => ((Group)group).Close(site, budget);

    [Primitive("%cut-group-short!", Effect.World, feature: Feature)]
    public static void CutShort(object group) => ((Group)group).CutShort();

    [Primitive("%group-cut-short?", Effect.World, feature: Feature)]
    public static bool WasCutShort(object group) => ((Group)group).WasCutShort;

    /// <inheritdoc cref="Continuation.IsSwitchFrom"/>
    [Primitive("%switching?", Effect.World, feature: Feature)]
    public static bool IsSwitching(object afterThunks, object forms) =>
        ((Continuation)afterThunks).IsSwitchFrom((Continuation)forms);

    /// <summary>The first of its fibers to have failed, or false.</summary>
    [Primitive("%failed-member", Effect.World, feature: Feature)]
    public static object FailedMember(object group) => ((Group)group).FirstFailed?.Task ?? Box.False;

    [Primitive("%make-team", Effect.World, feature: Feature, standsFor: "parallel-map")]
    public static object MakeTeam(long jobs, Site site)
    {
        Grants.Demand(site);
        return new Team(jobs);
    }

    [Primitive("%start-team!", Effect.World, feature: Feature)]
    public static void Start(object team, Procedure worker, Site site) => ((Team)team).Start(worker, site);

    [Primitive("%take-job!", Effect.World, feature: Feature)]
    public static long TakeJob(object team) => ((Team)team).TakeJob();
}
