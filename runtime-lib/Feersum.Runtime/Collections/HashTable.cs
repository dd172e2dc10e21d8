using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>
/// The table of SRFIs 69 and 125. Its entries lie in the order of their insertion, and each is
/// known by its index until the next insertion. It never calls Scheme: where keys are compared by
/// a Scheme procedure, the library supplies each hash and does the comparing.
/// </summary>
[SchemeData]
public sealed class HashTable
{
    internal const int None = -1;
    private const int LeastCapacity = 7;

    private Entry[] entries;

    /// <summary>One more than the index of each chain's first entry. Their number is a prime.</summary>
    private int[] buckets;

    /// <summary>Turns the remainder by that prime into two multiplications.</summary>
    private ulong reciprocal;

    /// <summary>No entry before this one is live.</summary>
    private int oldest;

    internal HashTable(KeyKind keys, object equality, object hashFunction)
    {
        (Keys, Equality, HashFunction) = (keys, equality, hashFunction);
        (entries, buckets) = ([], []);
        Clear();
    }

    internal KeyKind Keys { get; private set; }

    internal object Equality { get; private set; }

    internal object HashFunction { get; private set; }

    internal bool IsMutable { get; private set; } = true;

    internal int Count { get; private set; }

    /// <summary>The index that the next new entry takes.</summary>
    internal int End { get; private set; }

    public override string ToString() => $"#<hash-table {Count}>";

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal uint HashOf(object key) =>
        Is.Fixnum(key) ? Hashing.OfFixnum(Unbox.Fixnum(key)) : Keys == KeyKind.Eqv ? Hashing.ForEqv(key) : Hashing.ForEqual(key);

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal int Find(object key, uint hash)
    {
        Entry[] all = entries;
        int index = Bucket(hash) - 1;
        while ((uint)index < (uint)all.Length)
        {
            ref Entry entry = ref all[index];
            if (entry.Hash == hash && entry.Key is { } stored
                && (Keys == KeyKind.Eqv ? Equivalence.Eqv(stored, key) : Equivalence.Equal(stored, key)))
            {
                return index;
            }

            index = entry.Next;
        }

        return None;
    }

    /// <summary>The entry with this hash that follows <paramref name="previous"/>, or the first if that is <see cref="None"/>.</summary>
    internal int NextWithHash(uint hash, int previous)
    {
        int index = previous == None ? Bucket(hash) - 1 : previous < End ? entries[previous].Next : None;
        while (index != None && entries[index].Hash != hash)
        {
            index = entries[index].Next;
        }

        return index;
    }

    /// <summary>The first live entry from <paramref name="index"/> on, or else <see cref="End"/>.</summary>
    internal int NextLive(int index)
    {
        index = Math.Max(index, oldest);
        while (index < End && entries[index].Key is null)
        {
            index++;
        }

        return Math.Min(index, End);
    }

    /// <summary>Null if there is no live entry there.</summary>
    internal object? KeyAt(long index) => (ulong)index < (ulong)entries.Length ? entries[index].Key : null;

    /// <inheritdoc cref="KeyAt"/>
    internal object? ValueAt(long index) => (ulong)index < (ulong)entries.Length ? entries[index].Value : null;

    internal void SetValueAt(long index, object value) => entries[index].Value = value;

    /// <summary>The key must be absent.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal void Add(object key, uint hash, object value)
    {
        if (End == entries.Length)
        {
            Rebuild();
        }

        ref int bucket = ref Bucket(hash);
        ref Entry entry = ref entries[End];
        (entry.Key, entry.Value, entry.Hash, entry.Next) = (key, value, hash, bucket - 1);
        bucket = ++End;
        Count++;
    }

    /// <summary>The entry must be live.</summary>
    internal void RemoveAt(int index)
    {
        ref Entry entry = ref entries[index];
        ref int bucket = ref Bucket(entry.Hash);
        if (bucket - 1 == index)
        {
            bucket = entry.Next + 1;
        }
        else
        {
            ref int link = ref entries[bucket - 1].Next;
            while (link != index)
            {
                link = ref entries[link].Next;
            }

            link = entry.Next;
        }

        (entry.Key, entry.Value) = (null, null);
        Count--;
        if (index == oldest)
        {
            oldest = NextLive(index);
        }
    }

    internal void Clear() => Allocate(LeastCapacity);

    internal HashTable Copy(bool isMutable)
    {
        var copy = (HashTable)MemberwiseClone();
        (copy.entries, copy.buckets, copy.IsMutable) = ([.. entries], [.. buckets], isMutable);
        return copy;
    }

    /// <summary>Four settings, and then each key with its value and, if Scheme supplied that, its hash. Packed heaps store this.</summary>
    internal object[] Disassemble()
    {
        List<object> parts = [(long)Keys, IsMutable ? Box.True : Box.False, Equality, HashFunction];
        foreach (Entry entry in entries.AsSpan(0, End))
        {
            if (entry.Key is not null)
            {
                parts.AddRange(entry.Key, entry.Value!);
                if (Keys == KeyKind.Custom)
                {
                    parts.Add((long)entry.Hash);
                }
            }
        }

        return [.. parts];
    }

    /// <summary>Becomes the table that <see cref="Disassemble"/> described, perhaps in another process.</summary>
    internal void Reassemble(object[] parts)
    {
        const int Settings = 4;
        (Keys, IsMutable, Equality, HashFunction) = ((KeyKind)(long)parts[0], parts[1] == Box.True, parts[2], parts[3]);
        int width = Keys == KeyKind.Custom ? 3 : 2;
        Allocate(PrimeFrom(Math.Max(LeastCapacity, (parts.Length - Settings) / width)));
        for (int next = Settings; next < parts.Length; next += width)
        {
            Add(parts[next], Keys == KeyKind.Custom ? (uint)(long)parts[next + 2] : HashOf(parts[next]), parts[next + 1]);
        }
    }

    private static int PrimeFrom(int least)
    {
        for (int candidate = least | 1; ; candidate += 2)
        {
            int divisor = 3;
            while ((long)divisor * divisor <= candidate && candidate % divisor != 0)
            {
                divisor += 2;
            }

            if ((long)divisor * divisor > candidate)
            {
                return candidate;
            }
        }
    }

    // Lemire, Kaser and Kurz, "Faster Remainder by Direct Computation".
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private ref int Bucket(uint hash) => ref buckets[(((reciprocal * hash) >> 32) + 1) * (ulong)buckets.Length >> 32];

    private void Allocate(int capacity)
    {
        (entries, buckets) = (new Entry[capacity], new int[capacity]);
        (reciprocal, oldest, End, Count) = ((ulong.MaxValue / (ulong)capacity) + 1, 0, 0, 0);
    }

    /// <summary>Closes the gaps that removals left, and makes room for as many entries again.</summary>
    [MethodImpl(MethodImplOptions.NoInlining)]
    private void Rebuild()
    {
        Span<Entry> old = entries.AsSpan(oldest);
        Allocate(PrimeFrom(Math.Max(LeastCapacity, checked(2 * Count))));
        foreach (ref Entry entry in old)
        {
            if (entry.Key is not null)
            {
                Add(entry.Key, entry.Hash, entry.Value!);
            }
        }
    }

    /// <summary>One that was removed has no key.</summary>
    private struct Entry
    {
        public object? Key;
        public object? Value;
        public uint Hash;
        public int Next;
    }
}

/// <summary>How a table compares keys. <c>(feersum hash-tables)</c> has the same numbers.</summary>
internal enum KeyKind
{
    Eqv,
    Equal,

    /// <summary>By the table's Scheme procedures.</summary>
    Custom,
}
