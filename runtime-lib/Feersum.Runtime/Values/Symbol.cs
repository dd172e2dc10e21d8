using System;
using System.Collections.Generic;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>A Scheme symbol. There is one object for each name.</summary>
[SchemeData]
public sealed class Symbol
{
    private static readonly Dictionary<string, Symbol> Table = [];

    private uint hash;

    private Symbol(string name) => Name = name;

    public string Name { get; }

    /// <summary>Of the name, so it is the same in every run.</summary>
    internal uint Hash => hash != 0 ? hash : hash = CompilerServices.Hashing.OfElements<char>(Name);

    public static Symbol Intern(string name)
    {
        lock (Table)
        {
            if (!Table.TryGetValue(name, out Symbol? symbol))
            {
                Table[name] = symbol = new Symbol(name);
            }

            return symbol;
        }
    }

    public override string ToString() => Name;

    /// <summary>Allocates only if the name is new.</summary>
    internal static Symbol InternCharacters(ReadOnlySpan<char> name)
    {
        lock (Table)
        {
            return Table.GetAlternateLookup<ReadOnlySpan<char>>().TryGetValue(name, out Symbol? symbol)
                ? symbol
                : Intern(name.ToString());
        }
    }
}
