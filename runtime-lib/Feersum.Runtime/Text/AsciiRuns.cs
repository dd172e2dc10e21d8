using System;
using System.Runtime.CompilerServices;
using System.Runtime.Intrinsics;

namespace Feersum;

/// <summary>
/// Goes through the ASCII at the start of a text, a block at a time. Each method returns how far it got, which may be
/// short of the end of the ASCII by less than a block. A target has room for all of the ASCII.
/// </summary>
internal static unsafe class AsciiRuns
{
    private const int Block = 16;

    /// <summary>Vector code is very slow until it is optimized.</summary>
    private const MethodImplOptions Optimized = MethodImplOptions.AggressiveOptimization;

    [MethodImpl(Optimized)]
    public static int Measure(ReadOnlySpan<int> scalars)
    {
        int done = 0;
        fixed (int* source = scalars)
        {
            var block = (Vector128<uint>*)source;
            for (; done <= scalars.Length - Block && IsAscii(block[0] | block[1] | block[2] | block[3]); block += 4)
            {
                done += Block;
            }
        }

        return done;
    }

    [MethodImpl(Optimized)]
    public static int Narrow(ReadOnlySpan<int> scalars, Span<byte> bytes)
    {
        int done = 0;
        int last = Math.Min(scalars.Length, bytes.Length) - Block;
        fixed (int* source = scalars)
        fixed (byte* target = bytes)
        {
            for (var block = (Vector128<uint>*)source; done <= last; block += 4, done += Block)
            {
                // Each is loaded once, since another thread may store what isn't ASCII after the test.
                Vector128<uint> a = block[0], b = block[1], c = block[2], d = block[3];
                if (!IsAscii(a | b | c | d))
                {
                    break;
                }

                Vector128.Narrow(Vector128.Narrow(a, b), Vector128.Narrow(c, d)).Store(target + done);
            }
        }

        return done;
    }

    [MethodImpl(Optimized)]
    public static int Widen(ReadOnlySpan<byte> bytes, Span<int> scalars)
    {
        int done = 0;
        int last = Math.Min(scalars.Length, bytes.Length) - Block;
        fixed (byte* source = bytes)
        fixed (int* target = scalars)
        {
            for (var block = (Vector128<uint>*)target; done <= last; block += 4, done += Block)
            {
                Vector128<byte> narrow = Vector128.Load(source + done);
                if (narrow.ExtractMostSignificantBits() != 0)
                {
                    break;
                }

                block[0] = Vector128.WidenLower(Vector128.WidenLower(narrow));
                block[1] = Vector128.WidenUpper(Vector128.WidenLower(narrow));
                block[2] = Vector128.WidenLower(Vector128.WidenUpper(narrow));
                block[3] = Vector128.WidenUpper(Vector128.WidenUpper(narrow));
            }
        }

        return done;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static bool IsAscii(Vector128<uint> scalars) =>
        (scalars & Vector128.Create(~0x7FU)) == Vector128<uint>.Zero;
}
