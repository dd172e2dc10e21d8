using System;
using System.Runtime.CompilerServices;

namespace Feersum.CompilerServices;

/// <summary>Making, measuring and copying lists.</summary>
public static class Lists
{
    private const int BytesPerPair = 32;

    [Primitive("null?", Effect.Pure, BuildTime.Runs, trueOf: Types.Null)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool IsNull(object value) => value == Box.Null;

    [Primitive("list?", Effect.Reads, BuildTime.Runs, trueOf: Types.Null, trueOfSome: Types.Pair)]
    public static bool IsList(object value) => ListCursor.AtEndOf(value).Rest == Box.Null;

    [Primitive("list", Effect.Pure, BuildTime.Runs)]
    [Primitive("append", Effect.Pure, BuildTime.Runs)]
    public static object Empty() => Box.Null;

    [Primitive("list", Effect.Allocates, BuildTime.Runs)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static Pair List(object first) => new(first, Box.Null);

    [Primitive("list", Effect.Allocates, BuildTime.Runs)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static Pair List(object first, object second) => new(first, List(second));

    [Primitive("list", Effect.Allocates, BuildTime.Runs)]
    public static Pair List(object first, object second, object third) => new(first, List(second, third));

    [Primitive("list", Effect.Allocates, BuildTime.Runs)]
    public static Pair List(object first, object second, object third, object fourth) =>
        new(first, List(second, third, fourth));

    [Primitive("list", Effect.Allocates, BuildTime.Runs, Arguments.Rest)]
    public static object ListOf(object[] items) => FromArray(items);

    [Primitive("make-list", Effect.Allocates, BuildTime.Runs)]
    public static object Make(long length, Site site) => Make(length, Box.Unspecified, site);

    [Primitive("make-list", Effect.Allocates, BuildTime.Runs)]
    public static object Make(long length, object fill, Site site)
    {
        object list = Box.Null;
        for (int count = Bounds.Size(length, BytesPerPair, site); count > 0; count--)
        {
            Polling.Poll();
            list = new Pair(fill, list);
        }

        return list;
    }

    [Primitive("length", Effect.Reads, BuildTime.Runs, traits: Trait.KeepsListPrivate)]
    public static long Length([List] object list, Site site)
    {
        ListCursor end = ListCursor.AtEndOf(list);
        end.ExpectEnd(list, site);
        return end.Count;
    }

    /// <summary>How many pairs there are, whatever follows them, or false if they are circular.</summary>
    [Primitive("%pair-count", Effect.Reads, BuildTime.Runs)]
    public static object PairCount(object value)
    {
        ListCursor end = ListCursor.AtEndOf(value);
        return Is.Pair(end.Rest) ? Box.False : Box.Fixnum(end.Count);
    }

    [Primitive("append", Effect.Pure, BuildTime.Runs)]
    public static object Append(object last) => last;

    [Primitive("append", Effect.Allocates, BuildTime.Runs)]
    public static object Append([List] object list, object tail, Site site)
    {
        var cursor = new ListCursor(list);
        object copy = CopyPairs(ref cursor, tail);
        cursor.ExpectEnd(list, site);
        return copy;
    }

    [Primitive("append", Effect.Allocates, BuildTime.Runs, Arguments.Rest)]
    public static object AppendAll(object[] lists, Site site)
    {
        object result = lists.Length == 0 ? Box.Null : lists[^1];
        for (int index = lists.Length - 2; index >= 0; index--)
        {
            Polling.Poll();
            result = Append(lists[index], result, site);
        }

        return result;
    }

    [Primitive("reverse", Effect.Allocates, BuildTime.Runs)]
    public static object Reverse([List] object list, Site site)
    {
        object reversed = Box.Null;
        var cursor = new ListCursor(list);
        while (cursor.Next(out Pair? pair))
        {
            reversed = new Pair(pair.Car, reversed);
        }

        cursor.ExpectEnd(list, site);
        return reversed;
    }

    [Primitive("list-copy", Effect.Allocates, BuildTime.Runs)]
    public static object Copy(object value, Site site)
    {
        var cursor = new ListCursor(value);
        object copy = CopyPairs(ref cursor, tail: null);
        return Is.Pair(cursor.Rest) ? throw site.WrongType("a list that is not circular", value) : copy;
    }

    [Primitive("list-tail", Effect.Reads, BuildTime.Runs)]
    public static object Tail(object list, long index, Site site) =>
        Skip(list, index) ?? throw OutOfRange(list, index, site);

    [Primitive("list-ref", Effect.Reads, BuildTime.Runs)]
    public static object Ref([List] object list, long index, Site site) => PairAt(list, index, site).Car;

    [Primitive("list-set!", Effect.Writes, BuildTime.ChangesPair)]
    public static void Set([List] object list, long index, object value, Site site) =>
        PairAt(list, index, site).Car = value;

    /// <param name="tail">What follows the last item, if not the empty list.</param>
    internal static object FromArray(ReadOnlySpan<object> items, object? tail = null)
    {
        object list = tail ?? Box.Null;
        for (int index = items.Length - 1; index >= 0; index--)
        {
            list = new Pair(items[index], list);
        }

        return list;
    }

    /// <summary>If another thread changes the length once it is measured, this starts again on a copy.</summary>
    internal static object[] ToArray(object list, Site site)
    {
        object[] items = new object[Length(list, site)];
        object rest = list;
        foreach (ref object item in items.AsSpan())
        {
            if (!Is.Pair(rest))
            {
                return ToArray(Copy(list, site), site);
            }

            (item, rest) = (Unsafe.As<Pair>(rest).Car, Unsafe.As<Pair>(rest).Cdr);
        }

        return rest == Box.Null ? items : ToArray(Copy(list, site), site);
    }

    /// <summary>
    /// Copies the pairs ahead of the cursor. With no <paramref name="tail"/>, the copy ends as they do.
    /// </summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static object CopyPairs(ref ListCursor cursor, object? tail)
    {
        if (!cursor.Next(out Pair? pair))
        {
            return tail ?? cursor.Rest;
        }

        // Each cdr is written once, by the next step, which saves a write barrier for every pair.
        var first = new Pair(pair.Car, null!);
        Pair last = first;
        while (cursor.Next(out pair))
        {
            var next = new Pair(pair.Car, null!);
            last.Cdr = next;
            last = next;
        }

        last.Cdr = tail ?? cursor.Rest;
        return first;
    }

    private static object? Skip(object list, long count) =>
        count > Polling.Stretch ? SkipFar(list, count) : SkipNear(list, count);

    /// <summary>A circular list has as many pairs as are asked for.</summary>
    private static object? SkipFar(object? list, long count)
    {
        for (; count > 0 && list is not null; count -= Polling.Stretch)
        {
            Polling.Poll();
            list = SkipNear(list, Math.Min(count, Polling.Stretch));
        }

        return list;
    }

    private static object? SkipNear(object list, long count)
    {
        for (; count > 0 && Is.Pair(list); count--)
        {
            list = Unsafe.As<Pair>(list).Cdr;
        }

        return count == 0 ? list : null;
    }

    private static Pair PairAt(object list, long index, Site site) =>
        Skip(list, index) as Pair ?? throw OutOfRange(list, index, site);

    private static PrimitiveFailure OutOfRange(object list, long index, Site site) =>
        site.Error(FormattableString.Invariant($"index {index} is out of range for"), list);
}
