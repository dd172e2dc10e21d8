using System;

namespace Feersum.CompilerServices;

/// <summary>
/// The primitives that give the console as bytes. Their ports go through the console's textual ones, so output stays
/// in order, text that was read ahead isn't lost, and a sandbox has its own.
/// </summary>
public static class BinaryConsole
{
    [Primitive("standard-input-port", Effect.World, BuildTime.NeedsWorld)]
    public static BinaryInputPort Input() => new(new InputBytes(ConsolePorts.Input));

    [Primitive("standard-output-port", Effect.World, BuildTime.NeedsWorld)]
    public static BinaryOutputPort Output() => new(new OutputBytes(ConsolePorts.Output), Buffering.None);

    [Primitive("standard-error-port", Effect.World, BuildTime.NeedsWorld)]
    public static BinaryOutputPort Error() => new(new OutputBytes(ConsolePorts.Error), Buffering.None);

    /// <summary>The port in whose buffer the output of <paramref name="port"/> waits.</summary>
    internal static OutputPort Holder(OutputPort port) => port.Device is OutputBytes bytes ? bytes.Console : port;

    private sealed class InputBytes(TextualInputPort console) : Device(console.Device!.Name)
    {
        public override Waiting Waiting => console.Device!.Waiting;

        protected override bool HasInput => console.HasBytesReady;

        protected override int Read(Span<byte> bytes, Site site) => console.ReadBytes(bytes, site);

        public override void Write(ReadOnlySpan<byte> bytes, Site site) => throw new NotSupportedException();
    }

    private sealed class OutputBytes(TextualOutputPort console) : Device(console.Device!.Name)
    {
        public TextualOutputPort Console => console;

        protected override int Read(Span<byte> bytes, Site site) => throw new NotSupportedException();

        public override void Write(ReadOnlySpan<byte> bytes, Site site) => console.WriteBytes(bytes, site);

        protected override void Close() => console.Flush(Site.None);
    }
}
