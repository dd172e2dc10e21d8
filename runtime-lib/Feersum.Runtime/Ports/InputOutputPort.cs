using System.IO;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>
/// An input port and an output port over one device. A primitive that wants either is given that half.
/// </summary>
/// <remarks>
/// If the device has positions, the two share one. So the input half flushes the output half before it reads from the
/// device, which sends the next write down the slow path, and that path has the input half give back what it holds.
/// </remarks>
internal sealed class InputOutputPort : Port
{
    public InputOutputPort(InputPort input, OutputPort output)
        : base(input.Device)
    {
        (Input, Output, Coding) = (input, output, input.Coding);
        input.Whole = output.Whole = this;
    }

    public InputPort Input { get; }

    public OutputPort Output { get; }

    internal override bool IsTextual => Input.IsTextual;

    public override string ToString() => Describe(IsTextual ? "textual-input/output-port" : "binary-input/output-port");

    public static implicit operator Stream(InputOutputPort port) => PortViews.Of(
        port, new PortStream(Expect.BinaryInputPort(port, Site.None), Expect.BinaryOutputPort(port, Site.None)));

    public static implicit operator TextReader(InputOutputPort port) => Expect.TextualInputPort(port, Site.None);

    public static implicit operator TextWriter(InputOutputPort port) => Expect.TextualOutputPort(port, Site.None);

    public void BeforeReading(Site site) => Output.Flush(site);

    public void BeforeWriting(Site site)
    {
        if (Device is { HasPosition: true, CanMove: true })
        {
            using Held held = Input.Hold();
            Input.GiveBack(site);
        }
    }

    internal override Held Hold() => Input.Hold();

    internal override object Position(Site site)
    {
        BeforeReading(site);
        return Input.Position(site);
    }

    internal override void MoveTo(object position, Site site)
    {
        BeforeReading(site);
        Input.MoveTo(position, site);
    }

    private protected override void Finish(Site site)
    {
        Input.Release(site);
        Output.Release(site);
    }
}
