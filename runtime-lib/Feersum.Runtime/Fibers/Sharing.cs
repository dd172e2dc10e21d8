using System.Runtime.CompilerServices;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>
/// Spares a program the locks on its promises and streams, until it does something that calls for them.
/// </summary>
internal static class Sharing
{
    private static bool mayHaveSecondRunner;

    /// <summary>Whether Scheme code may be running in another thread or fiber, now or at any moment.</summary>
    public static bool IsPossible
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        get => !Reach.IsOnlyScheme && (mayHaveSecondRunner || !Process.IsProgram);
    }

    /// <summary>Precedes the start of a fiber, and the gift to .NET of anything that it can call.</summary>
    public static void NoteSecondRunner()
    {
        if (!mayHaveSecondRunner)
        {
            mayHaveSecondRunner = true;
        }
    }
}
