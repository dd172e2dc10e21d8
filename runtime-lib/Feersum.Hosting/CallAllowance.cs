using System;
using System.Runtime.CompilerServices;
using System.Threading;

namespace Feersum.Hosting;

/// <summary>
/// The allowance and the machine of a call that keeps its thread. The thread's next call has them too, unless
/// something of this one's may still refer to them.
/// </summary>
internal sealed class CallAllowance : Allowance
{
    private readonly Machine machine;
    private readonly bool isCounted;

    /// <param name="lookout">The running thread's, unless that is in the middle of other Scheme code.</param>
    public CallAllowance(EngineSandbox sandbox, Lookout? lookout)
        : base(sandbox, new())
    {
        (Lookout, machine) = (lookout, sandbox.NewMachine(this));
        isCounted = sandbox.Options is not { Timeout: null, MaxAllocatedBytes: null };
    }

    /// <summary>That of the thread that can use it, if any can.</summary>
    public Lookout? Lookout { get; private set; }

    protected override Machine Outermost => machine;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public object Run<T>(ref T first, CallbackOrigin? origin, CancellationToken cancellation)
        where T : IFirstCall, allows ref struct
    {
        if (isCounted)
        {
            Account.Open();
        }

        if (origin is not null || cancellation.CanBeCanceled)
        {
            Join(origin?.Interrupts);
            StopWith(cancellation);
        }

        Lookout? lookout = Lookout;
        Watch(lookout);
        BeginCharging();
        object result;
        try
        {
            result = Pending is null ? machine.Run(ref first, origin) : CompilerServices.Box.Unspecified;
        }
        catch (Exception exception)
        {
            Lookout = null;
            End(lookout, exception);
            throw;
        }

        End(lookout, null);
        return result;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private void Watch(Lookout? lookout)
    {
        if (lookout is null)
        {
            Watchdog.Watch(this);
        }
        else
        {
            lookout.Begin(this);
        }
    }

    /// <summary>
    /// Throws what has ended the call, however .NET code inside it may have swallowed or wrapped that.
    /// </summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private void End(Lookout? lookout, Exception? thrown)
    {
        StopIfDue();
        if (lookout is null)
        {
            Watchdog.Forget(this);
        }
        else
        {
            lookout.End();
        }

        EndCharging();
        Forget();
        Exception? failure = Sandbox.FlushFiles();
        if (Lookout is null || Family is not null || Pending is not null || failure is not null || !machine.TryReset())
        {
            Retire(Pending ?? thrown ?? failure, thrown);
        }
    }

    private void Retire(Exception? ending, Exception? thrown)
    {
        Lookout = null;
        Sandbox.NoteEnded(this);
        if (ending is not null)
        {
            Sandbox.NoteFailure(ending);
            if (ending != thrown)
            {
                throw ending;
            }
        }
    }
}
