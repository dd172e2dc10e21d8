using System;
using System.Buffers;
using System.Text;

namespace Feersum;

/// <summary>Converts between UTF-8 and scalar values. The class library's bulk conversions know only UTF-16.</summary>
/// <remarks>A conversion uses the very element that it tested, since another thread may store a new one.</remarks>
internal static class Utf8Codec
{
    public const int MostBytesPerScalar = 4;

    private const int AsciiCount = 0x80;

    /// <summary>
    /// How many characters go one at a time between tries of <see cref="AsciiRuns"/>. A shorter text makes no try, so
    /// a program that prints only a line never compiles them.
    /// </summary>
    private const int Stride = 48;

    public static long EncodedLength(ReadOnlySpan<int> scalars)
    {
        long length = scalars.Length;
        for (int index = 0; index < scalars.Length;)
        {
            index += scalars.Length - index < Stride ? 0 : AsciiRuns.Measure(scalars[index..]);
            for (int stop = StrideEnd(index, scalars.Length); index < stop; index++)
            {
                length += scalars[index] < AsciiCount ? 0 : new Rune(scalars[index]).Utf8SequenceLength - 1;
            }
        }

        return length;
    }

    /// <summary>Returns the number of bytes written, or -1 if there is too little room.</summary>
    public static int Encode(ReadOnlySpan<int> scalars, Span<byte> bytes)
    {
        int length = 0;
        for (int index = 0; index < scalars.Length;)
        {
            int run = scalars.Length - index < Stride ? 0 : AsciiRuns.Narrow(scalars[index..], bytes[length..]);
            index += run;
            length += run;
            for (int stop = StrideEnd(index, scalars.Length); index < stop; index++)
            {
                int scalar = scalars[index];
                if (scalar < AsciiCount && (uint)length < (uint)bytes.Length)
                {
                    bytes[length++] = (byte)scalar;
                }
                else if (new Rune(scalar).TryEncodeToUtf8(bytes[length..], out int written))
                {
                    length += written;
                }
                else
                {
                    return -1;
                }
            }
        }

        return length;
    }

    /// <summary>
    /// Decodes up to the first invalid or incomplete sequence, and returns the number of bytes used.
    /// There must be room for a scalar for each byte.
    /// </summary>
    public static int Decode(ReadOnlySpan<byte> bytes, Span<int> scalars, out int count)
    {
        int used = 0;
        int decoded = 0;
        while (used < bytes.Length)
        {
            int run = bytes.Length - used < Stride ? 0 : AsciiRuns.Widen(bytes[used..], scalars[decoded..]);
            used += run;
            decoded += run;
            for (int stop = StrideEnd(used, bytes.Length); used < stop;)
            {
                byte first = bytes[used];
                if (first < AsciiCount)
                {
                    scalars[decoded++] = first;
                    used++;
                }
                else if (Rune.DecodeFromUtf8(bytes[used..], out Rune rune, out int length) == OperationStatus.Done)
                {
                    scalars[decoded++] = rune.Value;
                    used += length;
                }
                else
                {
                    count = decoded;
                    return used;
                }
            }
        }

        count = decoded;
        return used;
    }

    private static int StrideEnd(int start, int length) => length - start < Stride ? length : start + Stride;
}
