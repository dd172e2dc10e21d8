using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>
/// The table of SRFIs 69 and 125. Its entries lie in the order of their insertion. It never calls Scheme: where
/// keys are compared by a Scheme procedure, the library supplies each key's hash, its "code", and does the comparing.
/// </summary>
/// <remarks>
/// An entry is known by its index until the next insertion or removal, and by its rank for good: the number
/// of insertions before its own. Hashes are quick ones until a chain gets too long, and secret ones from then on.
/// <para>
/// The members here take no lock. Those that change the table are called inside <see cref="Guard"/>. Those that read it
/// may run in the middle of a change: they then end without failing, and their caller sees that the result is stale.
/// </para>
/// </remarks>
[SchemeData]
public sealed class HashTable
{
    internal const int None = -1;

    /// <summary>What stands for the key and the value of an entry that isn't there. No program sees it.</summary>
    internal static readonly object Absent = new();

    private const int LeastCapacity = 7;

    /// <summary>Chance makes a longer chain in about one of 10^10 buckets.</summary>
    private const int LongestChain = 12;

    /// <summary>How many gaps there may be for each entry, since a walk has to pass them.</summary>
    private const int MostGaps = 32;

    internal SequenceLock Guard;

    private Association[] entries;

    /// <summary>For each entry, if the keys are <see cref="KeyKind.Custom"/>.</summary>
    private long[]? codes;

    /// <summary>The ranks of the first entries: those that were there when gaps were last closed.</summary>
    private long[] ranks = [];

    /// <summary>How far the rank of any later entry is above its index.</summary>
    private long closedGaps;

    private bool hasSecretHashes;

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

    /// <summary>Whether an update starts again, rather than fail, if another fiber has changed the value.</summary>
    internal bool IsConcurrent { get; set; }

    /// <summary>
    /// Whether its codes are those of another version, so that nothing can be found before <see cref="Recode"/>.
    /// </summary>
    internal bool NeedsCodes { get; set; }

    internal int Count { get; private set; }

    /// <summary>The index that the next new entry takes.</summary>
    internal int End { get; private set; }

    public override string ToString() => $"#<hash-table {Count}>";

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal uint HashOf(object key) =>
        hasSecretHashes ? SecretHashOf(key)
        : Is.Fixnum(key) ? Hashing.OfFixnum(Unbox.Fixnum(key))
        : Keys == KeyKind.Eqv ? Hashing.ForEqv(key)
        : Hashing.ForEqual(key);

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal int Find(object key, uint hash)
    {
        Association[] all = entries;
        int index = Bucket(hash) - 1;
        while ((uint)index < (uint)all.Length)
        {
            ref Association entry = ref all[index];
            if (entry.Hash == hash && entry.Key is { } stored
                && (Keys == KeyKind.Eqv ? Equivalence.Eqv(stored, key) : Equivalence.Equal(stored, key)))
            {
                return index;
            }

            index = entry.Next - 1;
        }

        return None;
    }

    /// <summary>
    /// The entry with this code's hash that follows <paramref name="previous"/>, or the first if that is
    /// <see cref="None"/>.
    /// </summary>
    internal int NextWithCode(long code, int previous)
    {
        uint hash = HashOfCode(code);
        Association[] all = entries;
        int index = (previous == None ? Bucket(hash) : previous < all.Length ? all[previous].Next : 0) - 1;
        while ((uint)index < (uint)all.Length)
        {
            if (all[index].Hash == hash && all[index].Key is not null)
            {
                return index;
            }

            index = all[index].Next - 1;
        }

        return None;
    }

    /// <summary>The first live entry from <paramref name="index"/> on, or else <see cref="End"/>.</summary>
    internal int NextLive(int index)
    {
        index = Math.Max(index, oldest);
        while (index < End && KeyAt(index) is null)
        {
            index++;
        }

        return Math.Min(index, End);
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal long RankAt(int index) =>
        ranks is var all && (uint)index < (uint)all.Length ? all[index] : index + closedGaps;

    /// <summary>
    /// The index that follows the entry of this rank, which was once at <paramref name="index"/> and may be gone.
    /// </summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal int IndexAfter(long rank, int index) => RankAt(index) == rank ? index + 1 : SearchAfter(rank);

    /// <summary>Null if there is no live entry there.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal object? KeyAt(long index) =>
        entries is var all && (ulong)index < (ulong)all.Length ? all[index].Key : null;

    /// <inheritdoc cref="KeyAt"/>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal object? ValueAt(long index) =>
        entries is var all && (ulong)index < (ulong)all.Length ? all[index].Value : null;

    internal void SetValueAt(long index, object value) => entries[index].Value = value;

    /// <summary>The key must be absent.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal void Add(object key, uint hash, object value, long code = 0)
    {
        bool wasCrowded = End == entries.Length && Rebuild();
        Count++;
        if (Append(key, hash, value, code) || wasCrowded)
        {
            MakeHashesSecret();
        }
    }

    /// <inheritdoc cref="Add"/>
    internal void AddWithCode(object key, long code, object value) => Add(key, HashOfCode(code), value, code);

    /// <summary>Takes a code for each index.</summary>
    internal void Recode(object[] newCodes)
    {
        Array.ConvertAll(newCodes, static code => (long)code).CopyTo(codes!, 0);
        Rehash();
        NeedsCodes = false;
    }

    /// <summary>The entry must be live.</summary>
    internal void RemoveAt(int index)
    {
        ref Association entry = ref entries[index];
        ref int link = ref Bucket(entry.Hash);
        while (link != index + 1)
        {
            link = ref entries[link - 1].Next;
        }

        link = entry.Next;
        (entry.Key, entry.Value) = (null, null);
        Count--;
        if (index == oldest)
        {
            oldest = NextLive(index);
        }

        if (End - oldest > (Count + 1L) * MostGaps && Rebuild())
        {
            MakeHashesSecret();
        }
    }

    internal void Clear()
    {
        long limit = RankAt(End);
        Allocate(LeastCapacity);
        (ranks, closedGaps, NeedsCodes, Count) = ([], limit, false, 0);
    }

    internal HashTable Copy(bool isMutable)
    {
        var copy = (HashTable)MemberwiseClone();
        (copy.entries, copy.buckets, copy.codes, copy.IsMutable, copy.Guard) =
            ([.. entries], [.. buckets], (long[]?)codes?.Clone(), isMutable, default);
        return copy;
    }

    /// <summary>The keys, or else the values, oldest first.</summary>
    internal object[] Column(bool ofKeys)
    {
        object[] items = new object[Count];
        for (int index = NextLive(0), next = 0; next < items.Length; index = NextLive(index + 1))
        {
            items[next++] = (ofKeys ? KeyAt(index) : ValueAt(index)) ?? Absent;
        }

        return items;
    }

    /// <summary>Whether a key's content has changed since it was added, so that it is no longer found.</summary>
    internal bool HasChangedKey() =>
        Keys == KeyKind.Equal && Array.Exists(entries, entry => entry.Key is { } key && HashOf(key) != entry.Hash);

    /// <summary>Four settings, and then each key with its value and any code. Packed heaps store this.</summary>
    internal object[] Disassemble()
    {
        object mutability = IsMutable && IsConcurrent ? Symbol.Intern("thread-safe") : Box.Boolean(IsMutable);
        List<object> parts = [(long)Keys, mutability, Equality, HashFunction];
        for (int index = NextLive(0); index < End; index = NextLive(index + 1))
        {
            parts.AddRange(entries[index].Key!, entries[index].Value!);
            if (codes is not null)
            {
                parts.Add(codes[index]);
            }
        }

        return [.. parts];
    }

    /// <summary>Becomes the table that <see cref="Disassemble"/> described, perhaps in another process.</summary>
    internal void Reassemble(object[] parts)
    {
        const int Settings = 4;
        (Keys, Equality, HashFunction) = ((KeyKind)(long)parts[0], parts[2], parts[3]);
        (IsMutable, IsConcurrent, Count) = (parts[1] != Box.False, parts[1] is Symbol, 0);
        int width = Keys == KeyKind.Custom ? 3 : 2;
        Allocate(PrimeFrom(Math.Max(LeastCapacity, (parts.Length - Settings) / width)));
        for (int next = Settings; next < parts.Length; next += width)
        {
            if (Keys == KeyKind.Custom)
            {
                AddWithCode(parts[next], (long)parts[next + 2], parts[next + 1]);
            }
            else
            {
                Add(parts[next], HashOf(parts[next]), parts[next + 1]);
            }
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
    private ref int Bucket(uint hash)
    {
        int[] all = buckets;
        return ref all[(((reciprocal * hash) >> 32) + 1) * (ulong)all.Length >> 32];
    }

    private uint SecretHashOf(object key) => Hashing.Secret(key, Keys == KeyKind.Equal ? Likeness.Equal : Likeness.Eqv);

    private uint HashOfCode(long code) => hasSecretHashes ? SecretHashOf(code) : Hashing.OfFixnum(code);

    private int SearchAfter(long rank)
    {
        int found = Array.BinarySearch(ranks, rank);
        return (int)Math.Max(found >= 0 ? found + 1 : ~found, rank + 1 - closedGaps);
    }

    private void Allocate(int capacity)
    {
        (entries, buckets, codes) =
            (new Association[capacity], new int[capacity], Keys == KeyKind.Custom ? new long[capacity] : null);
        (reciprocal, oldest, End) = ((ulong.MaxValue / (ulong)capacity) + 1, 0, 0);
    }

    /// <summary>Tells whether the new entry's chain is too long.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private bool Append(object key, uint hash, object value, long code)
    {
        Association[] all = entries;
        ref int bucket = ref Bucket(hash);
        ref Association entry = ref all[End];
        (entry.Key, entry.Value, entry.Hash, entry.Next) = (key, value, hash, bucket);
        codes?[End] = code;
        bucket = ++End;
        int length = 1;
        for (int next = entry.Next; next != 0 && length <= LongestChain; next = all[next - 1].Next)
        {
            length++;
        }

        return length > LongestChain;
    }

    /// <summary>
    /// Closes the gaps that removals left, makes room for as many entries again, and tells whether a chain is too long.
    /// </summary>
    [MethodImpl(MethodImplOptions.NoInlining)]
    private bool Rebuild()
    {
        (Association[] old, long[]? oldCodes, int first, int end) = (entries, codes, oldest, End);
        long[]? newRanks = Count < End ? new long[Count] : null;
        Allocate(PrimeFrom(Math.Max(LeastCapacity, checked(2 * Count))));
        bool isCrowded = false;
        for (int index = first; index < end; index++)
        {
            ref Association entry = ref old[index];
            if (entry.Key is not null)
            {
                newRanks?[End] = RankAt(index);
                isCrowded |= Append(entry.Key, entry.Hash, entry.Value!, oldCodes?[index] ?? 0);
            }
        }

        (ranks, closedGaps) = (newRanks ?? ranks, closedGaps + end - End);
        return isCrowded;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private void MakeHashesSecret()
    {
        if (!hasSecretHashes)
        {
            Rehash();
        }
    }

    /// <summary>
    /// Gives each entry its secret hash. That may be interrupted, so nothing changes until all are known.
    /// </summary>
    private void Rehash()
    {
        uint[] hashes = new uint[End];
        for (int index = NextLive(0); index < End; index = NextLive(index + 1))
        {
            hashes[index] = SecretHashOf(codes?[index] ?? entries[index].Key!);
        }

        Array.Clear(buckets);
        for (int index = NextLive(0); index < End; index = NextLive(index + 1))
        {
            ref int bucket = ref Bucket(hashes[index]);
            (entries[index].Hash, entries[index].Next, bucket) = (hashes[index], bucket, index + 1);
        }

        hasSecretHashes = true;
    }

    /// <summary>A key, its value and its place in a chain. One that was removed has no key.</summary>
    private struct Association
    {
        public object? Key;
        public object? Value;
        public uint Hash;

        /// <summary>One more than the index of the chain's next entry, which is always an earlier one.</summary>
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
