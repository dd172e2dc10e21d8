using System;
using System.Threading;
using System.Threading.Tasks;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>A fiber that goes from thread to thread. It is a machine, and in between the frames of its wait.</summary>
internal abstract class Suspendable : Fiber, IThreadPoolWorkItem
{
    private ExecutionContext? context;
    private uint slices;
    private bool isFinished;

    /// <param name="origin">The place whose parameters it sees, unless that is in another sandbox.</param>
    /// <param name="interrupts">What can stop it, outside a sandbox.</param>
    protected Suspendable(Procedure procedure, object[] arguments, CallbackOrigin? origin, Interrupts? interrupts)
    {
        Sandbox? sandbox = Ownership.ForCall(procedure, origin);
        Machine = new(this, origin?.Sandbox == sandbox ? origin?.Bindings : null)
        {
            Sandbox = sandbox,
            Evaluator = sandbox?.Evaluator ?? Machine.Running?.Evaluator,
            Interrupts =
                sandbox is null ? interrupts : sandbox.BeginFiber(this, Interrupts.Current ?? origin?.Interrupts),
        };
        (CurrentWait, context) = (new Start(procedure, arguments), ExecutionContext.Capture());
    }

    /// <summary>Whether it has ended, and has woken all that waited for that.</summary>
    public bool IsFinished => Volatile.Read(ref isFinished);

    /// <summary>How many times it has gone on from a wait.</summary>
    public uint Slices => slices;

    /// <summary>What reports call it.</summary>
    public abstract string Name { get; }

    /// <summary>Whether the driver is to let other work have the thread.</summary>
    public virtual bool MustGiveWay => false;

    /// <summary>Whether the running thread is one of the pool's, and is in the middle of no Scheme code.</summary>
    public static bool IsOnFreeThread => Machine.Running is null && Thread.CurrentThread.IsThreadPoolThread;

    /// <summary>The synchronization context or task scheduler to go on in, if that isn't the thread pool.</summary>
    public object? Home { get; private set; }

    /// <summary>One continuation serves for all the tasks that it awaits.</summary>
    public Action OnTaskCompleted => field ??= () => (CurrentWait as TaskWait)?.EndIfCompleted();

    public Machine Machine { get; }

    /// <summary>Where an <c>await</c> in C# would go on, if that isn't the thread pool.</summary>
    public static object? CurrentHome() =>
        SynchronizationContext.Current is { } current && current.GetType() != typeof(SynchronizationContext) ? current
        : TaskScheduler.Current is var scheduler && scheduler != TaskScheduler.Default ? scheduler
        : null;

    /// <summary>Has it go on from its wait.</summary>
    /// <param name="mayRunHere">Whether the running thread is free for that, and as good as any of the pool's.</param>
    public void Schedule(bool mayRunHere = false)
    {
        if (Home is not null)
        {
            SendHome();
        }
        else if (mayRunHere)
        {
            ContinueHere();
        }
        else
        {
            // Two fibers that wake each other would keep a thread's own queue from ever running dry.
            ThreadPool.UnsafeQueueUserWorkItem(this, preferLocal: false);
        }
    }

    /// <summary>Runs it until it next waits, and leaves the thread's contexts as they were.</summary>
    public void ContinueHere()
    {
        if (context is null)
        {
            Continue();
        }
        else
        {
            ExecutionContext.Run(context, static fiber => ((Suspendable)fiber!).Continue(), this);
        }
    }

    /// <summary>The pool itself puts the thread's contexts back.</summary>
    void IThreadPoolWorkItem.Execute()
    {
        if (context is not null)
        {
            ExecutionContext.Restore(context);
        }

        Continue();
    }

    /// <summary>Its machine is about to stop, and can still raise an error.</summary>
    public virtual void BeforeSuspending()
    {
    }

    protected virtual void BeforeRunning()
    {
    }

    /// <summary>It has stopped, and nothing can resume it yet.</summary>
    protected abstract void BeforeParking(Wait wait);

    /// <summary>
    /// Gets its result as code outside its sandbox is to have it. It may still fail, and so may this.
    /// </summary>
    protected abstract void KeepResult(object exported);

    /// <param name="outcome">Its result, or a <see cref="Thrown"/>.</param>
    /// <param name="isCancellation">Whether that is its own cancellation.</param>
    protected abstract void Finish(object outcome, bool isCancellation);

    private void SendHome()
    {
        try
        {
            if (Home is SynchronizationContext target)
            {
                target.Post(static fiber => ((Suspendable)fiber!).ContinueHere(), this);
            }
            else
            {
                _ = Task.Factory.StartNew(ContinueHere, default, TaskCreationOptions.None, (TaskScheduler)Home!);
            }
        }
        catch (Exception refusal)
        {
            // The failure is the fiber's, and not that of whoever happened to wake it.
            (CurrentWait, Home) = (new Refused(CurrentWait!, refusal), null);
            Schedule();
        }
    }

    private void Continue()
    {
        BeforeRunning();
        object outcome;
        while ((outcome = RunSlice()) is Wait wait)
        {
            (context, Home) = (ExecutionContext.Capture(), CurrentHome());
            Machine.Interrupts?.NoteSuspending(wait);
            BeforeParking(wait);
            if (wait.TryPark(this))
            {
                return;
            }
        }

        if (Machine.Sandbox?.EndFiber(Machine.Interrupts) is { } ending)
        {
            outcome = new Thrown(ending);
        }

        bool isCancellation =
            outcome is Thrown { Exception: SchemeException raised } && IsOwnCancellation(raised.Raised);
        (HasEnded, context, Home) = (true, null, null);
        Leave();
        Machine.ReleaseClaims(0);
        FiberLock.AbandonAll(this);
        Finish(outcome, isCancellation);
        Volatile.Write(ref isFinished, true);
    }

    private object RunSlice()
    {
        Wait wait = CurrentWait!;
        slices++;
        CurrentWait = null;
        Machine.Interrupts?.NoteResuming();
        try
        {
            FirstCall none = default;
            object outcome = Machine.Resume(wait, wait.StackBytes, ref none);
            if (outcome is not (Wait or Thrown))
            {
                KeepResultOrStop(outcome);
            }

            return outcome;
        }
        catch (Exception exception)
        {
            return new Thrown(exception);
        }
    }

    /// <summary>
    /// A sandbox refuses a result that is too large to copy, and that is like any other of its limits.
    /// </summary>
    private void KeepResultOrStop(object result)
    {
        try
        {
            KeepResult(Machine.Sandbox?.Export(result) ?? result);
        }
        catch (Exception refusal) when (Machine is { Sandbox: not null, Interrupts: { } interrupts })
        {
            interrupts.Request(refusal);
        }
    }

    /// <summary>Takes the place of a wait from which the fiber can't go on where it should.</summary>
    private sealed class Refused : Wait
    {
        private readonly Wait replaced;
        private readonly Exception refusal;

        public Refused(Wait replaced, Exception refusal)
        {
            EndAtOnce();
            (this.replaced, this.refusal) = (replaced, refusal);
            (Next, Site, StackBytes) = (replaced.Next, replaced.Site, replaced.StackBytes);
        }

        protected override void Withdraw() => replaced.GiveUp();

        protected override object? Conclude(object outcome, int budget) => Raising.RaiseAfterUnwinding(refusal, Site);
    }

    private sealed class Start : Wait
    {
        private (Procedure Procedure, object[] Arguments) call;

        public Start(Procedure procedure, object[] arguments)
        {
            call = (procedure, arguments);
            EndAtOnce();
        }

        protected override object? Conclude(object outcome, int budget)
        {
            ((Procedure procedure, object[] arguments), call) = (call, default);
            Interrupts.Current?.Check();
            return procedure.Apply(arguments, budget);
        }
    }
}
