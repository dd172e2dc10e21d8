using System;
using System.Runtime.CompilerServices;

namespace Feersum.CompilerServices;

/// <summary>
/// A draft is a vector that the standard libraries fill from left to right while they call
/// procedures. Its empty slots are null, so it must be full before anything else sees it.
/// The draft of a list is just its items so far, in reverse.
/// </summary>
/// <remarks>
/// No slot is written twice. Finding one taken means that a continuation was re-entered, and the
/// filling goes on in a copy. Each method therefore gives the draft to use from then on.
/// </remarks>
public static class Drafts
{
    [Primitive("%make-draft", Effect.Allocates, BuildTime.Runs)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static object[] Make(long length, Site site) => new object[Bounds.Size(length, IntPtr.Size, site)];

    [Primitive("%draft-with", Effect.Writes, BuildTime.Runs)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static object[] With(object[] draft, long index, object value)
    {
        draft = FreeFrom(draft, index);
        Vectors.SetItem(draft, index, value);
        return draft;
    }

    /// <summary>
    /// Fills the draft from <paramref name="index"/> on, with as many as that takes of the last elements of
    /// <paramref name="source"/>.
    /// </summary>
    [Primitive("%draft-ending-with", Effect.Writes, BuildTime.Runs)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static object[] EndingWith(object[] draft, long index, object[] source)
    {
        draft = FreeFrom(draft, index);
        for (; index < draft.Length; index++)
        {
            Vectors.SetItem(draft, index, Vectors.Item(source, Vectors.Length(source) - draft.Length + index));
        }

        return draft;
    }

    /// <summary>
    /// Taken before the filling starts. Only a continuation that is captured after that can come back to a draft.
    /// </summary>
    [Primitive("%draft-mark", Effect.Reads, BuildTime.Runs)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static long Mark() => Machine.Current.Captures;

    /// <summary>The elements of a full draft, in a vector that the user may change.</summary>
    [Primitive("%draft->vector", Effect.Allocates, BuildTime.Runs)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static object[] ToVector(object[] draft, long mark) => mark == Mark() ? draft : (object[])draft.Clone();

    /// <summary>The items of a list's draft in order, followed by <paramref name="tail"/>.</summary>
    /// <remarks>
    /// It has no effect that can be seen, since it reuses the draft's pairs only if nothing will read them again.
    /// </remarks>
    [Primitive("%draft->list", Effect.Allocates, BuildTime.Runs)]
    public static object ToList(object draft, object tail, long mark)
    {
        bool isShared = mark != Mark();
        while (draft is Pair pair)
        {
            draft = pair.Cdr;
            if (isShared)
            {
                tail = new Pair(pair.Car, tail);
            }
            else
            {
                (pair.Cdr, tail) = (tail, pair);
            }
        }

        return tail;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static object[] FreeFrom(object[] draft, long index) => draft[index] is null ? draft : Fork(draft, index);

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static object[] Fork(object[] draft, long filled)
    {
        object[] copy = new object[draft.Length];
        Array.Copy(draft, copy, filled);
        return copy;
    }
}
