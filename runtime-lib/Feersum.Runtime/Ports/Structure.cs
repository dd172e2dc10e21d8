using System.Collections.Generic;
using System.Numerics;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>Finds the cycles and sharing among a datum's pairs and vectors, at any depth.</summary>
internal static class Structure
{
    public static bool IsCompound(object value) => Is.Pair(value) || Is.AnyVector(value);

    /// <summary>
    /// Walks the datum as a tree, which costs less than printing it and needs no table. With a cycle the
    /// walk follows one repeating path for ever, so it meets its ancestor at the last depth that was a
    /// power of two (Brent's method).
    /// </summary>
    /// <param name="limit">With this, the walk gives up on the part of the datum whose text would be cut off.</param>
    public static bool HasCycle(object compound, TextLimit? limit = null)
    {
        long steps = 0;
        object?[] ancestors = new object?[32];
        ancestors[0] = compound;
        for (Step? step = new(compound, 1, null); step is not null && limit?.Allows(steps) != false;)
        {
            if (step.NextCompoundChild() is not object child)
            {
                step = step.Outer;
                continue;
            }

            steps++;
            uint depth = step.Depth + 1;
            ref object? ancestor = ref ancestors[BitOperations.Log2(depth)];
            if (BitOperations.IsPow2(depth))
            {
                ancestor = child;
            }
            else if (ancestor == child)
            {
                return true;
            }

            step = step.IsFinished ? step.Reuse(child) : new Step(child, depth, step);
        }

        return false;
    }

    /// <summary>The pairs and vectors that are reached twice, or only enough of them to cut every cycle.</summary>
    public static HashSet<object> FindRepeats(object compound, bool onlyCycles)
    {
        var repeats = new HashSet<object>(ReferenceEqualityComparer.Instance);
        var isAncestor = new Dictionary<object, bool>(ReferenceEqualityComparer.Instance) { [compound] = true };
        for (Step? step = new(compound, 1, null); step is not null;)
        {
            if (step.NextCompoundChild() is not object child)
            {
                isAncestor[step.Compound] = false;
                step = step.Outer;
            }
            else if (isAncestor.TryAdd(child, true))
            {
                step = new Step(child, step.Depth + 1, step);
            }
            else if (!onlyCycles || isAncestor[child])
            {
                repeats.Add(child);
            }
        }

        return repeats;
    }

    /// <summary>A pair or vector on the path from the root, and how many of its children have been visited.</summary>
    private sealed class Step(object compound, uint depth, Step? outer)
    {
        public readonly Step? Outer = outer;
        public object Compound = compound;
        public uint Depth = depth;
        private int visited;

        public bool IsFinished => visited == (Compound is Pair ? 2 : Vectors.Length(Vector));

        private object[] Vector => Expect.Vector(Compound, Site.None);

        public object? NextCompoundChild()
        {
            // Shared parts can make a small datum exponentially long as a tree.
            Polling.Poll();
            while (!IsFinished)
            {
                object child = Compound is Pair pair
                    ? (visited == 0 ? pair.Car : pair.Cdr)
                    : Vectors.Item(Vector, visited);
                visited++;
                if (IsCompound(child))
                {
                    return child;
                }
            }

            return null;
        }

        /// <summary>Moves on to the last child in place, so that a long list needs no long path.</summary>
        public Step Reuse(object child)
        {
            Compound = child;
            Depth++;
            visited = 0;
            return this;
        }
    }
}
