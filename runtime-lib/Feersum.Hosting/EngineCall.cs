using System;
using System.Threading;

namespace Feersum.Hosting;

/// <summary>
/// A call of one of an engine's async methods. It has a token of its own, so it is no part of any call that is running.
/// </summary>
internal sealed class EngineCall(SandboxedProcedure thunk) : AsyncCall(thunk, [], origin: null, isCallback: false)
{
    private const int SliceMilliseconds = 20;

    private long sliceEnds = long.MaxValue;

    /// <summary>A script may never wait, and its caller must still get the task, if only to cancel it.</summary>
    public override bool MustGiveWay => Environment.TickCount64 > Volatile.Read(ref sliceEnds);

    protected override void BeforeRunning() => sliceEnds = Environment.TickCount64 + SliceMilliseconds;
}
