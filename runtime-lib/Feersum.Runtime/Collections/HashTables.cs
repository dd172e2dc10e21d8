using System;
using System.Runtime.CompilerServices;

namespace Feersum.CompilerServices;

/// <summary>
/// The primitives under <c>(feersum hash-tables)</c>. The library checks for mutability. It may hold
/// an index across a call that changes the table, so any index is safe here.
/// </summary>
/// <remarks>
/// Each is atomic, except those that take or give an index and change nothing. The library takes a stamp before it uses
/// those, and checks it afterwards. Another thread's change thus never goes unnoticed.
/// </remarks>
public static class HashTables
{
    /// <summary>How often a read is tried before it keeps the writers out.</summary>
    private const int MostTries = 4;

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

    [Primitive("%concurrent-table?", Effect.Reads, BuildTime.Runs)]
    public static bool IsConcurrent(HashTable table) => table.IsConcurrent;

    /// <summary>For a table that has just been made.</summary>
    [Primitive("%make-concurrent!", Effect.Writes, BuildTime.ChangesTable)]
    public static void MakeConcurrent(HashTable table) => table.IsConcurrent = true;

    [Primitive("%absent", Effect.Reads, BuildTime.Runs)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static object Absent() => HashTable.Absent;

    [Primitive("%absent?", Effect.Pure, BuildTime.Runs)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool IsAbsent(object value) => value == HashTable.Absent;

    [Primitive("%table-stamp", Effect.Reads, BuildTime.Runs)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static long Stamp(HashTable table) => table.Guard.Stamp();

    [Primitive("%table-current?", Effect.Reads, BuildTime.Runs)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool IsCurrent(HashTable table, long stamp) => table.Guard.IsCurrent(stamp);

    /// <summary>Whether no other fiber or thread has changed the table since the stamp.</summary>
    [Primitive("%table-undisturbed?", Effect.Reads, BuildTime.Runs)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool IsUndisturbed(HashTable table, long stamp) => table.Guard.IsUndisturbed(stamp);

    [Primitive("%table-equality", Effect.Pure, BuildTime.Runs)]
    public static object Equality(HashTable table) => table.Equality;

    [Primitive("%table-hash-function", Effect.Pure, BuildTime.Runs)]
    public static object HashFunction(HashTable table) => table.HashFunction;

    [Primitive("%table-size", Effect.Reads, BuildTime.Runs)]
    public static long Size(HashTable table) => table.Count;

    /// <summary>The index of the key's entry, or -1.</summary>
    [Primitive("%table-find", Effect.Reads, BuildTime.Runs)]
    public static long Find(HashTable table, object key) => table.Find(key, table.HashOf(key));

    /// <summary>The key's value, or the absent object.</summary>
    [Primitive("%table-ref", Effect.Reads, BuildTime.Runs)]
    public static object Ref(HashTable table, object key)
    {
        long stamp = table.Guard.Stamp();
        object value = Value(table, table.Find(key, table.HashOf(key)));
        return Reach.IsOnlyScheme || table.Guard.IsCurrent(stamp) ? value : RefAgain(table, key);
    }

    [Primitive("%table-set!", Effect.Writes, BuildTime.ChangesTable)]
    public static void Set(HashTable table, object key, object value)
    {
        using Change change = new(table);
        uint hash = table.HashOf(key);
        Store(table, table.Find(key, hash), key, hash, value);
    }

    /// <summary>Gives the number of entries removed.</summary>
    [Primitive("%table-delete!", Effect.Writes, BuildTime.ChangesTable)]
    public static long Delete(HashTable table, object key)
    {
        using Change change = new(table);
        int index = table.Find(key, table.HashOf(key));
        if (index == HashTable.None)
        {
            return 0;
        }

        table.RemoveAt(index);
        return 1;
    }

    /// <summary>
    /// Sets the key if its value is still the old one, and tells whether it did. One of the two may be absent.
    /// </summary>
    [Primitive("%table-exchange!", Effect.Writes, BuildTime.ChangesTable)]
    public static bool Exchange(HashTable table, object key, object old, object value)
    {
        using Change change = new(table);
        uint hash = table.HashOf(key);
        int index = table.Find(key, hash);
        bool isAsItWas = Equivalence.Eq(Value(table, index), old);
        if (isAsItWas && IsAbsent(value))
        {
            table.RemoveAt(index);
        }
        else if (isAsItWas)
        {
            Store(table, index, key, hash, value);
        }

        return isAsItWas;
    }

    [Primitive("%table-next-with-hash", Effect.Reads, BuildTime.Runs)]
    public static long NextWithHash(HashTable table, long hash, long previous) =>
        table.NextWithCode(hash, (int)previous);

    /// <summary>Adds a key that was absent at the stamp, unless the table is disturbed. Tells whether it did.</summary>
    [Primitive("%table-add!", Effect.Writes, BuildTime.ChangesTable)]
    public static bool AddIfUndisturbed(HashTable table, long stamp, object key, long hash, object value)
    {
        using Change change = new(table);
        bool isUndisturbed = table.Guard.WasUndisturbed(stamp);
        if (isUndisturbed)
        {
            table.AddWithCode(key, hash, value);
        }

        return isUndisturbed;
    }

    [Primitive("%table-needs-codes?", Effect.Reads, BuildTime.Runs)]
    public static bool NeedsCodes(HashTable table) => table.NeedsCodes;

    /// <summary>
    /// Only a table that another version packed needs this, and it keeps its keys and values. Threads that only mean to
    /// read may all come here.
    /// </summary>
    [Primitive("%table-recode!", Effect.Writes, BuildTime.Runs)]
    public static void Recode(HashTable table, object[] codes)
    {
        using Change change = new(table);
        if (table.NeedsCodes)
        {
            table.Recode(Vectors.ItemsOf(codes));
        }
    }

    /// <summary>Sets the value at an index if nothing has changed since the stamp, and tells whether it did.</summary>
    [Primitive("%table-replace!", Effect.Writes, BuildTime.ChangesTable)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool ReplaceIfCurrent(HashTable table, long stamp, long index, object value)
    {
        bool isCurrent = index >= 0 && (Reach.IsOnlyScheme || table.Guard.IsCurrent(stamp));
        if (isCurrent)
        {
            // Nothing here can throw.
            isCurrent = table.Guard.Enter() == stamp;
            if (isCurrent)
            {
                table.SetValueAt(index, value);
            }

            table.Guard.Exit();
        }

        return isCurrent;
    }

    /// <summary>
    /// Sets the value at an index, or removes the entry for an absent one, if that still has this very key and old
    /// value. Tells whether it did.
    /// </summary>
    [Primitive("%table-exchange-at!", Effect.Writes, BuildTime.ChangesTable)]
    public static bool ExchangeAt(HashTable table, long index, object key, object old, object value)
    {
        using Change change = new(table);
        if (!Equivalence.Eq(Key(table, index), key) || !Equivalence.Eq(Value(table, index), old))
        {
            return false;
        }

        if (IsAbsent(value))
        {
            table.RemoveAt((int)index);
        }
        else
        {
            table.SetValueAt(index, value);
        }

        return true;
    }

    /// <summary>The value at an index if the entry there has this very key, and otherwise the absent object.</summary>
    [Primitive("%table-value-with-key", Effect.Reads, BuildTime.Runs)]
    public static object ValueWithKey(HashTable table, long index, object key)
    {
        while (true)
        {
            long stamp = table.Guard.Stamp();
            object value = Equivalence.Eq(Key(table, index), key) ? Value(table, index) : HashTable.Absent;
            if (Reach.IsOnlyScheme || table.Guard.IsCurrent(stamp))
            {
                return value;
            }
        }
    }

    /// <summary>The first live entry after the one of this rank, which was at the index. Both start at -1.</summary>
    [Primitive("%table-next", Effect.Reads, BuildTime.Runs)]
    public static long Next(HashTable table, long index, long rank) =>
        table.NextLive(table.IndexAfter(rank, (int)index));

    [Primitive("%table-rank", Effect.Reads, BuildTime.Runs)]
    public static long Rank(HashTable table, long index) => table.RankAt((int)index);

    /// <summary>The rank that the next new entry takes.</summary>
    [Primitive("%table-limit", Effect.Reads, BuildTime.Runs)]
    public static long Limit(HashTable table) => Read(table, static table => table.RankAt(table.End));

    [Primitive("%table-end", Effect.Reads, BuildTime.Runs)]
    public static long End(HashTable table) => table.End;

    [Primitive("%table-key", Effect.Reads, BuildTime.Runs)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static object Key(HashTable table, long index) => table.KeyAt(index) ?? HashTable.Absent;

    [Primitive("%table-value", Effect.Reads, BuildTime.Runs)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static object Value(HashTable table, long index) => table.ValueAt(index) ?? HashTable.Absent;

    [Primitive("%table-keys", Effect.Allocates, BuildTime.Runs)]
    public static object[] Keys(HashTable table) => Read(table, static table => table.Column(ofKeys: true));

    /// <summary>A pair of a vector of the keys and a vector of their values.</summary>
    [Primitive("%table-entries", Effect.Allocates, BuildTime.Runs)]
    public static Pair Entries(HashTable table) =>
        Read(table, static table => new Pair(table.Column(ofKeys: true), table.Column(ofKeys: false)));

    [Primitive("%table-clear!", Effect.Writes, BuildTime.ChangesTable)]
    public static void Clear(HashTable table)
    {
        using Change change = new(table);
        table.Clear();
    }

    [Primitive("%table-copy", Effect.Allocates, BuildTime.Runs)]
    public static HashTable Copy(HashTable table, object isMutable) =>
        Read(table, table => table.Copy(isMutable != Box.False));

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static void Store(HashTable table, int index, object key, uint hash, object value)
    {
        if (index == HashTable.None)
        {
            table.Add(key, hash, value);
        }
        else
        {
            table.SetValueAt(index, value);
        }
    }

    private static object RefAgain(HashTable table, object key) =>
        Read(table, table => Value(table, table.Find(key, table.HashOf(key))));

    /// <summary>A read that takes long might never fit between a busy writer's changes.</summary>
    private static T Read<T>(HashTable table, Func<HashTable, T> read)
    {
        for (int tries = 0; tries < MostTries; tries++)
        {
            long stamp = table.Guard.Stamp();
            T result = read(table);
            if (table.Guard.IsCurrent(stamp))
            {
                return result;
            }
        }

        // The serializer of JSON may be calling, on any thread.
        Runners.Note(Machine.CurrentRunner);
        using Change change = new(table);
        return read(table);
    }

    /// <summary>Keeps other writers out, and tells readers, until it is disposed of.</summary>
    private readonly ref struct Change
    {
        private readonly HashTable table;

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public Change(HashTable table) => _ = (this.table = table).Guard.Enter();

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public void Dispose() => table.Guard.Exit();
    }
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
