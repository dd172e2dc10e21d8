using System;
using System.Collections.Generic;
using System.Threading;

namespace Feersum.Hosting;

/// <summary>
/// A call, the fibers that it has spawned, and the callbacks that began while it ran. What stops one stops them all.
/// </summary>
internal sealed class Family(Allowance founder)
{
    private readonly HashSet<Allowance> members = [founder];
    private List<CancellationTokenRegistration>? registrations;
    private Exception? ending;

    /// <summary>Fails if the member that it comes from has ended.</summary>
    public bool TryAdd(Allowance member, Allowance maker)
    {
        lock (members)
        {
            if (!members.Contains(maker))
            {
                return false;
            }

            members.Add(member);
            if (ending is null)
            {
                return true;
            }
        }

        member.IsEndingKnown = true;
        member.Request(ending);
        return true;
    }

    public void Remove(Allowance member)
    {
        lock (members)
        {
            members.Remove(member);
            if (members.Count == 0)
            {
                registrations?.ForEach(registration => registration.Unregister());
                registrations = null;
            }
        }
    }

    /// <summary>The token has its say for as long as there is any member.</summary>
    public void StopWith(CancellationToken cancellation)
    {
        CancellationTokenRegistration registration = cancellation.UnsafeRegister(
            static (family, token) => ((Family)family!).Stop(new OperationCanceledException(token), null), this);
        lock (members)
        {
            (registrations ??= []).Add(registration);
        }
    }

    /// <param name="first">The member that was stopped first, unless the host has stopped them all.</param>
    public void Stop(Exception cause, Allowance? first)
    {
        Allowance[] all;
        lock (members)
        {
            if (ending is not null)
            {
                return;
            }

            (ending, all) = (cause, [.. members]);
        }

        // If no call is left to throw it, one fiber reports it.
        bool isThrown = Array.Exists(all, member => member is not FiberAllowance { IsSpawned: true });
        foreach (Allowance member in all)
        {
            member.IsEndingKnown |= isThrown || member != first;
            member.Request(cause);
        }
    }
}
