using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using System.Threading;

namespace Feersum;

/// <summary>Gives any object a <see cref="FiberLock"/>, which exists only while it is held.</summary>
internal sealed class ObjectLocks
{
    /// <summary>Objects are spread over several tables, so that fibers seldom meet.</summary>
    private static readonly ObjectLocks[] Tables = Array.ConvertAll(new byte[32], static _ => new ObjectLocks());

    private readonly Lock gate = new();
    private readonly Dictionary<object, FiberLock> held = new(ReferenceEqualityComparer.Instance);

    /// <inheritdoc cref="FiberLock.Enter"/>
    public static Wait? Enter(object target, Fiber fiber)
    {
        ObjectLocks table = TableOf(target);
        lock (table.gate)
        {
            if (!table.held.TryGetValue(target, out FiberLock? found))
            {
                table.held.Add(target, found = new(table.gate));
            }

            return found.Enter(fiber);
        }
    }

    public static void Exit(object target)
    {
        ObjectLocks table = TableOf(target);
        lock (table.gate)
        {
            FiberLock found = table.held[target];
            found.Exit();
            _ = found.IsFree && table.held.Remove(target);
        }
    }

    private static ObjectLocks TableOf(object target) =>
        Tables[(uint)RuntimeHelpers.GetHashCode(target) % Tables.Length];
}
