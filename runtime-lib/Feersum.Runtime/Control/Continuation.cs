using System;
using System.Collections.Generic;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>The rest of a computation: its heap frames and its dynamic state.</summary>
internal unsafe class Continuation(Machine owner, Frame? frames, long bytes, DynamicState state) : Procedure
{
    /// <summary>The machine at whose bottom the frames end.</summary>
    public Machine Owner => owner;

    private Frame? Frames => frames;

    private long ClaimsMark => !Reach.IsOnlyScheme && this is Claiming claiming ? claiming.Mark : 0;

    public sealed override object? Call1(object a, int budget)
    {
        Machine machine = Machine.Current;
        if (machine != owner || machine.State.Winds != state.Winds)
        {
            return Enter(&ReturnValue, a);
        }

        // A generator switches with the same state each time, and a store costs more than a test.
        if (machine.State != state)
        {
            machine.State = state;
        }

        machine.ReleaseClaims(ClaimsMark);
        return machine.Abandon(frames, bytes, a);
    }

    public override object? CallMany(object[] arguments, int budget) => Call1(new MultipleValues(arguments), budget);

    /// <summary>Calls <paramref name="thunk"/> with this as its continuation.</summary>
    public object? Graft(Procedure thunk) => Enter(&CallThunk, thunk);

    /// <summary>
    /// Replaces the stack with this continuation, beneath a frame for each wind to leave or enter
    /// and one that runs <paramref name="arrive"/>, which finds <paramref name="argument"/> in <c>B</c>.
    /// </summary>
    public object? Enter(delegate*<Frame, object, int, object?> arrive, object argument)
    {
        Machine machine = Machine.Current;
        if (machine != owner)
        {
            throw machine.RunsInside(owner)
                ? new ContinuationEscape(this, machine.State, arrive, argument)
                : Site.None.Error(machine.IsAfterFailure
                    ? "a continuation can't go back into a program that has failed"
                    : "a continuation can't go to another fiber or thread, "
                        + "or back into a call from .NET that has returned");
        }

        machine.ReleaseClaims(ClaimsMark);
        machine.Abandon(frames, bytes, Box.Unspecified);
        machine.Push(new Frame2(state, argument), arrive);
        if (machine.State.Winds != state.Winds)
        {
            PushWinds(machine, machine.State.Winds, state.Winds);
        }

        return null;
    }

    /// <summary>
    /// For the continuation of an after thunk, whether the jump that runs it is going to another coroutine. It isn't if
    /// it goes to a caller of <paramref name="form"/>, the continuation of the wind.
    /// </summary>
    public bool IsSwitchFrom(Continuation form)
    {
        Frame? target = frames;
        while (target is Frame2 { A: DynamicState, Site: Site.None })
        {
            target = target.Next;
        }

        Frame? caller = form.Frames;
        while (caller is not null && caller != target)
        {
            caller = caller.Next;
        }

        return owner == form.Owner && target != frames && caller != target;
    }

    public override string ToString() => "#<continuation>";

    private static void PushWinds(Machine machine, Wind? from, Wind? to)
    {
        var leaving = new Stack<Wind>();
        while (from != to)
        {
            if ((from?.Depth ?? 0) > (to?.Depth ?? 0))
            {
                leaving.Push(from!);
                from = from!.Outside.Winds;
            }
            else
            {
                machine.Push(new Frame2(to!.Outside, to.Before), &CallThunk);
                to = to.Outside.Winds;
            }
        }

        foreach (Wind wind in leaving)
        {
            machine.Push(new Frame2(wind.Outside.Shielded, wind.After), &CallThunk);
        }
    }

    private static object? ReturnValue(Frame frame, object _, int budget) => Arrive(frame);

    private static object? CallThunk(Frame frame, object _, int budget) => ((Procedure)Arrive(frame)).Call0(budget);

    private static object Arrive(Frame frame)
    {
        var step = (Frame2)frame;
        Machine.Current.State = (DynamicState)step.A;
        return step.B;
    }

    /// <summary>
    /// One that may be in the middle of computing promises, and so keeps the <see cref="Claims"/> up to a mark.
    /// </summary>
    internal sealed class Claiming(Machine owner, Frame? frames, long bytes, DynamicState state, long mark)
        : Continuation(owner, frames, bytes, state)
    {
        public long Mark => mark;
    }
}

/// <summary>Carries the call of a continuation out through the .NET code between two machines.</summary>
internal sealed unsafe class ContinuationEscape(
    Continuation target, DynamicState state, delegate*<Frame, object, int, object?> arrive, object argument)
    : Exception("A Scheme continuation is leaving this call; don't catch this exception.")
{
    public Continuation Target => target;

    /// <summary>
    /// The escape that .NET code has wrapped, as a sort does whatever its comparer throws, or else the exception
    /// itself.
    /// </summary>
    public static Exception Unwrap(Exception exception) =>
        exception.GetBaseException() as ContinuationEscape ?? exception;

    /// <summary>Finishes the call, on the machine that owns the continuation.</summary>
    public object? Continue()
    {
        Machine.Current.State = state;
        Machine.Current.IsRaising = false;
        return target.Enter(arrive, argument);
    }
}
