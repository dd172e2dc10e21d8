using System;
using System.Runtime.CompilerServices;
using System.Threading;
using Feersum.CompilerServices;

namespace Feersum;

#pragma warning disable CS8500 // The pointer is to a local, which the collector sees and never moves.

/// <summary>
/// The driver beneath compiled code, and the state of one call into Scheme from outside. When a
/// procedure returns null the native frames have moved to the heap, and the driver resumes them
/// one at a time, each on an empty stack. A fiber's machine can also stop there, and go on later on any thread.
/// </summary>
internal sealed unsafe class Machine
{
    /// <summary>An error takes time in proportion to the square of the machines that it passes through.</summary>
    private const int MostNested = 1000;

    [ThreadStatic]
    private static Machine? current;

    /// <summary>The same, while <see cref="Runners.IsAlone"/>.</summary>
    private static Machine? onlyCurrent;

    /// <summary>This thread's <see cref="spare"/>, for calls from outside any machine.</summary>
    [ThreadStatic]
    private static Machine? spareOfThread;

    /// <summary>The winds, handlers and parameter bindings in force.</summary>
    public DynamicState State;

    /// <summary>
    /// Whether an exception is on its way to a handler. If that fails, trying again would fail for ever.
    /// </summary>
    public bool IsRaising;

    /// <summary>Whether a callback is running on it, which then counts as a nested machine.</summary>
    public bool IsLent;

    private static long lastFiber;

    /// <summary>A local of <see cref="Resume{T}"/>, and null between calls.</summary>
    private HeapStack* stack;
    private Interrupts? interrupts;
    private Fiber? fiber;
    private Claims? claims;
    private int budget;

    /// <summary>The machine of the last call from .NET inside this one, which the next may be able to use.</summary>
    private Machine? spare;

    /// <summary>Whether its last call returned, and nothing that could outlive the call refers to it.</summary>
    private bool isReusable;

    private readonly Machine? outer;
    private readonly DynamicState? outerState;
    private readonly short nesting;

    /// <summary>A machine that is nested in the running one, if there is any.</summary>
    public Machine(int budget)
    {
        (this.budget, outer, outerState) = (budget, current, current?.State);
        nesting = (short)(outer is null ? 0 : outer.nesting + (outer.IsLent ? 2 : 1));
        Runner = outer?.Runner ?? Environment.CurrentManagedThreadId;
        Evaluator = outer?.Evaluator;
        Interrupts = outer?.Interrupts;
        Sandbox = outer?.Sandbox;
        State = EntryState = outer?.State.WithHandlers(null) ?? DynamicState.Empty;
    }

    /// <summary>The machine of a fiber, which is nested in no other.</summary>
    public Machine(Suspendable fiber, ParameterBinding? bindings)
    {
        (this.fiber, CanSuspend, HasHost) = (fiber, true, true);
        Runner = Interlocked.Decrement(ref lastFiber);
        State = EntryState = DynamicState.Of(null, null, bindings, fiber);
    }

    /// <summary>For code that only Scheme calls.</summary>
    public static Machine Current
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        get => (Runners.IsAlone ? onlyCurrent : current)!;
    }

    /// <summary>The innermost machine of this thread, if it is inside Scheme at all.</summary>
    public static Machine? Running => current;

    /// <summary>The running machine, unless it is abandoning its frames. A formula may have none.</summary>
    public static Machine? Saving
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        get => Current is { } machine && machine.stack->Thrown is null ? machine : null;
    }

    /// <summary>The dynamic state of the running thread, inside Scheme or not.</summary>
    public static DynamicState CurrentState => current?.State ?? DynamicState.Empty;

    /// <summary>The <see cref="Runner"/> of the running code, inside Scheme or not.</summary>
    public static long CurrentRunner
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        get => current?.Runner ?? Environment.CurrentManagedThreadId;
    }

    public DynamicState EntryState { get; init; }

    /// <summary>
    /// Who runs this machine's code, one step after another: a fiber, by a negative number, or else a thread.
    /// </summary>
    public long Runner { get; }

    /// <summary>Whether it is a fiber's own machine, beneath which no .NET code is waiting for a result.</summary>
    public bool CanSuspend { get; }

    /// <summary>The fiber that it is nested in, or else the one that stands for its thread.</summary>
    public Fiber Fiber =>
        fiber ??= outer is not null && outer.Sandbox == Sandbox ? outer.Fiber : Fiber.OfThread(Sandbox);

    /// <summary>Whether .NET code called this machine, and will go on when it ends.</summary>
    public bool HasHost { get; init; }

    /// <summary>Hears of an uncaught error before the winds are left, and so before the host catches it.</summary>
    public Action<SchemeException>? Reporter { get; init; }

    /// <summary>
    /// How many continuations have been captured. While it stays the same, no new frame can be resumed twice.
    /// </summary>
    public long Captures { get; private set; }

    /// <summary>
    /// Whether it runs an after thunk for a program that has failed, and to which nothing may go back.
    /// </summary>
    public bool IsAfterFailure { get; init; }

    /// <summary>What <c>eval</c> uses, if not the program's own. Nested machines inherit it.</summary>
    public Evaluator? Evaluator { get; init; }

    /// <summary>What can stop this machine. Nested machines inherit it.</summary>
    public Interrupts? Interrupts { get => interrupts; init => interrupts = value; }

    /// <summary>What the code has in place of the process. Nested machines inherit it.</summary>
    public Sandbox? Sandbox { get; init; }

    public Claims OwnClaims => claims ??= new(Runner);

    /// <summary>
    /// What <see cref="ReleaseClaims"/> takes, to let go of the promises that are claimed from now on.
    /// </summary>
    public long ClaimsMark => Reach.IsOnlyScheme ? 0 : claims?.Mark ?? 0;

    /// <summary>Whether a wait would free the thread, or could be cancelled.</summary>
    public bool GainsByWaiting => CanSuspend || State.Scope is not null;

    /// <summary>Whether other Scheme code is waiting for the .NET code that called this.</summary>
    public bool IsNested => outer is not null;

    public int Budget => budget;

    public ref HeapStack Stack => ref *stack;

    public bool IsUnwinding => stack->IsUnwinding;

    /// <summary>A machine for a call from .NET.</summary>
    public static Machine ForHost(CallbackOrigin? origin = null)
    {
        RequireRoom();
        return new Machine(Limits.HostBudget) { HasHost = true, Interrupts = Interrupts.Current ?? origin?.Interrupts };
    }

    /// <summary>Precedes a call from .NET, whose thread's stack may be nearly full.</summary>
    public static void RequireRoom()
    {
        if (current?.nesting >= MostNested || !RuntimeHelpers.TryEnsureSufficientExecutionStack())
        {
            Interrupts.Current?.NoteFullThreadStack();
            throw Site.None.Error("calls between Scheme and .NET are nested too deeply");
        }
    }

    /// <summary>
    /// The running machine, if a callback that needs no driver would see in it all that it would in a new one. One that
    /// is behind with its writes needs a machine that can block.
    /// </summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static Machine? ToLend(CallbackOrigin? origin) =>
        current is { IsLent: false, interrupts: null, Sandbox: null } machine
        && machine.stack->Owed is null
        && origin?.IsThatOf(machine) != false
            ? machine
            : null;

    /// <summary>A sandbox's procedure runs in that sandbox, whoever calls it and however much later.</summary>
    public static object CallFromHost(
        Procedure procedure, ReadOnlySpan<object> arguments, CallbackOrigin? origin = null)
    {
        Machine? caller = current;
        if (Ownership.ForCall(procedure, origin) is { } owner && owner != caller?.Sandbox)
        {
            return owner.Call(procedure, arguments.ToArray(), origin);
        }

        // The loop may be .NET's, around a procedure that never polls.
        caller?.interrupts?.Check();
        Machine machine = (caller is null ? spareOfThread : caller.spare) is { isReusable: true } spare
            && spare.outerState == caller?.State
            && spare.interrupts == (caller?.interrupts ?? origin?.Interrupts)
            && RuntimeHelpers.TryEnsureSufficientExecutionStack()
                ? spare
                : NewSpare(caller, origin);
        try
        {
            machine.isReusable = false;
            object result = machine.Run(procedure, arguments, origin);
            machine.isReusable = machine.TryReset();
            return result;
        }
        finally
        {
            ConsolePorts.YieldToDotNet();
        }
    }

    /// <summary>
    /// Has it keep nothing of a call that has returned. Fails if a continuation of that call may refer to it.
    /// </summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public bool TryReset()
    {
        if (Captures == 0 && State != EntryState)
        {
            State = EntryState;
        }

        return Captures == 0;
    }

    public object? Save(Frame frame, nint resume, Site site)
    {
        frame.Resume = resume;
        frame.Site = site;
        stack->Save(frame);
        return null;
    }

    /// <summary>Unwinds, then calls <paramref name="receiver"/> with the continuation.</summary>
    public object? Capture(Procedure receiver)
    {
        Captures++;
        stack->Receiver = receiver;
        return null;
    }

    /// <summary>
    /// For a primitive that can't save its frames. If the machine <see cref="GainsByWaiting"/>, and its code can be
    /// interrupted, that waits for the writes at its next call or loop.
    /// </summary>
    public void WaitSoon(WriteBehind writes)
    {
        stack->Owed = writes;
        Volatile.Write(ref Unwinding.LeastBudget, int.MaxValue);
    }

    /// <summary>
    /// Unwinds, then leaves the frames beneath <paramref name="wait"/> and frees the thread. A machine that can't do
    /// that resumes the wait at once, which must then call <see cref="ForgetWait"/>.
    /// </summary>
    public object? Suspend(Wait wait)
    {
        stack->Wait = wait;
        stack->Save(wait);
        return null;
    }

    public void ForgetWait() => stack->Wait = null;

    /// <summary>
    /// Abandons the running computation, and returns <paramref name="value"/> to <paramref name="frames"/>.
    /// </summary>
    public object? Abandon(Frame? frames, long bytes, object value)
    {
        stack->Top = frames;
        stack->Bytes = bytes;
        stack->Thrown = value;
        return null;
    }

    /// <summary>Adds a frame to the heap stack. No native frame may be waiting to return.</summary>
    public void Push(Frame frame, delegate*<Frame, object, int, object?> resume)
    {
        frame.Resume = (nint)resume;
        stack->Push(frame);
    }

    /// <summary>Whether <paramref name="machine"/> is waiting for the .NET code that called this one.</summary>
    public bool RunsInside(Machine machine) =>
        !IsAfterFailure && outer is not null && (outer == machine || outer.RunsInside(machine));

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public void ReleaseClaims(long mark)
    {
        if (!Reach.IsOnlyScheme)
        {
            claims?.ReleaseAfter(mark);
        }
    }

    /// <summary>Gives up the winds that the last call didn't leave.</summary>
    public Wind? TakeWinds()
    {
        Wind? winds = State.Winds;
        State = DynamicState.Empty;
        return winds;
    }

    /// <summary>
    /// Makes a call, on the thread that made the machine. An earlier call's continuations still work.
    /// </summary>
    /// <param name="origin">
    /// For a callback, the place whose parameters it sees, unless that is in another sandbox.
    /// </param>
    public object Run(Procedure procedure, ReadOnlySpan<object> arguments, CallbackOrigin? origin = null)
    {
        FirstCall first = new(procedure, arguments);
        return Run(ref first, origin);
    }

    /// <inheritdoc cref="Run(Procedure, ReadOnlySpan{object}, CallbackOrigin?)"/>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public object Run<T>(ref T first, CallbackOrigin? origin)
        where T : IFirstCall, allows ref struct
    {
        IsRaising = false;
        DynamicState state = origin is null || origin.Bindings == EntryState.Bindings || origin.Sandbox != Sandbox
            ? EntryState
            : DynamicState.Of(EntryState.Winds, null, origin.Bindings, EntryState.Scope);
        if (State != state)
        {
            State = state;
        }

        return Resume(null, 0, ref first);
    }

    /// <summary>
    /// Runs frames to their end. A fiber's machine may give a <see cref="Wait"/> or a <see cref="Thrown"/> instead of a
    /// value.
    /// </summary>
    public object Resume<T>(Frame? top, long bytes, ref T first)
        where T : IFirstCall, allows ref struct
    {
        bool hasBegun = false;
        HeapStack frames = new() { Top = top, Bytes = bytes };
        stack = &frames;

        // To find a thread's own field takes a call.
        ref Machine? running = ref current;
        (Machine? before, Interrupts? entryInterrupts) = (running, interrupts);
        Runners.Note(Runner);
        Enter(ref running, this);
        budget = CanSuspend ? Limits.HostBudget : budget;

        // An argument would otherwise keep every frame alive.
        top = null;
        try
        {
            while (true)
            {
                try
                {
                    bool isFirst = !hasBegun;
                    hasBegun = true;
                    object? result = isFirst ? first.Make(budget) : Box.Unspecified;
                    return result is not null && frames.Top is null ? result : Drive(result);
                }
                catch (Exception exception) when (Handles(ContinuationEscape.Unwrap(exception)))
                {
                    // The native frames are lost. That is sound because the handler can't return
                    // to them, and every continuation that it can escape to is on the heap.
                    IsRaising = true;
                    frames.CancelUnwinding();
                    Push(new Frame1(ToRaise(exception)), &Recover);
                }
                catch (Exception) when (interrupts?.Pending is Interruption interruption
                    && State.Winds?.Depth > (EntryState.Winds?.Depth ?? 0))
                {
                    interrupts = interruption.OfAfterThunks;
                    frames.CancelUnwinding();
                    Push(new Frame1(interruption), &Recover);
                }
            }
        }
        finally
        {
            frames.CancelUnwinding();
            if (interrupts?.Pending is not null && !frames.IsSuspended)
            {
                Cleanup.RunAll(State.Winds, EntryState.Winds);
                State = EntryState;
            }

            if (!CanSuspend)
            {
                ReleaseClaims(0);
            }

            stack = null;
            if (interrupts != entryInterrupts)
            {
                interrupts = entryInterrupts;
            }

            Enter(ref running, before);
        }
    }

    /// <summary>Leaves the winds that this call entered, and then throws to its caller.</summary>
    public object? LeaveAndThrow(Exception exception)
    {
        (IsRaising, State) = (false, State.Shielded);
        return new Continuation(this, null, 0, EntryState).Enter(&Throw, exception);
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static void Enter(ref Machine? running, Machine? machine)
    {
        Machine? left = running;
        running = machine;
        if (Runners.IsAlone || (onlyCurrent is not null && onlyCurrent == left))
        {
            onlyCurrent = machine;
        }
    }

    private static Machine NewSpare(Machine? caller, CallbackOrigin? origin)
    {
        Machine machine = ForHost(origin);
        if (caller is not null)
        {
            caller.spare = machine;
        }
        else if (machine.interrupts is null)
        {
            spareOfThread = machine;
        }

        return machine;
    }

    private object Drive(object? result)
    {
        while (result is null || stack->Top is not null)
        {
            result = result is null ? FinishUnwinding() : stack->Pop().Continue(result, budget);
        }

        return result;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private object? FinishUnwinding()
    {
        stack->LinkSaved();
        object? thrown = stack->Thrown;
        Procedure? receiver = stack->Receiver;
        stack->Thrown = stack->Receiver = null;
        if (Unwinding.LeastBudget != 0)
        {
            Unwinding.LeastBudget = 0;
        }

        if (MemoryReserve.IsSpent)
        {
            MemoryReserve.FillIfRecovered();
        }

        Interrupts?.CheckStack(stack->Top, stack->Bytes);
        if (stack->Recursion.IsPastLimit(stack->Bytes))
        {
            throw RecursionTooDeep();
        }

        if (!Reach.IsOnlyScheme && GainsByWaiting
            && IsDiverted(isPlain: thrown is null && receiver is null, out object? diversion))
        {
            return diversion;
        }

        return receiver is null
            ? thrown ?? Box.Unspecified
            : receiver.Call1(CurrentContinuation(), budget);
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private Continuation CurrentContinuation() => ClaimsMark is var mark and not 0
        ? new Continuation.Claiming(this, stack->Top, stack->Bytes, State, mark)
        : new Continuation(this, stack->Top, stack->Bytes, State);

    /// <summary>Whether the code must wait, be cancelled or give way, and not go on from this unwinding.</summary>
    /// <param name="isPlain">Whether the unwinding is not for a continuation.</param>
    [MethodImpl(MethodImplOptions.NoInlining)]
    private bool IsDiverted(bool isPlain, out object? result)
    {
        result = null;
        Suspendable? own = CanSuspend ? (Suspendable)fiber! : null;
        if (stack->Wait is not null && own is not null)
        {
            own.BeforeSuspending();
            result = stack->TakeWait();
        }
        else if (stack->Wait is not null || stack->Top is Frame1 { A: Exception, Site: Site.None })
        {
            // Nothing may take the place of a wait that has begun, or of an exception that is about to be raised.
            return false;
        }
        else if (Polling.IsAlert && State.Scope?.Overdue() is { } cancelled)
        {
            result = cancelled.Raise(Site.None);
        }
        else if (isPlain && stack->Owed is { } owed)
        {
            stack->Owed = null;
            result = new Backlog(owed, owed.Last).Perform(Site.None, budget);
        }
        else if (isPlain && own is { MustGiveWay: true } && State.Scope?.Cancelled?.IsUnheard != true)
        {
            result = new Yielding().Suspend(this, scope: null, Site.None);
        }
        else
        {
            budget = CanSuspend && isPlain ? ThreadStack.Budget() : budget;
            return false;
        }

        return true;
    }

    private Exception ToRaise(Exception thrown) =>
        thrown is OutOfMemoryException ? OutOfMemory(thrown)
        : stack->Recursion.IsPastLimit(stack->Bytes) ? RecursionTooDeep()
        : ContinuationEscape.Unwrap(thrown);

    private Exception RecursionTooDeep()
    {
        bool isPastSetting = stack->Bytes > Limits.RecursionBytes || !stack->Recursion.IsShortOfMemory;
        MakeRoomForHandler();
        return stack->LastOverflow = TooDeep(
            isPastSetting
                ? $"past {Limits.RecursionBytes >> 20} MB ({Limits.RecursionVariable} sets the limit)"
                : "out of memory");
    }

    private Exception OutOfMemory(Exception thrown)
    {
        MemoryReserve.Spend();
        bool isDeep = stack->Bytes >= RecursionGauge.ShallowBytes;
        MakeRoomForHandler();
        State = MemoryReserve.TrySpendOnHandler() ? State : State.WithHandlers(null);
        return stack->LastOverflow = isDeep ? TooDeep("out of memory") : thrown;
    }

    private static PrimitiveFailure TooDeep(string why) =>
        Site.None.Error(ErrorKind.Memory, $"recursion is too deep: {why}");

    /// <summary>Frees the frames, to which the handler can't return.</summary>
    private void MakeRoomForHandler()
    {
        bool hasHandlerRunAway = stack->LastOverflow is { } last && stack->IsHandling(last);
        DroppedFrames.Replace(ref *stack);
        stack->Recursion = default;

        // It gets no second try, or this could go on for ever.
        State = hasHandlerRunAway ? State.WithHandlers(null) : State;
    }

    /// <summary>
    /// A library whose start was interrupted throws that for ever, wrapped, and later it is only an error.
    /// </summary>
    private bool Handles(Exception exception) =>
        !IsRaising && Interrupts?.Pending is null && Sandbox?.Raises(exception) != false && exception switch
        {
            ContinuationEscape escape => escape.Target.Owner == this,
            SchemeException uncaught => uncaught.Origin != this,
            _ => exception is not Interruption,
        };

    private static object? Recover(Frame frame, object _, int budget) => ((Frame1)frame).A switch
    {
        ContinuationEscape escape => escape.Continue(),
        Interruption interruption => Current.LeaveAndThrow(interruption),
        ClosedPipe => Ending.EndForClosedPipe(),
        var exception => Raising.RaiseException((Exception)exception, budget),
    };

    private static Thrown Throw(Frame frame, object _, int budget) =>
        Current.CanSuspend ? new((Exception)((Frame2)frame).B) : throw (Exception)((Frame2)frame).B;
}

/// <summary>How a fiber's machine ends with an exception, which is far cheaper than to throw it.</summary>
internal sealed record Thrown(Exception Exception);
