using System;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>
/// The frames beneath those on the CLR's stack, and the unwinding that is adding to them. It is a
/// ref struct, in the frame of <see cref="Machine.Resume{T}"/>, so that a store to it needs no write barrier.
/// </summary>
internal ref struct HeapStack
{
    public Frame? Top;

    /// <summary>The size of the frames, with those that are being saved.</summary>
    public long Bytes;

    /// <summary>What gets the continuation once this unwinding reaches the driver.</summary>
    public Procedure? Receiver;

    /// <summary>What <see cref="Top"/> gets, if this unwinding abandons the native frames.</summary>
    public object? Thrown;

    /// <summary>The innermost saved frame, if this unwinding suspends the machine.</summary>
    public Wait? Wait;

    public bool IsSuspended;

    /// <summary>What <see cref="Machine.WaitSoon"/> was given.</summary>
    public WriteBehind? Owed;

    public RecursionGauge Recursion;

    /// <summary>The last error for which the frames were dropped.</summary>
    public Exception? LastOverflow;

    // The PassedValues.
    public object? Second;
    public object? Third;
    public object? Fourth;

    // The frames that this unwinding has saved.
    private Frame? innermost;
    private Frame? outermost;

    public readonly bool IsUnwinding => Thrown is not null || innermost is not null || Receiver is not null;

    /// <summary>Adds a frame beneath those that this unwinding has saved.</summary>
    public void Save(Frame frame)
    {
        Bytes += frame.Bytes;
        if (outermost is null)
        {
            innermost = frame;
        }
        else
        {
            outermost.Next = frame;
        }

        outermost = frame;
    }

    /// <summary>Ends an unwinding that has saved just one frame.</summary>
    public Frame TakeOnlySaved()
    {
        Frame frame = innermost!;
        innermost = outermost = null;
        Bytes -= frame.Bytes;
        return frame;
    }

    /// <summary>Puts the saved frames on top of the rest.</summary>
    public void LinkSaved()
    {
        if (outermost is not null)
        {
            outermost.Next = Top;
            Top = innermost;
            innermost = outermost = null;
        }
    }

    /// <summary>Leaves the stack empty, and all its frames beneath the wait.</summary>
    public Wait TakeWait()
    {
        Wait wait = Wait!;
        wait.StackBytes = Bytes;
        (Wait, Top, IsSuspended) = (null, null, true);
        return wait;
    }

    public void CancelUnwinding()
    {
        Wait?.GiveUp();
        innermost = outermost = Wait = null;
        Thrown = Receiver = null;
    }

    /// <summary>Whether a handler that was given <paramref name="exception"/> is still running.</summary>
    public readonly bool IsHandling(Exception exception)
    {
        Frame? frame = Top;
        while (frame is not null && (frame as Frame1)?.A != exception)
        {
            frame = frame.Next;
        }

        return frame is not null;
    }

    public void Push(Frame frame)
    {
        frame.Next = Top;
        Top = frame;
        Bytes += frame.Bytes;
    }

    public Frame Pop()
    {
        Frame frame = Top!;
        Top = frame.Next;
        Bytes -= frame.Bytes;
        return frame;
    }
}
