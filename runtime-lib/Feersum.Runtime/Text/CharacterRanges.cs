using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace Feersum.CompilerServices;

/// <summary>
/// The members of SRFI 14's sets, as a bytevector of boundaries: the first scalar of each range and the
/// first after it, in order. No two are equal, so equal sets have equal bytes, and no range has a surrogate.
/// </summary>
public static class CharacterRanges
{
    internal const int ScalarLimit = 0x110000;
    private const int FirstSurrogate = 0xD800;
    private const int SurrogateLimit = 0xE000;

    [Primitive("%interval->ranges", Effect.Allocates, BuildTime.Runs)]
    public static byte[] FromInterval(long start, long end)
    {
        ReadOnlySpan<int> interval = [(int)Math.Min(start, ScalarLimit), (int)Math.Min(end, ScalarLimit)];
        return interval[0] == interval[1] ? [] : Difference(Pack(interval), Pack([FirstSurrogate, SurrogateLimit]));
    }

    [Primitive("%string->ranges", Effect.Allocates, BuildTime.Runs)]
    public static byte[] FromString(SchemeString text)
    {
        int[] scalars = [.. text.Scalars];
        Array.Sort(scalars);
        var boundaries = new List<int>();
        foreach (int scalar in scalars)
        {
            if (boundaries.Count > 0 && scalar <= boundaries[^1])
            {
                boundaries[^1] = scalar + 1;
            }
            else
            {
                boundaries.AddRange(scalar, scalar + 1);
            }
        }

        return Pack(CollectionsMarshal.AsSpan(boundaries));
    }

    [Primitive("%ranges-contain?", Effect.Reads, BuildTime.Runs)]
    public static bool Contain(byte[] ranges, Rune character) => UnicodeProperties.Contains(Unpack(ranges), character);

    /// <summary>The first member whose scalar is at least <paramref name="least"/>, or false.</summary>
    [Primitive("%ranges-next", Effect.Reads, BuildTime.Runs)]
    public static object Next(byte[] ranges, long least)
    {
        ReadOnlySpan<int> boundaries = Unpack(ranges);
        int passed = UnicodeProperties.CountUpTo(boundaries, (int)least);
        return passed == boundaries.Length
            ? Box.False
            : Box.Character(new Rune(int.IsOddInteger(passed) ? (int)least : boundaries[passed]));
    }

    [Primitive("%ranges-size", Effect.Reads, BuildTime.Runs)]
    public static long Size(byte[] ranges)
    {
        ReadOnlySpan<int> boundaries = Unpack(ranges);
        long size = 0;
        for (int i = 0; i < boundaries.Length; i += 2)
        {
            size += boundaries[i + 1] - boundaries[i];
        }

        return size;
    }

    [Primitive("%ranges-union", Effect.Allocates, BuildTime.Runs)]
    public static byte[] Union(byte[] left, byte[] right) =>
        Merge(left, right, static (inLeft, inRight) => inLeft || inRight);

    [Primitive("%ranges-intersection", Effect.Allocates, BuildTime.Runs)]
    public static byte[] Intersection(byte[] left, byte[] right) =>
        Merge(left, right, static (inLeft, inRight) => inLeft && inRight);

    [Primitive("%ranges-difference", Effect.Allocates, BuildTime.Runs)]
    public static byte[] Difference(byte[] left, byte[] right) =>
        Merge(left, right, static (inLeft, inRight) => inLeft && !inRight);

    [Primitive("%ranges-xor", Effect.Allocates, BuildTime.Runs)]
    public static byte[] Xor(byte[] left, byte[] right) =>
        Merge(left, right, static (inLeft, inRight) => inLeft != inRight);

    internal static byte[] Pack(ReadOnlySpan<int> boundaries) => MemoryMarshal.AsBytes(boundaries).ToArray();

    private static ReadOnlySpan<int> Unpack(ReadOnlySpan<byte> ranges) => MemoryMarshal.Cast<byte, int>(ranges);

    private static byte[] Merge(byte[] leftRanges, byte[] rightRanges, Func<bool, bool, bool> isMember)
    {
        ReadOnlySpan<int> left = Unpack(leftRanges), right = Unpack(rightRanges);
        var merged = new List<int>();
        for (int i = 0, j = 0; i < left.Length || j < right.Length;)
        {
            (int nextLeft, int nextRight) =
                (i < left.Length ? left[i] : int.MaxValue, j < right.Length ? right[j] : int.MaxValue);
            i += nextLeft <= nextRight ? 1 : 0;
            j += nextRight <= nextLeft ? 1 : 0;
            if (isMember(int.IsOddInteger(i), int.IsOddInteger(j)) != int.IsOddInteger(merged.Count))
            {
                merged.Add(Math.Min(nextLeft, nextRight));
            }
        }

        return Pack(CollectionsMarshal.AsSpan(merged));
    }
}
