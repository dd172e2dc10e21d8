using System;
using System.Runtime.CompilerServices;

namespace Feersum;

/// <summary>Finds a stack budget for a thread that .NET made, and whose size .NET doesn't tell.</summary>
/// <remarks>
/// Measuring touches each page, so a fiber starts with <see cref="Limits.HostBudget"/> and asks only once that is
/// spent.
/// </remarks>
internal static unsafe class ThreadStack
{
    private const int StepBytes = 32 << 10;
    private const int MostSteps = 128;

    /// <summary>Twice the most that a unit takes, which leaves half of the stack to .NET code.</summary>
    private const int BytesPerUnit = 400;

    /// <summary>The lowest address that is known to be in the stack.</summary>
    [ThreadStatic]
    private static byte* floor;

    public static int Budget()
    {
        byte here = 0;
        if (floor is null && Limits.ProgramBudget > Limits.HostBudget)
        {
            floor = RuntimeHelpers.TryEnsureSufficientExecutionStack() ? Descend(MostSteps) : null;
        }

        long room = floor is null ? 0 : &here - floor;
        return (int)Math.Max(Math.Min(room / BytesPerUnit, Limits.ProgramBudget), Limits.HostBudget);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static byte* Descend(int steps)
    {
        byte* step = stackalloc byte[StepBytes];
        return steps > 1 && RuntimeHelpers.TryEnsureSufficientExecutionStack() ? Descend(steps - 1) : step;
    }
}
