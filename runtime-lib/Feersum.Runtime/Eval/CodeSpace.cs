using System;
using System.Reflection;

namespace Feersum;

/// <summary>How long an assembly of evaluated code is likely to be needed.</summary>
internal enum Lifetime
{
    /// <summary>It makes no procedures.</summary>
    Momentary,
    Unknown,

    /// <summary>It defines a new name.</summary>
    Long,
}

/// <summary>
/// Loads an evaluator's code, in groups that are likely to be needed for as long. The CLR takes memory for each load
/// context that there is, and does all its work more slowly.
/// </summary>
internal sealed class CodeSpace(LibraryContext libraries)
{
    /// <summary>How much of its code a program keeps for good, and twice that for definitions.</summary>
    private const long PermanentBytes = 32 << 20;

    /// <summary>Many engines evaluate only a few forms, which then take one context whatever their lifetimes.</summary>
    private const long FirstGroupBytes = 1 << 20;

    private const int AssembliesInGroup = 32;

    /// <summary>There are only so many new names, so little is lost if many such assemblies share a fate.</summary>
    private const int DefinitionsInGroup = 512;

    /// <summary>The group that is being filled, for each lifetime.</summary>
    private readonly CodeGroup?[] filling = new CodeGroup?[(int)Lifetime.Long + 1];

    private CodeGroup? first;

    /// <summary>For an engine's, whether it has outgrown its first group.</summary>
    public bool IsLarge => Array.Exists(filling, group => group is not null);

    public Assembly Load(byte[] image, Lifetime lifetime)
    {
        if (FirstGroupFor(lifetime)?.TryLoad(image) is { } early)
        {
            return early;
        }

        ref CodeGroup? group = ref filling[(int)lifetime];
        if (group?.Count >= (lifetime == Lifetime.Long ? DefinitionsInGroup : AssembliesInGroup))
        {
            group.Close();
        }

        Assembly? loaded;
        while ((loaded = group?.TryLoad(image)) is null)
        {
            group = NewGroup();
        }

        return loaded;
    }

    /// <summary>Lets what has been loaded go when it can.</summary>
    public void Clear()
    {
        foreach (CodeGroup? group in (CodeGroup?[])[first, .. filling])
        {
            group?.Close();
        }

        first = null;
        Array.Clear(filling);
    }

    /// <summary>
    /// Only code that can't be unloaded is first compiled quickly, and then again by a profile if it is hot. That
    /// inlines calls through variables. Such code may not refer to any that can be unloaded.
    /// </summary>
    private CodeGroup? FirstGroupFor(Lifetime lifetime)
    {
        if (libraries.Owner is not null)
        {
            return (first ??= NewGroup()) is { Bytes: < FirstGroupBytes } young ? young : null;
        }

        return lifetime != Lifetime.Momentary
            && !libraries.HasCollectibleAssembly
            && (first ??= new(libraries, isCollectible: false)).Bytes
                < PermanentBytes * (lifetime == Lifetime.Long ? 2 : 1)
                ? first
                : null;
    }

    private CodeGroup NewGroup()
    {
        CodeGroup group = new(libraries);
        if (libraries.Owner is not null)
        {
            group.CloseWhenCollecting();
        }

        return group;
    }
}
