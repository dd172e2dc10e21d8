using System;
using System.Runtime.CompilerServices;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>
/// What a backtrace needs of the frames that were freed to make room for a handler. It is never resumed.
/// </summary>
internal sealed class DroppedFrames(DroppedFrames.Run[] runs, long others) : Frame
{
    private const int MostRuns = 200;

    /// <summary>The innermost frames.</summary>
    public Run[] Runs => runs;

    /// <summary>How many frames were beneath those.</summary>
    public long Others => others;

    /// <summary>Allocates nothing until the frames are free.</summary>
    public static void Replace(ref HeapStack stack)
    {
        Span<Run> runs = stackalloc Run[MostRuns];
        int count = Drain(ref stack, runs, out long others);
        stack.Bytes = 0;
        stack.Push(new DroppedFrames(runs[..count].ToArray(), others));
    }

    // In a method of its own, so that no dead variable keeps the frames alive.
    [MethodImpl(MethodImplOptions.NoInlining)]
    private static int Drain(ref HeapStack stack, scoped Span<Run> runs, out long others)
    {
        int count = 0;
        others = 0;
        while (stack.Top is not null)
        {
            Site site = stack.Pop().Site;
            if (others == 0 && count > 0 && runs[count - 1].Site == site)
            {
                runs[count - 1].Length++;
            }
            else if (count < runs.Length)
            {
                runs[count++] = new Run(site, 1);
            }
            else
            {
                others++;
            }
        }

        return count;
    }

    /// <summary>Frames in a row that have one site.</summary>
    internal record struct Run(Site Site, long Length);
}
