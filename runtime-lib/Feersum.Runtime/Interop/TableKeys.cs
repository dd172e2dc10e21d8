using Feersum.CompilerServices;

namespace Feersum;

/// <summary>
/// Does for .NET code what <c>(feersum hash-tables)</c> does for Scheme, which is to call a table's own procedures
/// where the table can't compare its keys by itself.
/// </summary>
internal sealed class TableKeys(HashTable table)
{
    /// <summary>
    /// If the hash function is a standard one, the procedure that gives codes in its place. Each engine has its own.
    /// </summary>
    private readonly Procedure? strongHash = table.Keys != KeyKind.Custom ? null
        : (Procedure?)table.HashFunction.GetType().Assembly.GetType("Feersum.Libraries.(feersum hashing)")
            ?.GetMethod("get:strong-hash")!.Invoke(null, null);

    public bool AreCustom => table.Keys == KeyKind.Custom;

    public bool AreSame(object first, object second) =>
        Machine.CallFromHost((Procedure)table.Equality, [first, second]) != Box.False;

    public long CodeOf(object key)
    {
        object code = strongHash is null
            ? Machine.CallFromHost((Procedure)table.HashFunction, [key])
            : Machine.CallFromHost(strongHash, [Symbol.Intern("hash-table-ref"), table.HashFunction, key]);
        return code is long fixnum ? fixnum
            : Number.IsExactInteger(code) ? Hashing.NumberHash(code)
            : throw new ConversionFailure($"a table's hash function gave {Conversions.Describe(code)}");
    }

    /// <summary>Gives the key a value, or removes it if that is <see cref="HashTable.Absent"/>.</summary>
    public void Store(object key, object value)
    {
        if (!table.IsMutable)
        {
            throw new ConversionFailure("it changed its copy of an immutable hash table");
        }

        // A task may end on a thread that has never run Scheme.
        Runners.Note(Machine.CurrentRunner);
        if (AreCustom)
        {
            StoreByCalling(key, value);
        }
        else if (value == HashTable.Absent)
        {
            _ = HashTables.Delete(table, key);
        }
        else
        {
            HashTables.Set(table, key, value);
        }
    }

    private void StoreByCalling(object key, object value)
    {
        if (table.NeedsCodes)
        {
            object[] codes = new object[table.End];
            for (int index = 0; index < codes.Length; index++)
            {
                codes[index] = table.KeyAt(index) is { } stored ? CodeOf(stored) : 0L;
            }

            HashTables.Recode(table, codes);
        }

        long code = CodeOf(key);
        while (!TryStore(key, code, value))
        {
            Polling.Poll();
        }
    }

    /// <summary>False if another thread has changed the table meanwhile.</summary>
    private bool TryStore(object key, long code, object value)
    {
        long stamp = HashTables.Stamp(table);
        for (int index = HashTable.None; (index = table.NextWithCode(code, index)) != HashTable.None;)
        {
            if (table.KeyAt(index) is { } stored && AreSame(stored, key))
            {
                return HashTables.ExchangeAt(table, index, stored, HashTables.Value(table, index), value);
            }
        }

        return value == HashTable.Absent
            ? HashTables.IsUndisturbed(table, stamp)
            : HashTables.AddIfUndisturbed(table, stamp, key, code, value);
    }
}
