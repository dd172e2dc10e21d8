using System;
using System.Threading;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>
/// What can stop the machines that share this object. The driver checks it whenever the stack has
/// unwound, which loops make happen as they poll, and calls when the <see cref="Watchdog"/> asks.
/// </summary>
internal class Interrupts : IWatched
{
    private Exception? pending;

    /// <summary>Those of the running machine.</summary>
    public static Interrupts? Current => Machine.Running?.Interrupts;

    /// <summary>
    /// What the machines are to end with. No handler sees it, and only an <see cref="Interruption"/> runs after thunks.
    /// </summary>
    public Exception? Pending => Volatile.Read(ref pending);

    /// <summary>
    /// For a fiber's, whether the host has asked for what is pending, or hears of it from another call.
    /// </summary>
    public bool IsEndingKnown { get; set; }

    /// <summary>Tells .NET code that is working for the machines that they are to end for good.</summary>
    public virtual CancellationToken Token => CancellationToken.None;

    /// <summary>
    /// Stays in force until it is withdrawn, so that .NET code can't swallow it either. The first request wins.
    /// </summary>
    public void Request(Exception ending)
    {
        Exception? earlier = Interlocked.CompareExchange(ref pending, ending, null);
        if (earlier is null)
        {
            Deliver(ending);
        }

        (earlier as Interruption)?.OfAfterThunks.Request(ending);
    }

    public void Withdraw()
    {
        Watchdog.Forget(this);
        (Interlocked.Exchange(ref pending, null) as Interruption)?.OfAfterThunks.Withdraw();
    }

    /// <summary>Returns whether a <see cref="Check"/> might throw.</summary>
    public virtual bool Tick() => Pending is not null;

    /// <summary>Told that something may refer to this after the running call has returned.</summary>
    public virtual void NoteKept()
    {
    }

    /// <summary>Told, on its thread, that a fiber is leaving that thread until the wait ends.</summary>
    public virtual void NoteSuspending(Wait wait)
    {
    }

    /// <summary>Told, on its thread, that a fiber is about to run there.</summary>
    public virtual void NoteResuming()
    {
    }

    /// <summary>Throws what is pending. Only the thread that is running the machines calls this.</summary>
    /// <param name="bytesWanted">What the caller is about to allocate.</param>
    public virtual void Check(long bytesWanted = 0)
    {
        if (Pending is { } ending)
        {
            throw ending;
        }
    }

    /// <summary>The driver's check, made when all of <paramref name="frames"/> are on the heap.</summary>
    public virtual void CheckStack(Frame? frames, long frameBytes) => Check();

    /// <summary>
    /// Told when the thread's stack has no room for another machine, which is otherwise an error like any other.
    /// </summary>
    public virtual void NoteFullThreadStack()
    {
    }

    /// <summary>Sees to it that the machines come to a <see cref="Check"/>.</summary>
    protected virtual void Deliver(Exception ending) => Watchdog.Watch(this);
}

/// <summary>
/// An ending for <see cref="Interrupts"/> that a user asks for. The machines leave their winds on the way out.
/// </summary>
internal sealed class Interruption(string message) : Exception(message)
{
    /// <summary>What stops an after thunk in its turn: the next request.</summary>
    public Interrupts OfAfterThunks { get; } = new();
}
