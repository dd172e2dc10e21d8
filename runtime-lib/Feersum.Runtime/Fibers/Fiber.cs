using System;
using System.Collections.Generic;
using System.Threading;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>
/// Whoever runs Scheme code one step after another, and so can wait and hold locks. This class itself stands for a
/// thread that .NET code is waiting on, which can only block.
/// </summary>
internal class Fiber : Scope
{
    [ThreadStatic]
    private static Fiber? ofThread;

    /// <summary>What it is waiting for, or is about to go on from.</summary>
    public volatile Wait? CurrentWait;

    /// <summary>The mutexes to abandon when it ends, as SRFI 18 asks.</summary>
    public HashSet<FiberLock>? Mutexes;

    /// <summary>The thread of SRFI 18 that it is, once anything has asked.</summary>
    public object? SchemeThread;

    public override Fiber Owner => this;

    /// <summary>Whether it is a program's top level.</summary>
    public bool IsMain { get; private init; }

    /// <summary>Whether it will run no more Scheme code.</summary>
    public bool HasEnded { get; protected set; }

    /// <summary>
    /// A sandbox has its own stand-in for the running thread, so that it leaves nothing on the thread's.
    /// </summary>
    public static Fiber OfThread(Sandbox? sandbox)
    {
        Fiber own = ofThread ??= new() { IsMain = Thread.CurrentThread == Process.MainThread };
        return sandbox?.Values?.InPlaceOf(own) ?? own;
    }
}
