using System;
using System.Text;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>
/// Standard input that .NET code may read too. Two buffers over one input would each take the other's text, so
/// <see cref="Console.In"/> becomes a view of the port. If .NET has made a reader of its own, the port reads on from
/// that.
/// </summary>
internal sealed class SharedInput : Device
{
    private readonly Device device;
    private readonly TextualInputPort port;
    private Device source;

    /// <summary>Setting <see cref="Console.InputEncoding"/> gives it a new object, and .NET a new reader.</summary>
    private Encoding? encoding;

    private SharedInput(Device device)
        : base(device.Name)
    {
        this.device = source = device;
        port = new(this, isConsole: true);
    }

    public override Waiting Waiting => device.Waiting;

    /// <summary>
    /// A reader of .NET's can't be asked, so text that it holds goes unseen until more comes or the input ends.
    /// </summary>
    protected override bool HasInput => device.IsReady;

    protected override bool IsSurelyReady => device is StandardDevice && HasInput;

    public static TextualInputPort Open(Device device)
    {
        SharedInput input = new(device);
        input.Share(mayHaveReadAhead: !Process.IsProgram);
        return input.port;
    }

    protected override int Read(Span<byte> bytes, Site site)
    {
        if (!ReferenceEquals(encoding, Console.InputEncoding))
        {
            Share(mayHaveReadAhead: true);
        }

        return source.Receive(bytes, site);
    }

    public override void Write(ReadOnlySpan<byte> bytes, Site site) => throw new NotSupportedException();

    private void Share(bool mayHaveReadAhead)
    {
        source = mayHaveReadAhead ? new ReaderDevice(Name, Console.In) : device;
        encoding = Console.InputEncoding;
        Console.SetIn(new PortReader(port));
    }
}
