using System;
using System.Collections.Generic;
using System.Threading;
using System.Threading.Tasks;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>
/// Scheme code that runs one step after another, on whatever thread. It is a machine, and between threads the frames
/// of its wait. The base class stands for a thread that .NET code is waiting on, and can only block.
/// </summary>
internal class Fiber : Scope, IThreadPoolWorkItem
{
    [ThreadStatic]
    private static Fiber? ofThread;

    /// <summary>What it is waiting for, or is about to go on from.</summary>
    public volatile Wait? Wait;

    /// <summary>The mutexes to abandon when it ends, as SRFI 18 asks.</summary>
    public HashSet<FiberLock>? Mutexes;

    private readonly Machine? machine;
    private ExecutionContext? context;

    private uint slices;
    private bool isFinished;

    private Fiber()
    {
    }

    /// <param name="origin">The place whose parameters it sees, unless that is in another sandbox.</param>
    /// <param name="interrupts">What can stop it, outside a sandbox.</param>
    protected Fiber(Procedure procedure, object[] arguments, CallbackOrigin? origin, Interrupts? interrupts)
    {
        Sandbox? sandbox = LibraryContext.OwnerOf(procedure) ?? origin?.Sandbox ?? Sandbox.Current;
        machine = new(this, origin?.Sandbox == sandbox ? origin?.Bindings : null)
        {
            Sandbox = sandbox,
            Evaluator = sandbox?.Evaluator ?? Machine.Running?.Evaluator,
            Interrupts = sandbox is null ? interrupts : sandbox.BeginFiber(Interrupts.Current ?? origin?.Interrupts),
        };
        (Wait, context) = (new Start(procedure, arguments), ExecutionContext.Capture());
        Sharing.NoteSecondRunner();
    }

    public static Fiber OfThread => ofThread ??= new();

    public override Fiber Owner => this;

    /// <summary>Whether it will run no more Scheme code.</summary>
    public bool HasEnded { get; private set; }

    /// <summary>Whether it has also woken all that waited for that.</summary>
    public bool IsFinished => Volatile.Read(ref isFinished);

    /// <summary>How many times it has gone on from a wait.</summary>
    public uint Slices => slices;

    /// <summary>What reports call it.</summary>
    public virtual string Name => "a call from .NET";

    /// <summary>Whether the driver is to let other work have the thread.</summary>
    public virtual bool MustGiveWay => false;

    /// <summary>Whether the running thread is one of the pool's, and is in the middle of no Scheme code.</summary>
    public static bool IsOnFreeThread => Machine.Running is null && Thread.CurrentThread.IsThreadPoolThread;

    /// <summary>The synchronization context or task scheduler to go on in, if that isn't the thread pool.</summary>
    public object? Home { get; private set; }

    /// <summary>One continuation serves for all the tasks that it awaits.</summary>
    public Action OnTaskCompleted => field ??= () => (Wait as TaskWait)?.EndIfCompleted();

    protected Machine Machine => machine!;

    /// <summary>Where an <c>await</c> in C# would go on, if that isn't the thread pool.</summary>
    public static object? CurrentHome() =>
        SynchronizationContext.Current is { } current && current.GetType() != typeof(SynchronizationContext) ? current
        : TaskScheduler.Current is var scheduler && scheduler != TaskScheduler.Default ? scheduler
        : null;

    /// <summary>Has it go on from its wait.</summary>
    /// <param name="mayRunHere">Whether the running thread is free for that, and as good as any of the pool's.</param>
    public void Schedule(bool mayRunHere = false)
    {
        if (Home is SynchronizationContext target)
        {
            target.Post(static fiber => ((Fiber)fiber!).ContinueHere(), this);
        }
        else if (Home is TaskScheduler scheduler)
        {
            _ = Task.Factory.StartNew(ContinueHere, CancellationToken.None, TaskCreationOptions.None, scheduler);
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
            ExecutionContext.Run(context, static fiber => ((Fiber)fiber!).Continue(), this);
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
    protected virtual void BeforeParking(Wait wait)
    {
    }

    /// <param name="outcome">Its result, or a <see cref="Thrown"/>.</param>
    /// <param name="isCancellation">Whether that is its own cancellation.</param>
    protected virtual void Finish(object outcome, bool isCancellation)
    {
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
            outcome is Thrown { Exception: SchemeException raised } && IsOwnCancellation(raised.Payload);
        (HasEnded, context, Home) = (true, null, null);
        End();
        Machine.ReleaseClaims(0);
        FiberLock.AbandonAll(this);
        Finish(outcome, isCancellation);
        Volatile.Write(ref isFinished, true);
    }

    private object RunSlice()
    {
        Wait wait = Wait!;
        slices++;
        Wait = null;
        Machine.Interrupts?.NoteResuming();
        try
        {
            return Machine.Resume(wait, wait.StackBytes);
        }
        catch (Exception exception)
        {
            return new Thrown(exception);
        }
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
