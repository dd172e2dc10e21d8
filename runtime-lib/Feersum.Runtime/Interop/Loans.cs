using System;
using System.Collections;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>The copies of collections that one call gives to a member, which may store in them.</summary>
internal sealed class Loans
{
    private readonly List<Loan> loans = [];

    /// <summary>By the original, and by its copy.</summary>
    private readonly Dictionary<object, Loan> known = new(ReferenceEqualityComparer.Instance);

    public bool IsEmpty => loans.Count == 0;

    public bool HasVector => loans.Exists(loan => Is.AnyVector(loan.Original));

    /// <summary>The copy that the call already has of a value, if it is of this type.</summary>
    public object? CopyOf(object original, Type type) =>
        known.GetValueOrDefault(original)?.Copy is { } copy && copy.GetType() == type ? copy : null;

    public void Add(object original, IList copy, Type itemType)
    {
        var before = Array.CreateInstance(itemType, copy.Count);
        copy.CopyTo(before, 0);
        Add(original, copy, () => CopyItemsBack(original, copy, before));
    }

    /// <param name="copyBack">Stores in the original what has changed in the copy since it last ran.</param>
    public void Add(object original, object copy, Action copyBack) =>
        loans.Add(known[original] = known[copy] = new Loan(original, copy, copyBack));

    /// <summary>The vector that an array is the copy of, if any.</summary>
    public object? VectorOf(object? array) =>
        array is Array && OriginalOf(array) is { } original && Is.AnyVector(original) ? original : null;

    /// <summary>The Scheme value for one that the member has stored, which may be one of the copies.</summary>
    public object ToScheme(object? stored, Type type) => OriginalOf(stored) ?? Conversions.ToScheme(stored, type);

    /// <summary>Stores in each original what has been stored in its copy since the last time.</summary>
    /// <remarks>A task may end on another thread just as the call returns.</remarks>
    [MethodImpl(MethodImplOptions.Synchronized)]
    public void CopyBack() => loans.ForEach(loan => loan.CopyBack());

    private void CopyItemsBack(object original, IList copy, Array before)
    {
        if (copy.Count != before.Length)
        {
            throw new ConversionFailure(
                $"it changed the length of its copy of {Conversions.Describe(original)}; "
                + $"give it a {TypeNames.Of(copy.GetType())} to change");
        }

        Type itemType = before.GetType().GetElementType()!;
        var pair = original as Pair;
        for (int i = 0; i < before.Length; i++, pair = pair?.Cdr as Pair)
        {
            if (copy[i] is var item && !RuntimeHelpers.Equals(item, before.GetValue(i)))
            {
                before.SetValue(item, i);
                Store(original, pair, i, ToScheme(item, itemType));
            }
        }
    }

    private static void Store(object original, Pair? pair, int index, object value)
    {
        if (original is Pair)
        {
            (pair ?? throw new ConversionFailure("a list became shorter while it had a copy")).Car = value;
        }
        else
        {
            Vectors.Set(Expect.Vector(original, Site.None), index, value, Site.None);
        }
    }

    private object? OriginalOf(object? copy) =>
        copy is not null && known.TryGetValue(copy, out Loan? loan) ? loan.Original : null;

    private sealed record Loan(object Original, object Copy, Action CopyBack);
}
