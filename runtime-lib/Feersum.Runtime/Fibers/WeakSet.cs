using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Feersum;

/// <summary>Objects that matter only while something else keeps them. Any thread may use it.</summary>
/// <param name="isOver">Whether an object has stopped mattering, for good.</param>
internal sealed class WeakSet<T>(Predicate<T> isOver)
    where T : class
{
    private const int LeastSweep = 64;

    private readonly List<WeakGCHandle<T>> handles = [];
    private int sweepAt = LeastSweep;

    public bool IsEmpty => TrueForAll(static _ => false);

    public void Add(T item)
    {
        lock (handles)
        {
            if (handles.Count >= sweepAt)
            {
                Sweep();
            }

            // An object that is waiting for its finalizer is still here.
            handles.Add(new(item, trackResurrection: true));
        }
    }

    /// <summary>Tries the newest first, and stops at the first of which the test is false.</summary>
    public bool TrueForAll(Predicate<T> test)
    {
        lock (handles)
        {
            for (int index = handles.Count - 1; index >= 0; index--)
            {
                if (Find(handles[index]) is { } item && !test(item))
                {
                    return false;
                }
            }

            Sweep();
            return true;
        }
    }

    /// <summary>The oldest is first.</summary>
    public List<T> ToList()
    {
        List<T> items = [];
        _ = TrueForAll(item =>
        {
            items.Add(item);
            return true;
        });
        items.Reverse();
        return items;
    }

    private T? Find(WeakGCHandle<T> handle) => handle.TryGetTarget(out T? item) && !isOver(item) ? item : null;

    private void Sweep()
    {
        handles.RemoveAll(handle =>
        {
            bool isGone = Find(handle) is null;
            if (isGone)
            {
                handle.Dispose();
            }

            return isGone;
        });
        sweepAt = Math.Max(LeastSweep, 2 * handles.Count);
    }
}
