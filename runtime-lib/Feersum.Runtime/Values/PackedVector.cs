using System;
using System.Runtime.CompilerServices;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>
/// A vector that is expected to hold numbers, which it keeps as <see cref="Words"/>. It can still hold any value,
/// and no program can tell it from a plain vector. Its callers check the indexes.
/// </summary>
internal sealed class PackedVector(long[] words)
{
    public readonly long[] Items = words;

    /// <summary>
    /// The items that no word can hold, and boxes that have been made for the others. An item that has neither
    /// a word nor a box has never been set.
    /// </summary>
    private object?[]? boxes;

    private int boxesMade;

    /// <summary>
    /// Once it has made a box for each item it keeps those that it makes, so code that wants boxes allocates
    /// little more than it would for a plain vector.
    /// </summary>
    public object Get(int index)
    {
        if (boxes?[index] is { } kept)
        {
            return kept;
        }

        long word = Items[index];
        if (word == Words.Boxed)
        {
            return Box.Unspecified;
        }

        object box = Words.ToObject(word);
        if (boxes is not null || (!Box.IsShared(box) && ++boxesMade > Items.Length))
        {
            Keep(index, box);
        }

        return box;
    }

    public void Set(int index, object value)
    {
        Items[index] = Words.OfAny(value);
        if (boxes is not null || Items[index] == Words.Boxed)
        {
            Keep(index, value);
        }
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public void SetWord(int index, long word)
    {
        Items[index] = word;
        boxes?[index] = null;
    }

    public void Fill(int start, int count, object value)
    {
        long word = Words.OfAny(value);
        Polling.Fill(Items.AsSpan(start, count), word);
        if (boxes is not null || word == Words.Boxed)
        {
            Polling.Fill((boxes ??= new object[Items.Length]).AsSpan(start, count), value);
        }
    }

    /// <summary>Copies correctly even if the two ranges overlap.</summary>
    public void CopyFrom(PackedVector source, int start, int count, int at)
    {
        Array.Copy(source.Items, start, Items, at, count);
        if (source.boxes is not null)
        {
            Array.Copy(source.boxes, start, boxes ??= new object[Items.Length], at, count);
        }
        else if (boxes is not null)
        {
            Array.Clear(boxes, at, count);
        }
    }

    private void Keep(int index, object box) => (boxes ??= new object[Items.Length])[index] = box;
}
