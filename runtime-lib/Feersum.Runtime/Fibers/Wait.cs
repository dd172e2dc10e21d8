using System;
using System.Threading;
using System.Threading.Tasks;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>
/// One wait of one fiber. A primitive tells whatever may end it, and then calls <see cref="Perform"/>. Any thread may
/// try to end it, and the first to try gives it its outcome.
/// </summary>
/// <remarks>While the fiber is suspended, this is its innermost frame.</remarks>
internal abstract unsafe class Wait : PrimitiveFrame
{
    /// <summary>How long a blocked thread goes without looking at its <see cref="Interrupts"/>.</summary>
    private const int PatienceMilliseconds = 20;

    /// <summary>A few microseconds' worth, which is less than it costs to put a thread to sleep and wake it.</summary>
    private static readonly int MostSpins = Environment.ProcessorCount > 1 ? 200 : 0;

    /// <summary>
    /// Whether this thread's fiber has woken a blocked thread. That runs on another core, and may well answer at once.
    /// </summary>
    [ThreadStatic]
    private static bool expectsAnswer;

    /// <summary>The outcome of a wait that is ended before what it waited for has happened.</summary>
    private static readonly object Interrupted = new();

    private static readonly object Parked = new();

    /// <summary>The size of the frames, with this one.</summary>
    public long StackBytes;

    /// <summary>
    /// Null at first, then <see cref="Parked"/> or a <see cref="BlockedThread"/>, and last the outcome.
    /// </summary>
    private object? state;
    private Suspendable? parked;
    private Scope? scope;

    /// <summary>Whether it has not ended, and only other Scheme code could end it.</summary>
    public bool IsStuck =>
        IsForScheme && IsAsleep(Volatile.Read(ref state)) && scope?.MayExpire != true;

    /// <summary>Whether it waits for nothing but other Scheme code.</summary>
    protected virtual bool IsForScheme => false;

    /// <summary>
    /// A control primitive's result: the wait's own if the thread has blocked for it, and otherwise null.
    /// </summary>
    public object? Perform(Site site, int budget)
    {
        Machine machine = Machine.Current;
        (Site, scope) = (site, machine.State.Scope);
        if (!machine.CanSuspend)
        {
            if (machine.Sandbox is not null || (Deadlock.HasHadEntrance && IsForScheme && machine.Fiber.IsMain))
            {
                // Native frames may hold callbacks that nothing will use, which would hide a deadlock. And what they
                // hold can't be counted as an engine's memory.
                Resume = (nint)(delegate*<Frame, object, int, object?>)&BlockInDriver;
                return machine.Suspend(this);
            }

            Block(machine);
        }
        else if (!expectsAnswer || !IsAnsweredSoon(sleeper: null))
        {
            return Suspend(machine, scope, site);
        }

        return Finish(budget);
    }

    /// <param name="scope">What may cancel the wait.</param>
    public object? Suspend(Machine machine, Scope? scope, Site site)
    {
        (Site, this.scope) = (site, scope);
        Resume = (nint)(delegate*<Frame, object, int, object?>)&ResumeWait;
        return machine.Suspend(this);
    }

    /// <summary>Returns false, and leaves the fiber to the caller, if the wait has ended already.</summary>
    public bool TryPark(Suspendable fiber) => TryBegin(parked = fiber, Parked);

    /// <summary>Returns whether this gave the wait its outcome.</summary>
    public bool TryEnd(object outcome)
    {
        bool isFirst = TrySettle(outcome, out Suspendable? woken);
        woken?.Schedule();
        return isFirst;
    }

    /// <summary>
    /// For the callback of a timer or a task. If that has a pool thread to itself, the fiber may take the thread.
    /// </summary>
    public void EndFromCallback(object outcome)
    {
        _ = TrySettle(outcome, out Suspendable? woken);
        woken?.Schedule(mayRunHere: Suspendable.IsOnFreeThread);
    }

    /// <summary>For what has chosen the fiber's thread. The fiber goes on at once.</summary>
    public void EndHere(object outcome)
    {
        _ = TrySettle(outcome, out Suspendable? woken);
        woken?.ContinueHere();
    }

    /// <summary>Has the fiber look at its scopes and its <see cref="Interrupts"/>, one of which must stop it.</summary>
    public void Interrupt() => TryEnd(Interrupted);

    public void InterruptIfCancelled()
    {
        if (scope?.Cancelled is not null)
        {
            Interrupt();
        }
    }

    /// <summary>For when an exception keeps the fiber from waiting after all.</summary>
    public void GiveUp()
    {
        Interrupt();
        Withdraw();
    }

    /// <summary>Makes a fiber's first frame, which has nothing to wait for.</summary>
    protected void EndAtOnce()
    {
        (state, StackBytes) = (Box.Unspecified, Bytes);
        Resume = (nint)(delegate*<Frame, object, int, object?>)&ResumeWait;
    }

    /// <summary>Called once the fiber can be resumed, for a wait whose ending chooses the thread.</summary>
    /// <param name="suspended">The fiber, unless it is blocking its thread.</param>
    protected virtual void Begin(Suspendable? suspended)
    {
    }

    /// <summary>Has whatever else might have ended the wait forget it.</summary>
    protected virtual void Withdraw()
    {
    }

    /// <summary>The primitive's result, which the fiber itself works out.</summary>
    protected virtual object? Conclude(object outcome, int budget) => outcome;

    /// <summary>As <see cref="Conclude"/>, for a wait that was cancelled.</summary>
    protected virtual object? ConcludeCancelled(Scope cancelled, int budget) => cancelled.Raise(Site);

    private static object? ResumeWait(Frame frame, object _, int budget)
    {
        // What the fiber waited for may still refer to the wait.
        var wait = (Wait)frame;
        (wait.Next, wait.parked) = (null, null);
        return wait.Finish(budget);
    }

    private static object? BlockInDriver(Frame frame, object value, int budget)
    {
        Machine machine = Machine.Current;
        machine.ForgetWait();
        ((Wait)frame).Block(machine);
        return ResumeWait(frame, value, budget);
    }

    private static bool IsAsleep(object? state) => state == Parked || state is BlockedThread;

    private bool TrySettle(object outcome, out Suspendable? woken)
    {
        woken = null;
        for (object? before = Volatile.Read(ref state); before is null || IsAsleep(before);)
        {
            object? found = Interlocked.CompareExchange(ref state, outcome, before);
            if (found == before)
            {
                woken = before == Parked ? parked : null;
                if (before is BlockedThread blocked)
                {
                    expectsAnswer = true;
                    blocked.SetResult();
                }

                return true;
            }

            before = found;
        }

        return false;
    }

    /// <summary>
    /// The exchange is a full fence, and so is cancelling. So either this sees the cancellation, or that sees this
    /// wait.
    /// </summary>
    private bool TryBegin(Fiber fiber, object sleeper)
    {
        fiber.CurrentWait = this;
        if (Interlocked.CompareExchange(ref state, sleeper, null) is not null)
        {
            return false;
        }

        if (scope?.Cancelled is not null)
        {
            Interrupt();
        }
        else
        {
            Begin(sleeper == Parked ? (Suspendable)fiber : null);
        }

        return true;
    }

    private bool IsAnsweredSoon(object? sleeper)
    {
        expectsAnswer = false;
        for (int spins = IsForScheme ? MostSpins : 0; spins > 0 && Volatile.Read(ref state) == sleeper; spins--)
        {
            Thread.SpinWait(1);
        }

        return Volatile.Read(ref state) != sleeper;
    }

    /// <summary>
    /// Waits in <see cref="Task.Wait(int)"/>, which is the one way that the thread pool makes up for.
    /// </summary>
    private void Block(Machine machine)
    {
        BlockedThread blocked = new();
        try
        {
            Deadlock? deadlock = null;
            bool watches = machine.Fiber.IsMain;
            int patience = watches || machine.Interrupts is not null ? PatienceMilliseconds : Timeout.Infinite;
            bool isWaiting = TryBegin(machine.Fiber, blocked) && !IsAnsweredSoon(blocked);
            while (isWaiting && !blocked.Task.Wait(patience))
            {
                machine.Interrupts?.Check();
                if (watches && (deadlock ??= new()).Look(this) is { } report)
                {
                    throw Site.ErrorOf(null, ErrorKind.General, report);
                }
            }
        }
        catch
        {
            GiveUp();
            throw;
        }
        finally
        {
            machine.Fiber.CurrentWait = null;
        }
    }

    private object? Finish(int budget)
    {
        Withdraw();
        if (state != Interrupted)
        {
            return Conclude(state!, budget);
        }

        Interrupts.Current?.Check();
        return ConcludeCancelled(scope!.Cancelled!, budget);
    }

    private sealed class BlockedThread : TaskCompletionSource;
}
