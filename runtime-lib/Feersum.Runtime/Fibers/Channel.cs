using System.Collections.Generic;
using System.Threading;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>A queue between fibers. With no capacity, each item goes straight from a sender to a receiver.</summary>
/// <remarks>
/// .NET's channels can't offer an item to several at once and have just one take it, as a <c>select</c> must. Nor
/// could <see cref="Deadlock"/> tell who waits on one.
/// </remarks>
[SchemeData]
internal sealed class Channel
{
    private static long lastRank;

    private readonly Queue<object> items = [];
    private readonly long capacity;
    private bool isClosed;

    public Channel(long capacity) => (this.capacity, Receivers, Senders) = (capacity, new(Gate), new(Gate));

    public Lock Gate { get; } = new();

    /// <summary>Whoever holds several channels' locks takes them in this order.</summary>
    public long Rank { get; } = Interlocked.Increment(ref lastRank);

    /// <summary>Each gets an item, or the end-of-file object.</summary>
    public WaitQueue Receivers { get; }

    /// <summary>Each gets whether its item was taken.</summary>
    public WaitQueue Senders { get; }

    public static Channel Expect(object value, Site site) =>
        value as Channel ?? throw site.WrongType("a channel", value);

    /// <summary>A sender's result, given whether its item was taken.</summary>
    public static object AfterPut(object wasTaken, Site site) =>
        wasTaken == Box.True ? Box.Unspecified : throw site.Error(ErrorKind.General, "the channel is closed");

    public object? Get(Site site, int budget)
    {
        Wait wait;
        lock (Gate)
        {
            if (TryGet() is { } item)
            {
                return item;
            }

            wait = new QueueWait(Receivers, Box.False);
        }

        return wait.Perform(site, budget);
    }

    public object? Put(object item, Site site, int budget)
    {
        Wait wait;
        lock (Gate)
        {
            if (TryPut(item) is { } wasTaken)
            {
                return AfterPut(wasTaken, site);
            }

            wait = new Sending(Senders, item);
        }

        return wait.Perform(site, budget);
    }

    /// <summary>What a receiver gets, or null if it would have to wait. The caller holds the lock.</summary>
    public object? TryGet()
    {
        object? offered = Senders.Release(Box.True);
        if (!items.TryDequeue(out object? item))
        {
            return offered ?? (isClosed ? Box.Eof : null);
        }

        if (offered is not null)
        {
            items.Enqueue(offered);
        }

        return item;
    }

    /// <summary>What a sender gets, or null if it would have to wait. The caller holds the lock.</summary>
    public object? TryPut(object item)
    {
        if (isClosed || Receivers.Release(item) is not null)
        {
            return Box.Boolean(!isClosed);
        }

        if (items.Count >= capacity)
        {
            return null;
        }

        items.Enqueue(item);
        return Box.True;
    }

    public void Close()
    {
        lock (Gate)
        {
            isClosed = true;
            Receivers.ReleaseAll(Box.Eof);
            Senders.ReleaseAll(Box.False);
        }
    }

    public override string ToString() => "#<channel>";

    private sealed class Sending(WaitQueue senders, object item) : QueueWait(senders, item)
    {
        protected override object Conclude(object outcome, int budget) => AfterPut(outcome, Site);
    }
}
