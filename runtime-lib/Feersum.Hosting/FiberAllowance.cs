using System;
using System.Diagnostics;
using System.Threading;

namespace Feersum.Hosting;

/// <summary>The allowance of a spawned fiber, or of a call that gives a task. It goes from thread to thread.</summary>
internal sealed class FiberAllowance : Allowance, IDisposable
{
    private readonly Suspendable fiber;
    private volatile Wait? wait;
    private Timer? deadline;

    /// <param name="maker">A spawned fiber has its time and allocation. A call has its own.</param>
    public FiberAllowance(EngineSandbox sandbox, Suspendable fiber, Interrupts? maker)
        : base(sandbox, fiber is SpawnedFiber && maker is Allowance spawner ? spawner.Account : NewAccount())
    {
        this.fiber = fiber;
        Join(fiber is EngineCall ? null : maker);
    }

    public bool IsSpawned => fiber is SpawnedFiber;

    protected override Machine Outermost => fiber.Machine;

    public override bool Tick() => base.Tick() || (!IsSpawned && fiber.MustGiveWay);

    public override void NoteResuming()
    {
        wait = null;
        Watchdog.Watch(this);
        BeginCharging();
    }

    public override void NoteSuspending(Wait wait)
    {
        // The wait has the frames, which are then counted with the engine's other memory.
        _ = Interlocked.Exchange(ref this.wait, wait);
        Leave();
        if (Pending is not null)
        {
            wait.Interrupt();
        }
        else if (Sandbox.Options.Timeout is not null && deadline is null)
        {
            deadline = new(static allowance => ((FiberAllowance)allowance!).AwaitDeadline(), this, -1, -1);
            AwaitDeadline();
        }
    }

    /// <summary>What .NET is doing for a fiber that was stopped is cancelled.</summary>
    public void Dispose()
    {
        Leave();
        deadline?.Dispose();
        if (Pending is not null)
        {
            fiber.Cancel();
        }
    }

    protected override void Deliver(Exception ending)
    {
        base.Deliver(ending);
        wait?.Interrupt();
    }

    private static Account NewAccount()
    {
        Account account = new();
        account.Open();
        return account;
    }

    private void Leave()
    {
        EndCharging();
        StopIfDue();
        Watchdog.Forget(this);
    }

    /// <summary>The deadline may have moved.</summary>
    private void AwaitDeadline()
    {
        TimeSpan left = Sandbox.Options.Timeout!.Value - Stopwatch.GetElapsedTime(Account.Started);
        if (left < TimeSpan.Zero)
        {
            StopNow();
        }
        else
        {
            deadline!.Change((long)Math.Min(left.TotalMilliseconds + 1, int.MaxValue), Timeout.Infinite);
        }
    }
}
