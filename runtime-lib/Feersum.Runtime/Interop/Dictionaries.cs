using System;
using System.Collections;
using System.Collections.Generic;

namespace Feersum;

/// <summary>Hash tables and association lists as .NET dictionaries.</summary>
internal static class Dictionaries
{
    /// <summary>Null unless one can be passed as <paramref name="type"/>. Of two such types, the lower wins.</summary>
    public static int? Rank(Type type) =>
        (type.IsGenericType ? type.GetGenericTypeDefinition() : type) is var definition
        && (definition == typeof(Dictionary<,>) || definition == typeof(IDictionary<,>)) ? 0
        : definition == typeof(IReadOnlyDictionary<,>) ? 1
        : definition == typeof(IDictionary) ? 2
        : null;

    /// <summary>Whether values of the shape are tables or lists of pairs. Their keys and values have no say.</summary>
    public static bool CanStandFor(ArgumentShape shape) =>
        shape.Type == typeof(HashTable)
        || shape.Type == typeof(EmptyList)
        || (shape.Type == typeof(Pair)
            && shape.Items is { } items
            && Array.TrueForAll(items, item => item.Type == typeof(Pair)));

    /// <summary>A new dictionary of the converted keys and values.</summary>
    /// <param name="loans">Told of each copy that .NET could store in.</param>
    public static object Copy(object value, Type type, Loans? loans)
    {
        Type[] arguments = type.IsGenericType ? type.GenericTypeArguments : [typeof(object), typeof(object)];
        if (value is not EmptyList
            && loans?.CopyOf(value, typeof(Dictionary<,>).MakeGenericType(arguments)) is { } lent)
        {
            return lent;
        }

        var copy = (DictionaryCopy)Activator.CreateInstance(typeof(DictionaryCopy<,>).MakeGenericType(arguments))!;
        object dictionary = copy.Fill(value, loans);
        if (!type.IsGenericType || type.GetGenericTypeDefinition() != typeof(IReadOnlyDictionary<,>))
        {
            loans?.Add(value, dictionary, () => copy.CopyBack(loans));
        }

        return dictionary;
    }
}
