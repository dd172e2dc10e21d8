using System;
using System.Collections.Generic;
using System.Threading;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>
/// The fibers that a <c>with-fibers</c> waits for, and the scope of its body. To cancel that cancels them too.
/// </summary>
internal class Group : NestedScope
{
    private readonly Lock gate = new();
    private readonly HashSet<SpawnedFiber> members = [];
    private SpawnedFiber? firstFailed;
    private Wait? closer;
    private bool isCancelling;
    private bool isClosed;

    public SpawnedFiber? FirstFailed => firstFailed;

    /// <summary>
    /// Whether members were cancelled because its body was left, which a continuation may since have undone.
    /// </summary>
    public bool WasCutShort { get; private set; }

    /// <summary>It takes members again, if a continuation has brought its body back.</summary>
    public override void Enter()
    {
        base.Enter();
        lock (gate)
        {
            (isClosed, isCancelling) = (false, IsCancelled);
        }
    }

    /// <summary>Fails once the group has closed.</summary>
    public bool TryAdd(SpawnedFiber fiber)
    {
        lock (gate)
        {
            if (isCancelling && !isClosed)
            {
                fiber.Cancel();
            }

            return !isClosed && members.Add(fiber);
        }
    }

    public void Remove(SpawnedFiber fiber)
    {
        lock (gate)
        {
            if (members.Remove(fiber) && members.Count == 0 && closer?.TryEnd(Box.Unspecified) == true)
            {
                isClosed = true;
            }
        }
    }

    /// <summary>Returns whether this member is the first to fail.</summary>
    public bool TryBlame(SpawnedFiber fiber) => Interlocked.CompareExchange(ref firstFailed, fiber, null) is null;

    /// <summary>Told that a member is leaving its thread.</summary>
    public virtual void NoteWaiting()
    {
    }

    /// <summary>Told that a member has ended by its own cancellation.</summary>
    public virtual void NoteCancelled(SpawnedFiber fiber)
    {
    }

    public override void Cancel(bool skipsHandlers = false)
    {
        base.Cancel(skipsHandlers);
        _ = CancelMembers();
    }

    public void CutShort() => WasCutShort |= CancelMembers();

    private bool CancelMembers()
    {
        SpawnedFiber[] running;
        lock (gate)
        {
            (running, isCancelling) = (isCancelling ? [] : [.. members], true);
        }

        Array.ForEach(running, static fiber => fiber.Cancel());
        return running.Length > 0;
    }

    /// <summary>Waits until it has no members, and takes none from then on.</summary>
    public object? Close(Site site, int budget)
    {
        Wait wait;
        lock (gate)
        {
            if (members.Count == 0)
            {
                isClosed = true;
                return Box.Unspecified;
            }

            wait = closer = new Closing();
        }

        return wait.Perform(site, budget);
    }

    private sealed class Closing : Wait
    {
        protected override bool IsForScheme => true;
    }
}
