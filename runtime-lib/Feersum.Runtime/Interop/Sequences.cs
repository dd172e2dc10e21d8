using System;
using System.Collections;
using System.Collections.Generic;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>Lists and vectors as .NET arrays and collections.</summary>
internal static class Sequences
{
    /// <summary>The type of the items, if a list or a vector can be passed as <paramref name="type"/>.</summary>
    public static Type? ItemType(Type type)
    {
        if (type == typeof(Array)
            || type == typeof(IEnumerable)
            || type == typeof(ICollection)
            || type == typeof(IList))
        {
            return typeof(object);
        }

        return type.IsSZArray ? type.GetElementType()
            : type.IsGenericType && IsList(type.GetGenericTypeDefinition()) ? type.GenericTypeArguments[0]
            : null;
    }

    /// <summary>How many levels of a value decide whether it converts to <paramref name="type"/>.</summary>
    public static int Depth(Type type) =>
        ItemType(type) is { } item ? 1 + Depth(item)
        : Conversions.Plain(type).IsEnum || Dictionaries.Rank(type) is not null ? 1
        : 0;

    /// <summary>Null unless the value is a vector or a proper list.</summary>
    public static object[]? ItemsOf(object value) =>
        Is.AnyVector(value) ? Vectors.ItemsOf(value) : Lists.IsList(value) ? Lists.ToArray(value, Site.None) : null;

    /// <summary>A new array or collection of the converted items of a list or a vector.</summary>
    /// <param name="loans">Told of each copy that .NET could store in.</param>
    public static object Copy(object value, Type type, Loans? loans)
    {
        if (value != Box.Null && loans?.CopyOf(value, type) is { } lent)
        {
            return lent;
        }

        // The value was a sequence when its route was chosen, but another thread may have changed it since.
        object[] items = ItemsOf(value) ?? throw new ConversionFailure("a list changed while it was being passed");
        IList copy = Create(items, type, loans);
        if (!IsReadOnly(type))
        {
            loans?.Add(value, copy, ItemType(type)!);
        }

        return copy;
    }

    public static IList Create(ReadOnlySpan<object> items, Type type, Loans? loans)
    {
        Type itemType = ItemType(type)!;
        var array = Array.CreateInstance(itemType, items.Length);
        for (int i = 0; i < items.Length; i++)
        {
            array.SetValue(Conversions.ToDotNet(items[i], itemType, loans), i);
        }

        return type.IsInstanceOfType(array) ? array : (IList)Activator.CreateInstance(type, [array])!;
    }

    /// <summary>
    /// As <see cref="Type.IsAssignableFrom"/>, except that the CLR would let an <c>int[]</c> pass for <c>uint</c>s.
    /// </summary>
    public static bool IsAssignable(Type type, Type from) =>
        type.IsAssignableFrom(from)
        && !(from.IsSZArray
            && ItemType(type) is { } item
            && from.GetElementType() is { } own
            && (item.IsValueType ? item != own : !IsAssignable(item, own)));

    private static bool IsReadOnly(Type type) =>
        (type.IsGenericType ? type.GetGenericTypeDefinition() : type) is var definition
        && (definition == typeof(IEnumerable)
            || definition == typeof(ICollection)
            || definition == typeof(IEnumerable<>)
            || definition == typeof(IReadOnlyCollection<>)
            || definition == typeof(IReadOnlyList<>));

    private static bool IsList(Type definition) =>
        definition == typeof(IEnumerable<>) || definition == typeof(List<>)
        || definition == typeof(ICollection<>) || definition == typeof(IReadOnlyCollection<>)
        || definition == typeof(IList<>) || definition == typeof(IReadOnlyList<>);
}
