using System.Collections.Generic;
using System.Runtime.CompilerServices;
using System.Threading;

namespace Feersum;

/// <summary>
/// Gives any object a <see cref="FiberLock"/>, which exists only while it is held. Each sandbox has its own, since
/// sandboxes share their symbols.
/// </summary>
internal sealed class ObjectLocks
{
    /// <summary>Objects are spread over several tables, so that fibers seldom meet.</summary>
    private readonly Table?[] tables = new Table?[32];

    public static ObjectLocks OfProcess { get; } = new();

    /// <inheritdoc cref="FiberLock.Enter"/>
    public Wait? Enter(object target, Fiber fiber)
    {
        Table table = TableOf(target);
        lock (table.Gate)
        {
            if (!table.Held.TryGetValue(target, out FiberLock? found))
            {
                table.Held.Add(target, found = new(table.Gate));
            }

            return found.Enter(fiber);
        }
    }

    public void Exit(object target, Fiber fiber)
    {
        Table table = TableOf(target);
        lock (table.Gate)
        {
            FiberLock found = table.Held[target];
            found.Exit(fiber);
            _ = found.IsFree && table.Held.Remove(target);
        }
    }

    private Table TableOf(object target) => LazyInitializer.EnsureInitialized(
        ref tables[(uint)RuntimeHelpers.GetHashCode(target) % tables.Length], static () => new());

    private sealed class Table
    {
        public Lock Gate { get; } = new();

        public Dictionary<object, FiberLock> Held { get; } = new(ReferenceEqualityComparer.Instance);
    }
}
