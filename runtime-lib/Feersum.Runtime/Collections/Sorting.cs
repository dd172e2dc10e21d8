using System;

namespace Feersum.CompilerServices;

/// <summary>The one sort of SRFI 132 that needs no Scheme procedure.</summary>
public static class Sorting
{
    /// <summary>Nothing can interrupt the sort, so the library merges runs of at most this length.</summary>
    private const int LongestRun = 1 << 20;

    /// <summary>
    /// A sorted vector of a range, or false if that is too long or holds anything but fixnums. Equal
    /// fixnums can't be told apart, so the result is that of a stable sort.
    /// </summary>
    [Primitive("%sorted-fixnums", Effect.Allocates, BuildTime.Runs)]
    public static object SortedFixnums(object[] items, long start, long count, object isDescending)
    {
        if (count > LongestRun)
        {
            return Box.False;
        }

        Polling.Poll();
        long[] numbers = new long[count];
        for (int i = 0; i < numbers.Length; i++)
        {
            object item = Vectors.Item(items, start + i);
            if (!Is.PlainFixnum(item))
            {
                return Box.False;
            }

            numbers[i] = Unbox.Fixnum(item);
        }

        Array.Sort(numbers);
        if (isDescending != Box.False)
        {
            Array.Reverse(numbers);
        }

        return Array.ConvertAll<long, object>(numbers, static number => Box.Fixnum(number));
    }
}
