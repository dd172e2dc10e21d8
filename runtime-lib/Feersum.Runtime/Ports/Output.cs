using System.Runtime.CompilerServices;
using System.Text;

namespace Feersum.CompilerServices;

/// <summary>The primitives that write to ports.</summary>
public static class Output
{
    [Primitive("display", Effect.World, BuildTime.Runs)]
    public static void Display(object value, Site site) => Display(value, CurrentPorts.TextualOutput(site), site);

    [Primitive("display", Effect.World, BuildTime.Runs)]
    public static void Display(object value, TextualOutputPort port, Site site) =>
        Printer.Print(value, PrintStyle.Display, port, site);

    [Primitive("write", Effect.World, BuildTime.Runs)]
    public static void Write(object value, Site site) => Write(value, CurrentPorts.TextualOutput(site), site);

    [Primitive("write", Effect.World, BuildTime.Runs)]
    public static void Write(object value, TextualOutputPort port, Site site) =>
        Printer.Print(value, PrintStyle.Write, port, site);

    [Primitive("write-shared", Effect.World, BuildTime.Runs)]
    public static void WriteShared(object value, Site site) =>
        WriteShared(value, CurrentPorts.TextualOutput(site), site);

    [Primitive("write-shared", Effect.World, BuildTime.Runs)]
    public static void WriteShared(object value, TextualOutputPort port, Site site) =>
        Printer.Print(value, PrintStyle.WriteShared, port, site);

    [Primitive("write-simple", Effect.World, BuildTime.Runs)]
    public static void WriteSimple(object value, Site site) =>
        WriteSimple(value, CurrentPorts.TextualOutput(site), site);

    [Primitive("write-simple", Effect.World, BuildTime.Runs)]
    public static void WriteSimple(object value, TextualOutputPort port, Site site) =>
        Printer.Print(value, PrintStyle.WriteSimple, port, site);

    [Primitive("newline", Effect.World, BuildTime.Runs)]
    public static void Newline(Site site) => Newline(CurrentPorts.TextualOutput(site), site);

    [Primitive("newline", Effect.World, BuildTime.Runs)]
    public static void Newline(TextualOutputPort port, Site site) => port.Write('\n', site);

    [Primitive("write-char", Effect.World, BuildTime.Runs)]
    public static void WriteCharacter(Rune character, Site site) =>
        WriteCharacter(character, CurrentPorts.TextualOutput(site), site);

    [Primitive("write-char", Effect.World, BuildTime.Runs)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static void WriteCharacter(Rune character, TextualOutputPort port, Site site) =>
        port.Write(character.Value, site);

    [Primitive("write-string", Effect.World, BuildTime.Runs)]
    public static void WriteString(SchemeString text, Site site) =>
        WriteString(text, CurrentPorts.TextualOutput(site), site);

    [Primitive("write-string", Effect.World, BuildTime.Runs)]
    public static void WriteString(SchemeString text, TextualOutputPort port, Site site) =>
        port.Write(text.Scalars, site);

    [Primitive("write-string", Effect.World, BuildTime.Runs)]
    public static void WriteString(SchemeString text, TextualOutputPort port, long start, Site site) =>
        WriteString(text, port, start, text.Scalars.Length, site);

    [Primitive("write-string", Effect.World, BuildTime.Runs)]
    public static void WriteString(SchemeString text, TextualOutputPort port, long start, long end, Site site) =>
        port.Write(Bounds.Slice(text.Scalars, start, end, site), site);

    [Primitive("write-u8", Effect.World, BuildTime.Runs)]
    public static void WriteByte(long value, Site site) => WriteByte(value, CurrentPorts.BinaryOutput(site), site);

    [Primitive("write-u8", Effect.World, BuildTime.Runs)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static void WriteByte(long value, BinaryOutputPort port, Site site) =>
        port.Write(Bytevectors.ExpectByte(value, site), site);

    [Primitive("write-bytevector", Effect.World, BuildTime.Runs)]
    public static void WriteBytes(byte[] bytes, Site site) => WriteBytes(bytes, CurrentPorts.BinaryOutput(site), site);

    [Primitive("write-bytevector", Effect.World, BuildTime.Runs)]
    public static void WriteBytes(byte[] bytes, BinaryOutputPort port, Site site) => port.Write(bytes, site);

    [Primitive("write-bytevector", Effect.World, BuildTime.Runs)]
    public static void WriteBytes(byte[] bytes, BinaryOutputPort port, long start, Site site) =>
        WriteBytes(bytes, port, start, bytes.Length, site);

    [Primitive("write-bytevector", Effect.World, BuildTime.Runs)]
    public static void WriteBytes(byte[] bytes, BinaryOutputPort port, long start, long end, Site site) =>
        port.Write(Bounds.Slice(bytes, start, end, site), site);

    [Primitive("put-datum", Effect.World, BuildTime.Runs)]
    public static void PutDatum(TextualOutputPort port, object value, Site site) => Write(value, port, site);

    [Primitive("put-char", Effect.World, BuildTime.Runs)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static void PutCharacter(TextualOutputPort port, Rune character, Site site) =>
        port.Write(character.Value, site);

    [Primitive("put-string", Effect.World, BuildTime.Runs)]
    public static void PutString(TextualOutputPort port, SchemeString text, Site site) => WriteString(text, port, site);

    [Primitive("put-string", Effect.World, BuildTime.Runs)]
    public static void PutString(TextualOutputPort port, SchemeString text, long start, Site site) =>
        WriteString(text, port, start, site);

    [Primitive("put-string", Effect.World, BuildTime.Runs)]
    public static void PutString(TextualOutputPort port, SchemeString text, long start, long count, Site site) =>
        WriteString(text, port, start, Input.RangeEnd(start, count, site), site);

    [Primitive("put-u8", Effect.World, BuildTime.Runs)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static void PutByte(BinaryOutputPort port, long value, Site site) => WriteByte(value, port, site);

    [Primitive("put-bytevector", Effect.World, BuildTime.Runs)]
    public static void PutBytes(BinaryOutputPort port, byte[] bytes, Site site) => WriteBytes(bytes, port, site);

    [Primitive("put-bytevector", Effect.World, BuildTime.Runs)]
    public static void PutBytes(BinaryOutputPort port, byte[] bytes, long start, Site site) =>
        WriteBytes(bytes, port, start, site);

    [Primitive("put-bytevector", Effect.World, BuildTime.Runs)]
    public static void PutBytes(BinaryOutputPort port, byte[] bytes, long start, long count, Site site) =>
        WriteBytes(bytes, port, start, Input.RangeEnd(start, count, site), site);

    [Primitive("flush-output-port", Effect.World, BuildTime.Runs)]
    public static void Flush(Site site) => Flush(CurrentPorts.AnyOutput(site), site);

    [Primitive("flush-output-port", Effect.World, BuildTime.Runs)]
    public static void Flush(OutputPort port, Site site) => BinaryConsole.Holder(port).FlushThrough(site);
}
