using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;

namespace Feersum;

/// <summary>
/// An entry of a cache that outlives engines. It lasts only as long as the collectible types that it mentions, and so
/// keeps none of them loaded.
/// </summary>
internal readonly struct Cached<T>
    where T : class
{
    /// <summary>The value, or its <see cref="Tether"/>.</summary>
    private readonly object held;

    public Cached(T value, List<Type> mentioned) =>
        held = mentioned.FindAll(type => type.IsCollectible) is [_, ..] collectible
            ? new Tether(value, collectible)
            : value;

    /// <summary>Null once one of the types has gone.</summary>
    public T? Value
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        get => Unsafe.As<T?>(held is Tether tether ? tether.Value : held);
    }

    /// <summary>The entries that still have their values, up to a number.</summary>
    public static ReadOnlySpan<Cached<T>> Living(Cached<T>[] entries, int most)
    {
        Cached<T>[] living = Array.FindAll(entries, entry => entry.Value is not null);
        return living.AsSpan(0, Math.Min(living.Length, most));
    }
}

/// <summary>Keeps an object alive for as long as all of some types are, though it may refer to them.</summary>
internal sealed class Tether
{
    private readonly WeakReference<object> weak;

    /// <summary>A table for each type, in which it has the next table or the object.</summary>
    private readonly object chain;

    public Tether(object value, List<Type> types)
    {
        (weak, chain) = (new(value), value);
        foreach (Type type in types)
        {
            chain = new ConditionalWeakTable<Type, object> { { type, chain } };
        }
    }

    public object? Value => weak.TryGetTarget(out object? value) ? value : null;
}
