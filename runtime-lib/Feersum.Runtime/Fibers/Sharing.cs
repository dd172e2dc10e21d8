using System.Runtime.CompilerServices;
using System.Threading;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>Spares a process most of the cost of sharing, for as long as only one thread of it runs Scheme.</summary>
internal static class Sharing
{
    /// <summary>No runner has either of these numbers.</summary>
    private const long NoneYet = 0, Several = long.MaxValue;

    private static bool mayHaveSecondRunner;
    private static long onlyRunner;

    /// <summary>Whether Scheme code may be running in another thread or fiber, now or at any moment.</summary>
    public static bool IsPossible
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        get => !Reach.IsOnlyScheme && (mayHaveSecondRunner || !Process.IsProgram);
    }

    /// <summary>
    /// The <see cref="Machine.CurrentRunner"/>, for code that has passed <see cref="NoteRunning"/>. A thread's own
    /// variable costs several times as much as this one, and whoever still finds a runner here is that runner.
    /// </summary>
    public static long Runner
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        get => onlyRunner is var only and not Several ? only : Machine.CurrentRunner;
    }

    /// <summary>
    /// Precedes the start of a fiber or of a scope that a timer may cancel, and the gift to .NET of anything that it
    /// can call.
    /// </summary>
    public static void NoteSecondRunner()
    {
        if (!mayHaveSecondRunner)
        {
            mayHaveSecondRunner = true;
        }
    }

    /// <summary>Precedes all Scheme code, and any other that takes a table's or an input port's lock.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static void NoteRunning(long runner)
    {
        if (!Reach.IsOnlyScheme && onlyRunner is var only and not Several && only != runner)
        {
            NoteNewRunner(runner);
        }
    }

    private static void NoteNewRunner(long runner)
    {
        if (Interlocked.CompareExchange(ref onlyRunner, runner, NoneYet) != NoneYet)
        {
            (onlyRunner, mayHaveSecondRunner) = (Several, true);
        }
    }
}
