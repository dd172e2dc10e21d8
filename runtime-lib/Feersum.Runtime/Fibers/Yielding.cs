using System.Threading;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>A wait for the work that is ahead in the thread pool's queue.</summary>
internal sealed class Yielding : Wait
{
    protected override void Begin(Suspendable? suspended)
    {
        if (suspended is null)
        {
            Thread.Yield();
        }

        TryEnd(Box.Unspecified);
    }
}
