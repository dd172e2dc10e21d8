using System.Runtime.CompilerServices;

namespace Feersum.CompilerServices;

/// <summary>The primitives that test and close ports, and those for ports in memory.</summary>
public static class Ports
{
    [Primitive("port?", Effect.Pure, BuildTime.Runs)]
    public static bool IsPort(object value) => value is Port;

    [Primitive("input-port?", Effect.Pure, BuildTime.Runs)]
    public static bool IsInput(object value) => value is InputPort;

    [Primitive("output-port?", Effect.Pure, BuildTime.Runs)]
    public static bool IsOutput(object value) => value is OutputPort;

    [Primitive("textual-port?", Effect.Pure, BuildTime.Runs)]
    public static bool IsTextual(object value) => value is TextualInputPort or TextualOutputPort;

    [Primitive("binary-port?", Effect.Pure, BuildTime.Runs)]
    public static bool IsBinary(object value) => value is BinaryInputPort or BinaryOutputPort;

    [Primitive("input-port-open?", Effect.Reads, BuildTime.Runs)]
    public static bool IsOpenForInput(Port port) => port is InputPort { IsOpen: true };

    [Primitive("output-port-open?", Effect.Reads, BuildTime.Runs)]
    public static bool IsOpenForOutput(Port port) => port is OutputPort { IsOpen: true };

    [Primitive("close-port", Effect.World, BuildTime.Runs)]
    public static void Close(Port port, Site site) => port.Close(site);

    [Primitive("close-input-port", Effect.World, BuildTime.Runs)]
    public static void CloseInput(InputPort port, Site site) => port.Close(site);

    [Primitive("close-output-port", Effect.World, BuildTime.Runs)]
    public static void CloseOutput(OutputPort port, Site site) => port.Close(site);

    [Primitive("eof-object", Effect.Pure, BuildTime.Runs)]
    public static object Eof() => Box.Eof;

    [Primitive("eof-object?", Effect.Pure, BuildTime.Runs)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool IsEof(object value) => value == Box.Eof;

    [Primitive("open-input-string", Effect.Allocates, BuildTime.Runs)]
    public static TextualInputPort OpenInputString(SchemeString text) => new(text);

    [Primitive("open-output-string", Effect.Allocates, BuildTime.Runs)]
    public static TextualOutputPort OpenOutputString() => new();

    [Primitive("get-output-string", Effect.Allocates, BuildTime.Runs)]
    public static SchemeString GetOutputString(TextualOutputPort port, Site site) =>
        port.Device is null
            ? new(port.Written.ToArray())
            : throw site.WrongType("a port made by open-output-string", port);

    [Primitive("open-input-bytevector", Effect.Allocates, BuildTime.Runs)]
    public static BinaryInputPort OpenInputBytevector(byte[] bytes) => new([.. bytes]);

    [Primitive("open-output-bytevector", Effect.Allocates, BuildTime.Runs)]
    public static BinaryOutputPort OpenOutputBytevector() => new(null);

    [Primitive("get-output-bytevector", Effect.Allocates, BuildTime.Runs)]
    public static byte[] GetOutputBytevector(BinaryOutputPort port, Site site) =>
        port.Device is null
            ? port.Written.ToArray()
            : throw site.WrongType("a port made by open-output-bytevector", port);
}
