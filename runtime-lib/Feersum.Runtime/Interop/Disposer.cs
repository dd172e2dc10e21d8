using System;
using System.Threading.Tasks;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>The after thunk of a <c>clr-using</c>. No cancellation cuts it short.</summary>
/// <param name="slot">A pair whose car is the resource. Libraries of release 0.1.0 pass the resource itself.</param>
internal sealed class Disposer(object slot, Site site) : Cleanup
{
    private object Resource => (slot as Pair)?.Car ?? slot;

    /// <summary>
    /// Whether <c>DisposeAsync</c> is the way to dispose of a resource. Throws if it has ways, and none is granted.
    /// </summary>
    public static bool DisposesLater(object resource, Site site)
    {
        if (Grants.Current is not { } grants || Conversions.IsSchemeData(resource))
        {
            return resource is IAsyncDisposable;
        }

        bool Offers(string name) => grants.Offer(resource.GetType(), name) is not null;
        return resource switch
        {
            IAsyncDisposable when Offers("DisposeAsync") => true,
            IDisposable when Offers("Dispose") => false,
            IDisposable => throw site.Error(Grants.Refusal(resource.GetType(), "Dispose")),
            IAsyncDisposable => throw site.Error(Grants.Refusal(resource.GetType(), "DisposeAsync")),
            _ => false,
        };
    }

    public override object? Call0(int budget)
    {
        ConsolePorts.YieldToDotNet();
        if (DisposesLater(Resource, site))
        {
            Task disposal = Machine.Current.CanSuspend ? Start() : Blocking.Start(Start);
            return Awaitable.Await(disposal, site, budget - ControlPrimitives.FrameCost);
        }

        (Resource as IDisposable)?.Dispose();
        return Box.Unspecified;
    }

    /// <summary>A machine that is stopped can't wait, and has a failure of its own to report.</summary>
    protected override void Run() => _ = DisposeUnawaited();

    private Task Start() => ((IAsyncDisposable)Resource).DisposeAsync().AsTask();

    private async Task DisposeUnawaited()
    {
        if (DisposesLater(Resource, site))
        {
            await Start().ConfigureAwait(false);
        }
        else
        {
            (Resource as IDisposable)?.Dispose();
        }
    }
}
