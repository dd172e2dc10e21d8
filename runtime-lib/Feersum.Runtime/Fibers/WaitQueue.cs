using System.Collections.Generic;
using System.Threading;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>The waits for one thing, oldest first. Its owner's lock is held for all but <see cref="Remove"/>.</summary>
internal sealed class WaitQueue(Lock gate)
{
    private readonly LinkedList<Waiter> waiters = [];

    public bool IsEmpty => waiters.Count == 0;

    /// <param name="offer">What the wait brings, such as the item to put in a channel.</param>
    /// <param name="clause">For a <c>select</c>, the number that its outcome is to be paired with.</param>
    public Place Add(Wait wait, object offer, object? clause = null) =>
        new(this, waiters.AddLast(new Waiter(wait, offer, clause)));

    /// <summary>Ends the oldest wait that hasn't ended, and gives its offer, or null if there is none.</summary>
    public object? Release(object outcome)
    {
        while (waiters.First is { Value: var (wait, offer, clause) })
        {
            waiters.RemoveFirst();
            if (wait.TryEnd(clause is null ? outcome : new Pair(clause, outcome)))
            {
                return offer;
            }
        }

        return null;
    }

    public void ReleaseAll(object outcome)
    {
        while (Release(outcome) is not null)
        {
        }
    }

    private void Remove(LinkedListNode<Waiter> node)
    {
        lock (gate)
        {
            node.List?.Remove(node);
        }
    }

    internal readonly record struct Waiter(Wait Wait, object Offer, object? Clause);

    /// <summary>A wait's place in a queue.</summary>
    internal readonly struct Place(WaitQueue queue, LinkedListNode<Waiter> node)
    {
        /// <summary>A node that has left its list never joins one again, so that case needs no lock.</summary>
        public void Leave()
        {
            if (node.List is not null)
            {
                queue.Remove(node);
            }
        }
    }
}

/// <summary>A wait in one queue, whose lock is held while it is made.</summary>
internal class QueueWait : TimedWait
{
    private readonly WaitQueue.Place place;

    public QueueWait(WaitQueue queue, object offer) => place = queue.Add(this, offer);

    protected override bool IsForScheme => !HasLimit;

    protected override void Withdraw()
    {
        base.Withdraw();
        place.Leave();
    }
}
