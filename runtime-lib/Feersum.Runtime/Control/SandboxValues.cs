using System.Runtime.CompilerServices;
using System.Threading;

namespace Feersum;

/// <summary>What the runtime and the standard libraries keep for one sandbox. There are few keys.</summary>
internal sealed class SandboxValues
{
    /// <summary>Reading takes no lock, so a new entry goes in front.</summary>
    private volatile Entry? first;

    /// <summary>Null outside any sandbox.</summary>
    public static SandboxValues? Current
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        get => Sandbox.Current?.Values;
    }

    /// <summary>
    /// The running sandbox's own object in place of the process's, which is its key. It starts empty.
    /// </summary>
    public static T Own<T>(T ofProcess)
        where T : class, new() => Current?.InPlaceOf(ofProcess) ?? ofProcess;

    /// <summary>The same, for this sandbox.</summary>
    public T InPlaceOf<T>(T ofProcess)
        where T : class, new() => (T)(Find(ofProcess) ?? Intern(ofProcess, new T()));

    public object? Find(object key) => EntryAmong(first, key)?.Value;

    /// <summary>The value of the key, which is the given one unless it already has another.</summary>
    public object Intern(object key, object value) => EntryFor(key, value).Value;

    public void Set(object key, object value) => EntryFor(key, value).Value = value;

    public void Clear() => first = null;

    private static Entry? EntryAmong(Entry? entry, object key)
    {
        while (entry is not null && entry.Key != key)
        {
            entry = entry.Next;
        }

        return entry;
    }

    private Entry EntryFor(object key, object value)
    {
        while (true)
        {
            Entry? seen = first;
            if (EntryAmong(seen, key) is { } known)
            {
                return known;
            }

            Interlocked.CompareExchange(ref first, new Entry(key, value, seen), seen);
        }
    }

    private sealed class Entry(object key, object value, Entry? next)
    {
        public readonly object Key = key;
        public readonly Entry? Next = next;
        public volatile object Value = value;
    }
}
