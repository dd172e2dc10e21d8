using System;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>A Scheme symbol. There is one object for each name, for as long as anything refers to it.</summary>
[SchemeData]
public sealed class Symbol
{
    private const int RecentBits = 12;

    /// <summary><see cref="Recent"/> keeps its symbols alive, so it takes none with a longer name.</summary>
    private const int LongestRecent = 64;

    /// <summary>The last symbol that was found for each short hash. Finding one here takes no lock.</summary>
    private static readonly Symbol?[] Recent = new Symbol?[1 << RecentBits];

    private uint hash;
    private SchemeString? sharedName;

    internal Symbol(string name) => Name = name;

    public string Name { get; }

    /// <summary>The identifier that it stands for, if it is an alias of a <see cref="Renaming"/>.</summary>
    internal Syntax? Alias { get; private init; }

    /// <summary>Of the name, so it is the same in every run.</summary>
    internal uint Hash => hash != 0 ? hash : hash = CompilerServices.Hashing.OfElements<char>(Name);

    /// <summary>No program may get hold of it, since it could then change it.</summary>
    internal SchemeString SharedName => sharedName ??= new SchemeString(Name);

    public static Symbol Intern(string name) => SymbolTable.Intern(name, name);

    public override string ToString() => Name;

    /// <summary>A symbol of the same name, which isn't interned.</summary>
    internal Symbol AliasOf(Syntax identifier) => new(Name) { Alias = identifier };

    /// <summary>Allocates only if the name is new.</summary>
    internal static Symbol InternCharacters(ReadOnlySpan<char> name)
    {
        if (name.Length > LongestRecent)
        {
            return SymbolTable.Intern(name, null);
        }

        uint mixed = 0;
        foreach (char unit in name)
        {
            mixed = (mixed * 31) + unit;
        }

        ref Symbol? recent = ref Recent[(mixed * 0x9E3779B9) >> (32 - RecentBits)];
        return recent is Symbol known && known.IsNamed(name) ? known : recent = SymbolTable.Intern(name, null);
    }

    /// <summary>A vector comparison would stall, because the caller has just written the name unit by unit.</summary>
    private bool IsNamed(ReadOnlySpan<char> name)
    {
        if (name.Length != Name.Length)
        {
            return false;
        }

        int index = 0;
        while (index < name.Length && name[index] == Name[index])
        {
            index++;
        }

        return index == name.Length;
    }
}
