using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>
/// One run of <c>equal?</c>. Most nodes are compared with no bookkeeping. Between long stretches of those,
/// a few are recorded as assumed equal, and meeting such nodes again ends a cycle. This is the interleaving
/// of Adams and Dybvig, "Efficient Nondestructive Equality Checking for Trees and Graphs".
/// </summary>
internal struct StructuralComparison
{
    /// <summary>An unrecorded stretch is twice the last, unless some node was met again in between.</summary>
    private const int ShortestStretch = 2048;
    private const int LongestStretch = 16 * ShortestStretch;
    private const int RecordedStretch = 32;

    /// <summary>What lies deeper waits on the heap, so the stack in use is bounded.</summary>
    private const int GreatestDepth = 48;

    /// <summary>What a comparison that is put off takes from a stretch. Shared nodes would put off many.</summary>
    private const int PostponementCost = 256;

    private long unrecordedLeft;
    private int stretch;
    private int recorded;
    private Stack<Pair>? postponed;

    /// <summary>A union-find forest. The root of each class is not a key.</summary>
    private Dictionary<object, object>? parents;

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static bool Equal(object left, object right)
    {
        var comparison = new StructuralComparison { unrecordedLeft = ShortestStretch, stretch = ShortestStretch };
        while (comparison.Compare(left, right, 0))
        {
            if (comparison.postponed is null || !comparison.postponed.TryPop(out Pair? next))
            {
                return true;
            }

            (left, right) = (next.Car, next.Cdr);
        }

        return false;
    }

    private static bool CompareAtoms(object left, object right)
    {
        // The same long strings can be met any number of times.
        Polling.Poll();
        return (left, right) switch
        {
            (SchemeString first, SchemeString second) => first.Scalars.AsSpan().SequenceEqual(second.Scalars),
            _ when Is.Bytevector(left) && Is.Bytevector(right) =>
                Unsafe.As<byte[]>(left).AsSpan().SequenceEqual(Unsafe.As<byte[]>(right)),
            _ => Equivalence.Eqv(left, right),
        };
    }

    /// <summary>A profile of one comparison says nothing of the next, and would inline what is seldom needed.</summary>
    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    private bool Compare(object left, object right, int depth)
    {
        if (depth == GreatestDepth)
        {
            Postpone(left, right);
            return true;
        }

        while (left != right && Is.Pair(left) && Is.Pair(right))
        {
            if (IsAssumedEqual(left, right, 1))
            {
                return true;
            }

            Pair first = Unsafe.As<Pair>(left);
            Pair second = Unsafe.As<Pair>(right);
            (left, right) = (first.Cdr, second.Cdr);
            if (left == right)
            {
                // The last item of a list needs no call.
                (left, right) = (first.Car, second.Car);
            }
            else if (first.Car != second.Car && !Compare(first.Car, second.Car, depth + 1))
            {
                return false;
            }
        }

        return left == right || CompareOthers(left, right, depth);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private bool CompareOthers(object left, object right, int depth) => Is.AnyVector(left) && Is.AnyVector(right)
        ? CompareVectors(Unsafe.As<object[]>(left), Unsafe.As<object[]>(right), depth)
        : CompareAtoms(left, right);

    [MethodImpl(MethodImplOptions.NoInlining)]
    private void Postpone(object left, object right)
    {
        unrecordedLeft -= PostponementCost;
        (postponed ??= new()).Push(new Pair(left, right));
    }

    private bool CompareVectors(object[] left, object[] right, int depth)
    {
        int length = (int)Vectors.Length(left);
        if (length != Vectors.Length(right))
        {
            return false;
        }

        if (!IsAssumedEqual(left, right, length))
        {
            for (int index = 0; index < length; index++)
            {
                (object first, object second) = (Vectors.Item(left, index), Vectors.Item(right, index));
                if (first != second && !Compare(first, second, depth + 1))
                {
                    return false;
                }
            }
        }

        return true;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private bool IsAssumedEqual(object left, object right, int cost) =>
        (unrecordedLeft -= cost) < 0 && Record(left, right);

    /// <summary>Joins the classes of two nodes, and tells whether they were one already.</summary>
    [MethodImpl(MethodImplOptions.NoInlining)]
    private bool Record(object left, object right)
    {
        Polling.Poll();
        parents ??= new(ReferenceEqualityComparer.Instance);
        (left, right) = (Root(parents, left), Root(parents, right));
        if (left == right)
        {
            stretch = ShortestStretch / 2;
            return true;
        }

        parents[left] = right;
        if (++recorded == RecordedStretch)
        {
            stretch = Math.Min(2 * stretch, LongestStretch);
            (recorded, unrecordedLeft) = (0, stretch);
        }

        return false;
    }

    private static object Root(Dictionary<object, object> parents, object node)
    {
        while (parents.TryGetValue(node, out object? parent))
        {
            if (!parents.TryGetValue(parent, out object? grandparent))
            {
                return parent;
            }

            node = parents[node] = grandparent;
        }

        return node;
    }
}
