using Feersum.CompilerServices;

namespace Feersum;

/// <summary>
/// An after thunk that gives back something of the runtime's or the host's. It needs no Scheme code, and so it runs
/// even when a limit stops a machine and no other after thunk does.
/// </summary>
internal abstract class Cleanup : Procedure
{
    public override object? Call0(int budget)
    {
        Run();
        return Box.Unspecified;
    }

    /// <summary>Runs those among the winds that a stopped machine has entered.</summary>
    public static void RunAll(Wind? winds, Wind? outside)
    {
        for (; winds?.Depth > (outside?.Depth ?? 0); winds = winds.Outside.Winds)
        {
            (winds.After as Cleanup)?.Run();
        }
    }

    protected abstract void Run();
}
