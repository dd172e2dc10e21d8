using System.Runtime.CompilerServices;
using System.Threading;

namespace Feersum;

/// <summary>
/// Knows whether just one thread or fiber has ever run Scheme. While that holds, who is running can be read from a
/// static field, which is several times as quick as a thread's own.
/// </summary>
/// <remarks>
/// A second runner says so before it does anything else. So whoever still finds one runner here is that one.
/// </remarks>
internal static class Runners
{
    /// <summary>No runner has either of these numbers.</summary>
    private const long NoneYet = 0, Several = long.MaxValue;

    private static long only;

    /// <summary>For code that has passed <see cref="Note"/>.</summary>
    public static bool IsAlone
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        get => Reach.IsOnlyScheme || only != Several;
    }

    /// <summary>The <see cref="Machine.CurrentRunner"/>, for code that has passed <see cref="Note"/>.</summary>
    public static long Current
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        get => only is var runner and not Several ? runner : Machine.CurrentRunner;
    }

    /// <summary>Precedes code that runs with no machine, and mustn't find another thread's.</summary>
    public static void NoteSeveral() => only = Several;

    /// <summary>Precedes all Scheme code, and any other that takes a table's or an input port's lock.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static void Note(long runner)
    {
        if (!Reach.IsOnlyScheme && only is var known and not Several && known != runner
            && Interlocked.CompareExchange(ref only, runner, NoneYet) != NoneYet)
        {
            only = Several;
        }
    }
}
