using System;

namespace Feersum.CompilerServices;

/// <summary>Hands raised objects to the current handler.</summary>
public static unsafe class Raising
{
    [Primitive("raise", Effect.Escapes, BuildTime.Runs)]
    public static object? Raise(object payload, Site site, int budget)
    {
        Machine machine = Machine.Current;
        if (machine.State.Handlers is not { } handler)
        {
            return LeaveUncaught(payload, site);
        }

        machine.State = machine.State.WithHandlers(handler.Next);
        machine.IsRaising = false;
        return handler.Procedure.Call1(payload, budget - ControlPrimitives.FrameCost) is null
            ? Save(&ResumeAfterRaise, site, payload)
            : throw HandlerReturned(payload, site);
    }

    [Primitive("raise-continuable", Effect.World, BuildTime.Runs)]
    public static object? RaiseContinuable(object payload, Site site, int budget)
    {
        Machine machine = Machine.Current;
        DynamicState state = machine.State;
        if (state.Handlers is not { } handler)
        {
            return Conditions.IsCondition(payload) && !Conditions.Has(payload, ConditionTypes.Serious)
                ? Warn(payload, site)
                : LeaveUncaught(payload, site);
        }

        machine.State = state.WithHandlers(handler.Next);
        if (handler.Procedure.Call1(payload, budget - ControlPrimitives.FrameCost) is not { } result)
        {
            return Save(&RestoreState, site, state);
        }

        machine.State = state;
        return result;
    }

    [Primitive("error", Effect.Escapes, BuildTime.Runs, Arguments.Rest)]
    public static object? Error(object message, object[] irritants, Site site, int budget) =>
        Raise(new ErrorObject(ErrorKind.General, message, Lists.FromArray(irritants)), site, budget);

    /// <summary>Raises what a primitive or other .NET code threw.</summary>
    internal static object? RaiseException(Exception exception, int budget)
    {
        while (exception is TypeInitializationException { InnerException: { } cause })
        {
            exception = cause;
        }

        (object payload, Site site) = exception switch
        {
            PrimitiveFailure failure => (failure.Error, failure.Site),
            MemberFailure failure => (failure.InnerException!, failure.Site),
            SchemeException uncaught => (uncaught.Raised, Site.None),
            OutOfMemoryException =>
                (new ErrorObject(ErrorKind.Memory, new SchemeString("out of memory"), Box.Null), Site.None),
            _ => ((object)exception, Site.None),
        };

        // This frame is never resumed. It keeps the lost native frames' sites for a backtrace.
        Machine machine = Machine.Current;
        machine.Push(new Frame1(exception), &ResumeAfterRaise);
        machine.State = Reach.IsOnlyScheme ? machine.State : Scope.StateToRaise(ref payload, machine.State);
        return Raise(payload, site, budget);
    }

    /// <summary>
    /// For a control primitive, does what throwing the exception would, far sooner and with no frame lost.
    /// </summary>
    internal static object? RaiseAfterUnwinding(Exception exception, Site site)
    {
        _ = Save(&RaiseSaved, Site.None, exception);

        // This frame is never resumed. It puts the site in a backtrace.
        return Machine.Current.Save(new PrimitiveFrame(), 0, site);
    }

    private static object? RaiseSaved(Frame frame, object _, int budget) =>
        RaiseException((Exception)((Frame1)frame).A, budget);

    /// <summary>From here on, no cancellation may take the error's place.</summary>
    private static object? LeaveUncaught(object payload, Site site)
    {
        Machine.Current.State = Machine.Current.State.Shielded;
        return Save(&ReportUncaught, site, payload);
    }

    private static object? Save(delegate*<Frame, object, int, object?> resume, Site site, object variable) =>
        Unwinding.Save1((nint)resume, site, variable);

    /// <summary>R6RS has a program go on from a condition that isn't serious, if no handler takes it.</summary>
    private static object Warn(object condition, Site site)
    {
        TextualOutputPort port = Expect.TextualOutputPort(((Parameter)CurrentPorts.ErrorParameter()).Value, site);
        port.Write($"warning: {SchemeException.Describe(condition)}\n", site);
        return Box.Unspecified;
    }

    /// <summary>However many handlers return in turn, the error names what was first raised.</summary>
    private static PrimitiveFailure HandlerReturned(object payload, Site site) => site.ErrorOf(
        null,
        ErrorKind.NonContinuable,
        "a handler returned from a non-continuable raise of",
        [payload is ErrorObject { Kind: ErrorKind.NonContinuable, Irritants: Pair first } ? first.Car : payload]);

    private static object? ResumeAfterRaise(Frame frame, object _, int budget) =>
        throw HandlerReturned(((Frame1)frame).A, frame.Site);

    private static object? RestoreState(Frame frame, object result, int budget)
    {
        Machine.Current.State = (DynamicState)((Frame1)frame).A;
        return result;
    }

    /// <summary>Runs once the whole stack is on the heap, where the backtrace can read it.</summary>
    private static object? ReportUncaught(Frame frame, object _, int budget)
    {
        Machine machine = Machine.Current;
        object payload = ((Frame1)frame).A;

        // Fibers are cancelled by the thousand, and nothing reports that.
        bool isCancellation = machine.CanSuspend && machine.Fiber.IsOwnCancellation(payload);
        SourcePlace? place = null;
        string backtrace = isCancellation ? "" : Backtrace.Of(frame, payload as Exception, out place);
        var uncaught = new SchemeException(payload, backtrace, place, machine);
        machine.Reporter?.Invoke(uncaught);

        // A host gets the error once the winds are left, as after a finally block. A program's are left by its Ending.
        return machine.HasHost ? machine.LeaveAndThrow(uncaught) : throw uncaught;
    }
}
