using System;
using System.Collections.Generic;
using System.Threading.Tasks;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>
/// A <c>select</c>: a wait for the first of several things, of which no other then happens. Its result is a pair of
/// that clause's number and its value.
/// </summary>
internal sealed class Selection : TimedWait
{
    private readonly Clause[] clauses;
    private readonly List<WaitQueue.Place> places = [];
    private readonly List<(Task Task, Action Continuation)> watched = [];

    /// <summary>The clause with the shortest time, if any has one.</summary>
    private readonly int soonest = -1;

    /// <param name="descriptions">For each clause, a list of its name and its operands.</param>
    public Selection(object[] descriptions, Site site)
    {
        clauses = Array.ConvertAll(descriptions, description => Clause.Of(Lists.ToArray(description, site), site));
        for (int index = 0; index < clauses.Length; index++)
        {
            if (clauses[index].Seconds < (soonest < 0 ? double.PositiveInfinity : clauses[soonest].Seconds))
            {
                soonest = index;
            }
        }
    }

    protected override bool IsForScheme =>
        !HasLimit && watched.TrueForAll(static it => SpawnedFiber.IsUnfinished(it.Task));

    /// <summary>All the channels are locked until it is in all their queues, so nothing can change meanwhile.</summary>
    public object? Choose(Site site, int budget)
    {
        List<Channel> channels = [];
        foreach (Clause clause in clauses)
        {
            if (clause.Channel is { } channel)
            {
                channels.Add(channel);
            }
        }

        channels.Sort(static (left, right) => left.Rank.CompareTo(right.Rank));
        channels.ForEach(static channel => channel.Gate.Enter());
        try
        {
            if (FirstReady() is { } ready)
            {
                Site = site;
                return Conclude(ready, budget);
            }

            JoinQueues();
        }
        finally
        {
            channels.ForEach(static channel => channel.Gate.Exit());
        }

        WatchOthers();
        return Perform(site, budget);
    }

    protected override void Withdraw()
    {
        base.Withdraw();
        places.ForEach(static place => place.Leave());
        watched.ForEach(static it => TaskInternals.RemoveContinuation(it.Task, it.Continuation));
    }

    protected override object Conclude(object outcome, int budget)
    {
        Pair chosen = outcome as Pair ?? Chosen(soonest, Box.False);
        _ = clauses[(long)chosen.Car].Item is null ? null : Channel.AfterPut(chosen.Cdr, Site);
        return chosen;
    }

    private static Pair Chosen(int index, object value) => new(Box.Fixnum(index), value);

    private Pair? FirstReady()
    {
        for (int index = 0; index < clauses.Length; index++)
        {
            object? value = clauses[index] switch
            {
                { Channel: { } channel, Item: var item } => item is null ? channel.TryGet() : channel.TryPut(item),
                { Task: { } task } => task.IsCompleted ? task : null,
                _ => null,
            };
            if (value is not null)
            {
                return Chosen(index, value);
            }
        }

        return soonest >= 0 && clauses[soonest].Seconds <= 0 ? Chosen(soonest, Box.False) : null;
    }

    private void JoinQueues()
    {
        for (int index = 0; index < clauses.Length; index++)
        {
            if (clauses[index] is { Channel: { } channel, Item: var item })
            {
                WaitQueue queue = item is null ? channel.Receivers : channel.Senders;
                places.Add(queue.Add(this, item ?? Box.False, Box.Fixnum(index)));
            }
        }
    }

    private void WatchOthers()
    {
        for (int index = 0; index < clauses.Length; index++)
        {
            if (clauses[index].Task is { } task)
            {
                Pair outcome = Chosen(index, task);
                watched.Add((task, () => EndFromCallback(outcome)));
                task.ConfigureAwait(false).GetAwaiter().UnsafeOnCompleted(watched[^1].Continuation);
            }
        }

        if (soonest >= 0)
        {
            Limit(clauses[soonest].Seconds);
        }
    }

    /// <param name="Item">What to put in the channel, or null to get from it.</param>
    private sealed record Clause(
        Channel? Channel = null, object? Item = null, Task? Task = null, double Seconds = double.PositiveInfinity)
    {
        public static Clause Of(object[] parts, Site site) => ((Symbol)parts[0]).Name switch
        {
            "channel-get" => new(Channel.Expect(parts[1], site)),
            "channel-put" => new(Channel.Expect(parts[1], site), parts[2]),
            "join" => new(Task: FiberPrimitives.ExpectTask(parts[1], site)),
            _ => new(Seconds: FiberPrimitives.ExpectSeconds(parts[1], site)),
        };
    }
}
