using System;
using System.Threading.Tasks;

namespace Feersum.CompilerServices;

/// <summary>
/// The forms of the primitives that flush a port, which hold no thread while its stream takes the output.
/// </summary>
public static class WaitingOutput
{
    [WaitingForm("flush-output-port")]
    public static object? Flush(Site site, int budget) => Flush(CurrentPorts.AnyOutput(site), site, budget);

    [WaitingForm("flush-output-port")]
    public static object? Flush(OutputPort port, Site site, int budget) =>
        WhenFlushed(port, Output.Flush, site, budget);

    [WaitingForm("close-output-port")]
    public static object? CloseOutput(OutputPort port, Site site, int budget) =>
        WhenFlushed(port, Ports.CloseOutput, site, budget);

    [WaitingForm("close-port")]
    public static object? Close(Port port, Site site, int budget)
    {
        if (port is OutputPort output)
        {
            return CloseOutput(output, site, budget);
        }

        Ports.Close(port, site);
        return Box.Unspecified;
    }

    private static object? WhenFlushed(OutputPort port, Action<OutputPort, Site> finish, Site site, int budget)
    {
        if (port.Device?.Writes is not null && port.StartFlush(site) is { } pending)
        {
            return new Flushing(pending, port, finish).Perform(site, budget);
        }

        finish(port, site);
        return Box.Unspecified;
    }

    /// <summary>Another fiber may have written more meanwhile.</summary>
    private sealed class Flushing(Task pending, OutputPort port, Action<OutputPort, Site> finish)
        : Backlog(port.Device!.Writes!, pending)
    {
        protected override object? Conclude(object outcome, int budget) => WhenFlushed(port, finish, Site, budget);
    }
}
