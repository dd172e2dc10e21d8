using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;

namespace Feersum.CompilerServices;

/// <summary>
/// An order for the objects that SRFI 128 can tell apart by nothing else: that in which they were first compared.
/// </summary>
public static class Identities
{
    private static readonly ConditionalWeakTable<object, StrongBox<long>> ObjectRanks = [];

    /// <summary>For .NET's value types, whose boxes have no identity. Each sandbox has its own.</summary>
    private static readonly Dictionary<object, long> ValueRanks = [];

    private static long lastRank;

    /// <summary>
    /// Whether the first comes before the second. Objects of one class stay together, and of two that are <c>eqv?</c>
    /// neither is first.
    /// </summary>
    [Primitive("%eqv-precedes?", Effect.World, BuildTime.NeedsWorld)]
    public static bool EqvPrecedes(object left, object right)
    {
        if (Group(left) != Group(right))
        {
            return EqPrecedes(Group(left), Group(right));
        }

        if (left is not ValueType)
        {
            return EqPrecedes(left, right);
        }

        int order = (left as IComparable)?.CompareTo(right) ?? 0;
        return order != 0 ? order < 0 : !left.Equals(right) && ValueRank(left) < ValueRank(right);
    }

    [Primitive("%eq-precedes?", Effect.World, BuildTime.NeedsWorld)]
    public static bool EqPrecedes(object left, object right) => ObjectRank(left) < ObjectRank(right);

    // The class of a procedure depends on the optimizer.
    private static Type Group(object value) => value is Procedure ? typeof(Procedure) : value.GetType();

    private static long ObjectRank(object value)
    {
        lock (ObjectRanks)
        {
            return ObjectRanks.GetValue(value, static _ => new(++lastRank)).Value;
        }
    }

    private static long ValueRank(object value)
    {
        Dictionary<object, long> ranks = SandboxValues.Own(ValueRanks);
        lock (ranks)
        {
            return ranks.TryGetValue(value, out long rank) ? rank : ranks[Structs.Copy(value)] = ranks.Count;
        }
    }
}
