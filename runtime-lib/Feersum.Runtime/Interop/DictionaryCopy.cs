using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>The dictionary that .NET is given for a hash table or an association list.</summary>
internal abstract class DictionaryCopy
{
    /// <summary>Makes the dictionary.</summary>
    public abstract object Fill(object original, Loans? loans);

    /// <summary>Makes in the original the changes that have been made in the dictionary since the last time.</summary>
    public abstract void CopyBack(Loans loans);
}

/// <remarks>It is also the dictionary's comparer, where .NET's default would disagree with the original.</remarks>
internal sealed class DictionaryCopy<TKey, TValue> : DictionaryCopy, IEqualityComparer<TKey>
    where TKey : notnull
{
    private object original = Box.Null;
    private Dictionary<TKey, TValue> dictionary = [];

    /// <summary>Null for an association list.</summary>
    private TableKeys? keys;

    /// <summary>What the original is known to hold.</summary>
    private Dictionary<TKey, Entry> entries = [];

    /// <summary>Whether a <c>string</c> key stands for the symbol of that name.</summary>
    private bool hasSymbols;

    public override object Fill(object original, Loans? loans)
    {
        (this.original, keys) = (original, original is HashTable own ? new TableKeys(own) : null);
        Pair[] associations = original is HashTable table ? AssociationsOf(table) : VisibleAssociations(original);
        hasSymbols = typeof(TKey) == typeof(string)
            && Array.TrueForAll(associations, association => association.Car is Symbol)
            && (associations.Length > 0 || original is HashTable { Keys: KeyKind.Eqv });
        IEqualityComparer<TKey>? comparer = typeof(TKey) == typeof(object) || keys is { AreCustom: true } ? this : null;
        (dictionary, entries) = (new(associations.Length, comparer), new(comparer));
        foreach (Pair association in associations)
        {
            TKey key = ToKey(association.Car);
            var value = (TValue)Conversions.ToDotNet(association.Cdr, typeof(TValue), loans)!;
            if (!dictionary.TryAdd(key, value))
            {
                throw new ConversionFailure(
                    $"{Conversions.Describe(association.Car)} and another key would be the same in a dictionary");
            }

            if (loans is not null)
            {
                entries[key] = new(association, value);
            }
        }

        return dictionary;
    }

    public override void CopyBack(Loans loans)
    {
        foreach ((TKey key, Entry entry) in entries)
        {
            if (!dictionary.ContainsKey(key))
            {
                StoreInTable(entry.Association.Car, HashTable.Absent);
                entries.Remove(key);
            }
        }

        foreach ((TKey key, TValue value) in dictionary)
        {
            if (entries.TryGetValue(key, out Entry entry) && RuntimeHelpers.Equals(entry.Value, value))
            {
                continue;
            }

            object stored = loans.ToScheme(value, typeof(TValue));
            if (original is Pair && entry.Association is not null)
            {
                entry.Association.Cdr = stored;
            }
            else
            {
                entry = new(entry.Association ?? new Pair(FromKey(key), stored), value);
                StoreInTable(entry.Association.Car, stored);
            }

            entries[key] = entry with { Value = value };
        }
    }

    bool IEqualityComparer<TKey>.Equals(TKey? x, TKey? y) =>
        keys is { AreCustom: true } ? keys.AreSame(FromKey(x), FromKey(y)) : Equivalence.Equal(FromKey(x), FromKey(y));

    int IEqualityComparer<TKey>.GetHashCode(TKey key) =>
        (int)Hashing.Secret(keys is { AreCustom: true } ? keys.CodeOf(FromKey(key)) : FromKey(key), Likeness.Equal);

    private static Pair[] AssociationsOf(HashTable table)
    {
        Pair columns = HashTables.Entries(table);
        (object[] keys, object[] values) = ((object[])columns.Car, (object[])columns.Cdr);
        var associations = new Pair[keys.Length];
        for (int index = 0; index < keys.Length; index++)
        {
            associations[index] = new Pair(keys[index], values[index]);
        }

        return associations;
    }

    /// <summary>The first for a key hides the later ones, as it does from <c>assoc</c>.</summary>
    private static Pair[] VisibleAssociations(object list)
    {
        // It was a list of pairs when its route was chosen, but another thread may have changed it since.
        if (Sequences.ItemsOf(list) is not { } items || !Array.TrueForAll(items, item => item is Pair))
        {
            throw new ConversionFailure("a list changed while it was being passed");
        }

        HashSet<object> seen = new(EqualityComparer<object>.Create(
            (x, y) => Equivalence.Equal(x!, y!), key => (int)Hashing.Secret(key, Likeness.Equal)));
        return Array.FindAll(Array.ConvertAll(items, item => (Pair)item), association => seen.Add(association.Car));
    }

    private static TKey ToKey(object key) =>
        (key is Symbol symbol && typeof(TKey) == typeof(string) ? symbol.Name : Conversions.ToDotNet(key, typeof(TKey)))
            is { } converted
            ? (TKey)converted
            : throw new ConversionFailure($"the key {Conversions.Describe(key)} would be null in a dictionary");

    private object FromKey(TKey? key) =>
        hasSymbols && key is string name ? Symbol.Intern(name) : Conversions.ToScheme(key, typeof(TKey));

    private void StoreInTable(object key, object value)
    {
        if (keys is null)
        {
            throw new ConversionFailure(
                $"it added or removed a key in its copy of {Conversions.Describe(original)}; "
                + "give it a hash table to change");
        }

        keys.Store(key, value);
    }

    /// <param name="Association">The key and the value in Scheme. An association list has this very pair.</param>
    /// <param name="Value">What the dictionary was given for it.</param>
    private readonly record struct Entry(Pair Association, TValue Value);
}
