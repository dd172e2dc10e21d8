using System;
using System.Collections;
using System.Collections.Generic;

namespace Feersum;

/// <summary>A walk over a sequence, which gives its items as Scheme values.</summary>
internal sealed class Enumeration(IEnumerable sequence) : IDisposable
{
    private readonly IEnumerator items = sequence.GetEnumerator();

    /// <summary>Found only for a struct, whose box is shared if the sequence holds it as an interface.</summary>
    private Type? itemType;

    public object Current => items.Current is var item && item is ValueType and not (long or double or int)
        ? Conversions.ToScheme(item, itemType ??= ItemType())
        : Conversions.ToScheme(item);

    public bool MoveNext() => items.MoveNext();

    public void Dispose() => (items as IDisposable)?.Dispose();

    private Type ItemType() => sequence is IEnumerable<object>
        ? Array.Find(sequence.GetType().GetInterfaces(), type => type.Name == typeof(IEnumerable<>).Name)!
            .GenericTypeArguments[0]
        : typeof(object);
}
