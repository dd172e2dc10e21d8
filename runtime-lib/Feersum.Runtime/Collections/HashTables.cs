using System.Runtime.CompilerServices;

namespace Feersum.CompilerServices;

/// <summary>
/// The primitives under <c>(feersum hash-tables)</c>. The library checks for mutability. It may hold
/// an index across a call that changes the table, so any index is safe here.
/// </summary>
public static class HashTables
{
    [Primitive("%make-table", Effect.Allocates, BuildTime.Runs, traits: Trait.AlwaysFresh)]
    public static HashTable Make(long keyKind, object equality, object hashFunction) =>
        new((KeyKind)keyKind, equality, hashFunction);

    [Primitive("%table?", Effect.Pure, BuildTime.Runs)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool IsTable(object value) => value.GetType() == typeof(HashTable);

    /// <summary>
    /// Whether it is a table that compares keys by itself, as <see cref="Find"/> and <see cref="Set"/> need.
    /// </summary>
    [Primitive("%plain-table?", Effect.Pure, BuildTime.Runs)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool IsPlain(object value) => IsTable(value) && Unsafe.As<HashTable>(value).Keys != KeyKind.Custom;

    [Primitive("%mutable-table?", Effect.Pure, BuildTime.Runs)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool IsMutable(object value) => IsTable(value) && Unsafe.As<HashTable>(value).IsMutable;

    [Primitive("%table-equality", Effect.Pure, BuildTime.Runs)]
    public static object Equality(HashTable table) => table.Equality;

    [Primitive("%table-hash-function", Effect.Pure, BuildTime.Runs)]
    public static object HashFunction(HashTable table) => table.HashFunction;

    [Primitive("%table-size", Effect.Reads, BuildTime.Runs)]
    public static long Size(HashTable table) => table.Count;

    /// <summary>The index of the key's entry, or -1.</summary>
    [Primitive("%table-find", Effect.Reads, BuildTime.Runs)]
    public static long Find(HashTable table, object key) => table.Find(key, table.HashOf(key));

    [Primitive("%table-set!", Effect.Writes, BuildTime.ChangesTable)]
    public static void Set(HashTable table, object key, object value)
    {
        uint hash = table.HashOf(key);
        int index = table.Find(key, hash);
        if (index == HashTable.None)
        {
            table.Add(key, hash, value);
        }
        else
        {
            table.SetValueAt(index, value);
        }
    }

    [Primitive("%table-next-with-hash", Effect.Reads, BuildTime.Runs)]
    public static long NextWithHash(HashTable table, long hash, long previous) =>
        table.NextWithCode(hash, (int)previous);

    [Primitive("%table-add!", Effect.Writes, BuildTime.ChangesTable)]
    public static void Add(HashTable table, object key, long hash, object value) => table.AddWithCode(key, hash, value);

    [Primitive("%table-needs-codes?", Effect.Reads, BuildTime.Runs)]
    public static bool NeedsCodes(HashTable table) => table.NeedsCodes;

    /// <summary>Only a table that another version packed needs this, and it keeps its keys and values.</summary>
    [Primitive("%table-recode!", Effect.Writes, BuildTime.Runs)]
    public static void Recode(HashTable table, object[] codes) => table.Recode(Vectors.ItemsOf(codes));

    /// <summary>
    /// Sets the value at an index if the entry there still has that very key, and tells whether it did.
    /// </summary>
    [Primitive("%table-replace!", Effect.Writes, BuildTime.ChangesTable)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool Replace(HashTable table, long index, object key, object value)
    {
        if (table.KeyAt(index) is not { } stored || !Equivalence.Eq(stored, key))
        {
            return false;
        }

        table.SetValueAt(index, value);
        return true;
    }

    /// <summary>Gives the number of entries removed.</summary>
    [Primitive("%table-remove!", Effect.Writes, BuildTime.ChangesTable)]
    public static long Remove(HashTable table, long index)
    {
        if (table.KeyAt(index) is null)
        {
            return 0;
        }

        table.RemoveAt((int)index);
        return 1;
    }

    [Primitive("%table-next", Effect.Reads, BuildTime.Runs)]
    public static long Next(HashTable table, long index) => table.NextLive((int)index);

    /// <summary>The first live entry after the one of this rank, which was at the index.</summary>
    [Primitive("%table-next", Effect.Reads, BuildTime.Runs)]
    public static long Next(HashTable table, long index, long rank) =>
        table.NextLive(table.IndexAfter(rank, (int)index));

    [Primitive("%table-rank", Effect.Reads, BuildTime.Runs)]
    public static long Rank(HashTable table, long index) => table.RankAt((int)index);

    [Primitive("%table-end", Effect.Reads, BuildTime.Runs)]
    public static long End(HashTable table) => table.End;

    [Primitive("%table-key", Effect.Reads, BuildTime.Runs)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static object Key(HashTable table, long index) => table.KeyAt(index) ?? Box.Unspecified;

    [Primitive("%table-value", Effect.Reads, BuildTime.Runs)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static object Value(HashTable table, long index) => table.ValueAt(index) ?? Box.Unspecified;

    [Primitive("%table-clear!", Effect.Writes, BuildTime.ChangesTable)]
    public static void Clear(HashTable table) => table.Clear();

    [Primitive("%table-copy", Effect.Allocates, BuildTime.Runs)]
    public static HashTable Copy(HashTable table, object isMutable) => table.Copy(isMutable != Box.False);
}

public static partial class Expect
{
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static HashTable HashTable(object value, Site site)
    {
        if (!HashTables.IsTable(value))
        {
            Fail("a hash table", value, site);
        }

        return Unsafe.As<HashTable>(value);
    }
}
