using System;

namespace Feersum.CompilerServices;

/// <summary>
/// What SRFI 13 does to parts of strings, whose bounds it has checked. Unless <c>ignoreCase</c> is false,
/// characters are compared as <see cref="CaseMapping.Caseless"/> maps them.
/// </summary>
public static class Substrings
{
    /// <summary>
    /// The class library's search takes at worst the product of the lengths, so it is for patterns up to this long.
    /// </summary>
    private const int ShortPattern = 16;

    [Primitive("%common-prefix-length", Effect.Reads, BuildTime.Runs)]
    public static long PrefixLength(
        SchemeString left,
        long leftStart,
        SchemeString right,
        long rightStart,
        long most,
        object ignoreCase)
    {
        ReadOnlySpan<int> lefts = left.Scalars.AsSpan((int)leftStart, (int)most),
            rights = right.Scalars.AsSpan((int)rightStart, (int)most);
        int length = lefts.CommonPrefixLength(rights);
        while (length < most && Match(lefts[length], rights[length], ignoreCase))
        {
            length++;
        }

        return length;
    }

    [Primitive("%common-suffix-length", Effect.Reads, BuildTime.Runs)]
    public static long SuffixLength(
        SchemeString left,
        long leftEnd,
        SchemeString right,
        long rightEnd,
        long most,
        object ignoreCase)
    {
        long length = 0;
        while (length < most
            && Match(left.Scalars[leftEnd - length - 1], right.Scalars[rightEnd - length - 1], ignoreCase))
        {
            length++;
        }

        return length;
    }

    /// <summary>The index of the first occurrence of <paramref name="pattern"/>, or false.</summary>
    [Primitive("%string-search", Effect.Reads, BuildTime.Runs)]
    public static object Search(
        SchemeString text,
        long start,
        long end,
        SchemeString pattern,
        long patternStart,
        long patternEnd) =>
        Search(text, start, end, pattern, patternStart, patternEnd, Box.False);

    /// <inheritdoc cref="Search(SchemeString, long, long, SchemeString, long, long)"/>
    [Primitive("%string-search", Effect.Reads, BuildTime.Runs)]
    public static object Search(
        SchemeString text,
        long start,
        long end,
        SchemeString pattern,
        long patternStart,
        long patternEnd,
        object ignoreCase)
    {
        ReadOnlySpan<int> whole = Part(text, start, end), wanted = Part(pattern, patternStart, patternEnd);
        int offset = wanted.Length > whole.Length ? -1
            : wanted.IsEmpty || (wanted.Length <= ShortPattern && ignoreCase == Box.False) ? whole.IndexOf(wanted)
            : IndexOf(whole, wanted, ignoreCase);
        return offset < 0 ? Box.False : Box.Fixnum(start + offset);
    }

    [Primitive("%string-reverse!", Effect.Writes, BuildTime.ChangesString)]
    public static void Reverse(SchemeString text, long start, long end) => Part(text, start, end).Reverse();

    private static Span<int> Part(SchemeString text, long start, long end) => text.Scalars.AsSpan((int)start..(int)end);

    /// <summary>Knuth, Morris and Pratt's search.</summary>
    private static int IndexOf(ReadOnlySpan<int> text, ReadOnlySpan<int> pattern, object ignoreCase)
    {
        // For each start of the pattern, the length of the longest shorter one that it ends with.
        int[] borders = new int[pattern.Length + 1];
        for (int length = 2; length < pattern.Length; length++)
        {
            borders[length] = Advance(pattern, borders, borders[length - 1], pattern[length - 1], ignoreCase);
        }

        for (int index = 0, matched = 0; index < text.Length; index++)
        {
            matched = Advance(pattern, borders, matched, text[index], ignoreCase);
            if (matched == pattern.Length)
            {
                return index + 1 - matched;
            }

            Polling.Poll();
        }

        return -1;
    }

    /// <summary>
    /// How much of the pattern is matched once <paramref name="next"/> follows <paramref name="matched"/> of its
    /// characters.
    /// </summary>
    private static int Advance(ReadOnlySpan<int> pattern, int[] borders, int matched, int next, object ignoreCase)
    {
        for (; !Match(pattern[matched], next, ignoreCase); matched = borders[matched])
        {
            if (matched == 0)
            {
                return 0;
            }
        }

        return matched + 1;
    }

    private static bool Match(int left, int right, object ignoreCase) =>
        left == right || (ignoreCase != Box.False && CaseMapping.Caseless(left) == CaseMapping.Caseless(right));
}
