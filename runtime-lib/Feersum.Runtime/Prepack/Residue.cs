using System;
using System.Collections.Generic;
using System.Linq;
using Feersum.CompilerServices;

namespace Feersum.Prepack;

/// <summary>
/// Divides what the program still needs between its code, where the optimizer sees it, and the image.
/// </summary>
internal sealed class Residue(Plan plan, Census census, Remainder remainder)
{
    /// <summary>
    /// Each copy costs code and time in the JIT, so further closures of the same source share theirs.
    /// </summary>
    private const int MostPromotions = 4;

    private readonly List<object> roots = [];
    private readonly List<Promoted> promoted = [];
    private readonly Dictionary<Node, int> promotions = [];
    private readonly int[] promotionCounts = new int[plan.Units.Length];

    /// <summary>The literals that are the very value of a variable.</summary>
    private readonly HashSet<Slot> namedLiterals = [];
    private readonly Dictionary<Slot, MovedLiteral> movedLiterals = [];

    public Outcome Pack(Verdict?[] verdicts)
    {
        var constants = plan.ConstantGlobals.ToHashSet();
        foreach (var store in remainder.Stores.Where(store => constants.Contains(store.Slot.Index)))
        {
            Promote(store.Value);
        }

        List<Store> stores =
            remainder.Stores.ConvertAll(store => new Store(store.Form, store.Slot.Index, Refer(store.Value)));
        foreach ((Node closure, int index) in promotions.OrderBy(promotion => promotion.Value))
        {
            promoted[index].Captures.AddRange(closure.Parts.Select(capture => Refer(capture!)));
        }

        foreach (Slot literal in census.ChangedLiterals.OrderBy(slot => slot.Index))
        {
            Move(literal);
        }

        var writer = new ImageWriter(census, AsCode, verdicts.Length);
        byte[] image = writer.Write(Gather(), roots);
        return new(verdicts, writer.Sizes, stores, [.. movedLiterals.Values], promoted, writer.Links, image);
    }

    /// <summary>
    /// Makes a closure, and those that it captures, top-level procedures whose captures are constants.
    /// </summary>
    private void Promote(object? value)
    {
        Node? node = census.Find(value);
        if (node?.Kind == Kind.Sibling)
        {
            Promote(node.Parts[0]);
        }
        else if (node?.Kind == Kind.Closure
            && promotionCounts[node.Variety] < MostPromotions
            && promotions.TryAdd(node, promoted.Count))
        {
            promotionCounts[node.Variety]++;
            promoted.Add(new(node.Variety, []));
            Array.ForEach(node.Parts, Promote);
        }
    }

    /// <summary>How the program's code names a procedure that it holds, or null for any other object.</summary>
    private Reference? AsCode(Node node) => node.Kind switch
    {
        Kind.Procedure => new(ReferenceKind.Procedure, node.Variety),
        Kind.Closure when promotions.TryGetValue(node, out int index) => new(ReferenceKind.Promoted, index),
        Kind.Sibling when promotions.TryGetValue(census.Find(node.Parts[0])!, out int index) =>
            new(ReferenceKind.Promoted, index, node.Variety),
        _ => null,
    };

    private Reference Refer(object value)
    {
        Node? node = census.Find(value);
        if (value is not Symbol && node?.Origin.Literal is { } literal && literal.Value == value)
        {
            namedLiterals.Add(literal);
            return new(ReferenceKind.Literal, literal.Index);
        }

        return value switch
        {
            long fixnum => new(ReferenceKind.Fixnum, fixnum),
            double flonum => new(ReferenceKind.Flonum, BitConverter.DoubleToInt64Bits(flonum)),
            Character character => new(ReferenceKind.Character, character.Value.Value),
            Symbol symbol => new(ReferenceKind.Symbol, Text: symbol.Name),
            bool => new(ReferenceKind.Boolean, value == Box.True ? 1 : 0),
            EmptyList => new(ReferenceKind.Null),
            Unspecified => new(ReferenceKind.Unspecified),
            _ => (node is null ? null : AsCode(node)) ?? new(ReferenceKind.Root, AddRoot(value)),
        };
    }

    private int AddRoot(object value)
    {
        roots.Add(value);
        return roots.Count - 1;
    }

    /// <summary>Has the code take a literal from the image, which is how the two stay one object.</summary>
    private void Move(Slot literal)
    {
        if ((literal.IsMentioned || namedLiterals.Contains(literal)) && !movedLiterals.ContainsKey(literal))
        {
            movedLiterals[literal] = new(literal.Index, AddRoot(literal.Value!));
        }
    }

    /// <summary>All that the roots reach. Finding part of a literal adds a root.</summary>
    private List<Node> Gather()
    {
        List<Node> found = [];
        HashSet<Node> seen = [];
        Stack<object?> pending = [];
        for (int root = 0; root < roots.Count; root++)
        {
            pending.Push(roots[root]);
            while (pending.TryPop(out object? value))
            {
                if (census.Find(value) is not { } node || !seen.Add(node))
                {
                    continue;
                }

                found.Add(node);
                if (node.Kind != Kind.Symbol && node.Origin.Literal is { } literal)
                {
                    Move(literal);
                }

                Array.ForEach(AsCode(node) is null ? node.Parts : [], pending.Push);
            }
        }

        return found;
    }
}
