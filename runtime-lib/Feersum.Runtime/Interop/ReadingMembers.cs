using System;
using System.Collections;
using System.Collections.Generic;
using System.Reflection;

namespace Feersum;

/// <summary>The members that read a collection, which need no grant.</summary>
internal static class ReadingMembers
{
    private static readonly string[] OfDictionary = ["Count", "Item", "ContainsKey", "TryGetValue", "Keys", "Values"];

    private static readonly string[] OfSet =
    [
        "Contains", "IsSubsetOf", "IsSupersetOf", "IsProperSubsetOf", "IsProperSupersetOf", "Overlaps", "SetEquals",
    ];

    /// <summary>An object's member is that of the first of these that it is, and that has the name.</summary>
    private static readonly (Type Definition, string[] Names)[] Owners =
    [
        (typeof(IReadOnlyDictionary<,>), OfDictionary),
        (typeof(IDictionary<,>), OfDictionary),
        (typeof(IReadOnlySet<>), OfSet),
        (typeof(ISet<>), OfSet),
        (typeof(IList<>), ["Item", "IndexOf"]),
        (typeof(IReadOnlyList<>), ["Item"]),
        (typeof(ICollection<>), ["Count", "Contains"]),
        (typeof(IReadOnlyCollection<>), ["Count"]),
        (typeof(IDictionary), ["Item", "Contains", "Keys", "Values"]),
        (typeof(IList), ["Item", "Contains", "IndexOf"]),
        (typeof(ICollection), ["Count"]),
        (typeof(KeyValuePair<,>), ["Key", "Value"]),
        (typeof(DictionaryEntry), ["Key", "Value"]),
    ];

    public static bool Include(Overload overload) =>
        overload is { Owner: { } owner, Method: MethodInfo method, HasReceiver: true }
        && Array.Exists(Owners, each => Is(owner, each.Definition) && each.Names.Contains(Members.NameOf(method)));

    /// <summary>The type through which objects of <paramref name="type"/> have such a member, if they have.</summary>
    public static Type? OwnerFor(Type type, string name)
    {
        foreach ((Type definition, string[] names) in Owners)
        {
            if (names.Contains(name)
                && Array.Find([type, .. type.GetInterfaces()], each => Is(each, definition)) is { } own)
            {
                return own;
            }
        }

        return null;
    }

    private static bool Is(Type type, Type definition) =>
        (type.IsGenericType ? type.GetGenericTypeDefinition() : type) == definition;
}
