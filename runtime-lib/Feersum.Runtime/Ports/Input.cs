using System;
using System.Runtime.CompilerServices;

namespace Feersum.CompilerServices;

/// <summary>The primitives that read from ports.</summary>
public static class Input
{
    [Primitive("read", Effect.World, BuildTime.Runs)]
    public static object Read(Site site) => Read(CurrentPorts.TextualInput(site), site);

    [Primitive("read", Effect.World, BuildTime.Runs)]
    [Primitive("get-datum", Effect.World, BuildTime.Runs)]
    public static object Read(TextualInputPort port, Site site) => Reader.Read(port, site);

    [Primitive("read-char", Effect.World, BuildTime.Runs)]
    public static object ReadCharacter(Site site) => ReadCharacter(CurrentPorts.TextualInput(site), site);

    [Primitive("read-char", Effect.World, BuildTime.Runs)]
    [Primitive("get-char", Effect.World, BuildTime.Runs)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static object ReadCharacter(TextualInputPort port, Site site) => CharacterOrEof(port.Read(site));

    [Primitive("peek-char", Effect.World, BuildTime.Runs)]
    public static object PeekCharacter(Site site) => PeekCharacter(CurrentPorts.TextualInput(site), site);

    [Primitive("peek-char", Effect.World, BuildTime.Runs)]
    [Primitive("lookahead-char", Effect.World, BuildTime.Runs)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static object PeekCharacter(TextualInputPort port, Site site) => CharacterOrEof(port.Peek(site));

    [Primitive("read-line", Effect.World, BuildTime.Runs)]
    public static object ReadLine(Site site) => ReadLine(CurrentPorts.TextualInput(site), site);

    [Primitive("read-line", Effect.World, BuildTime.Runs)]
    public static object ReadLine(TextualInputPort port, Site site) =>
        port.ReadLine(endsAtReturn: true, site) ?? Box.Eof;

    [Primitive("get-line", Effect.World, BuildTime.Runs)]
    public static object GetLine(TextualInputPort port, Site site) =>
        port.ReadLine(endsAtReturn: false, site) ?? Box.Eof;

    [Primitive("read-string", Effect.World, BuildTime.Runs)]
    public static object ReadString(long count, Site site) => ReadString(count, CurrentPorts.TextualInput(site), site);

    [Primitive("read-string", Effect.World, BuildTime.Runs)]
    public static object ReadString(long count, TextualInputPort port, Site site) =>
        port.ReadString(Count(count, site), site) ?? Box.Eof;

    [Primitive("get-string-n", Effect.World, BuildTime.Runs)]
    public static object GetString(TextualInputPort port, long count, Site site) => ReadString(count, port, site);

    [Primitive("get-string-all", Effect.World, BuildTime.Runs)]
    public static object GetString(TextualInputPort port, Site site) => ReadString(long.MaxValue, port, site);

    [Primitive("get-string-n!", Effect.World)]
    public static object GetInto(TextualInputPort port, SchemeString text, long start, long count, Site site)
    {
        Span<int> target = Bounds.Slice(text.Scalars, start, RangeEnd(start, count, site), site);
        SchemeString? part = port.ReadString(target.Length, site);
        part?.Scalars.CopyTo(target);
        return part is null ? Box.Eof : Box.Fixnum(part.Scalars.Length);
    }

    [Primitive("port-eof?", Effect.World, BuildTime.Runs)]
    public static bool IsAtEnd(InputPort port, Site site) =>
        (port is TextualInputPort textual ? textual.Peek(site) : ((BinaryInputPort)port).Peek(site)) == InputPort.End;

    [Primitive("char-ready?", Effect.World, BuildTime.Runs)]
    public static bool IsCharacterReady(Site site) => IsCharacterReady(CurrentPorts.TextualInput(site), site);

    [Primitive("char-ready?", Effect.World, BuildTime.Runs)]
    public static bool IsCharacterReady(TextualInputPort port, Site site) => port.IsReady(site);

    [Primitive("read-u8", Effect.World, BuildTime.Runs)]
    public static object ReadByte(Site site) => ReadByte(CurrentPorts.BinaryInput(site), site);

    [Primitive("read-u8", Effect.World, BuildTime.Runs)]
    [Primitive("get-u8", Effect.World, BuildTime.Runs)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static object ReadByte(BinaryInputPort port, Site site) => ByteOrEof(port.Read(site));

    [Primitive("peek-u8", Effect.World, BuildTime.Runs)]
    public static object PeekByte(Site site) => PeekByte(CurrentPorts.BinaryInput(site), site);

    [Primitive("peek-u8", Effect.World, BuildTime.Runs)]
    [Primitive("lookahead-u8", Effect.World, BuildTime.Runs)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static object PeekByte(BinaryInputPort port, Site site) => ByteOrEof(port.Peek(site));

    [Primitive("u8-ready?", Effect.World, BuildTime.Runs)]
    public static bool IsByteReady(Site site) => IsByteReady(CurrentPorts.BinaryInput(site), site);

    [Primitive("u8-ready?", Effect.World, BuildTime.Runs)]
    public static bool IsByteReady(BinaryInputPort port, Site site) => port.IsReady(site);

    [Primitive("read-bytevector", Effect.World, BuildTime.Runs)]
    public static object ReadBytes(long count, Site site) => ReadBytes(count, CurrentPorts.BinaryInput(site), site);

    [Primitive("read-bytevector", Effect.World, BuildTime.Runs)]
    public static object ReadBytes(long count, BinaryInputPort port, Site site)
    {
        using Port.Held held = port.Hold();
        ReadOnlySpan<byte> part = port.ReadSome(Count(count, site), site);
        if (part.Length == count)
        {
            return part.ToArray();
        }

        // The count may be far more than the port holds, so it isn't allocated in advance.
        var bytes = new BinaryOutputPort(null);
        for (; !part.IsEmpty; part = port.ReadSome(count - bytes.Written.Length, site))
        {
            bytes.Write(part, site);
        }

        return bytes.Written.IsEmpty ? Box.Eof : bytes.Written.ToArray();
    }

    [Primitive("read-bytevector!", Effect.World, BuildTime.ChangesBytevector)]
    public static object ReadInto(byte[] bytes, Site site) => ReadInto(bytes, CurrentPorts.BinaryInput(site), site);

    [Primitive("read-bytevector!", Effect.World, BuildTime.ChangesBytevector)]
    public static object ReadInto(byte[] bytes, BinaryInputPort port, Site site) => ReadInto(bytes, port, 0, site);

    [Primitive("read-bytevector!", Effect.World, BuildTime.ChangesBytevector)]
    public static object ReadInto(byte[] bytes, BinaryInputPort port, long start, Site site) =>
        ReadInto(bytes, port, start, bytes.Length, site);

    [Primitive("read-bytevector!", Effect.World, BuildTime.ChangesBytevector)]
    public static object ReadInto(byte[] bytes, BinaryInputPort port, long start, long end, Site site)
    {
        Span<byte> target = Bounds.Slice(bytes, start, end, site);
        using Port.Held held = port.Hold();
        int count = 0;
        while (port.ReadSome(target.Length - count, site) is { IsEmpty: false } part)
        {
            part.CopyTo(target[count..]);
            count += part.Length;
        }

        return count == 0 && !target.IsEmpty ? Box.Eof : Box.Fixnum(count);
    }

    [Primitive("get-bytevector-n", Effect.World, BuildTime.Runs)]
    public static object GetBytes(BinaryInputPort port, long count, Site site) => ReadBytes(count, port, site);

    [Primitive("get-bytevector-all", Effect.World, BuildTime.Runs)]
    public static object GetBytes(BinaryInputPort port, Site site) => ReadBytes(long.MaxValue, port, site);

    [Primitive("get-bytevector-some", Effect.World, BuildTime.Runs)]
    public static object GetSomeBytes(BinaryInputPort port, Site site)
    {
        using Port.Held held = port.Hold();
        return port.ReadSome(long.MaxValue, site) is { IsEmpty: false } bytes ? bytes.ToArray() : Box.Eof;
    }

    [Primitive("get-bytevector-n!", Effect.World)]
    public static object GetInto(BinaryInputPort port, byte[] bytes, long start, long count, Site site) =>
        ReadInto(bytes, port, start, RangeEnd(start, count, site), site);

    /// <summary>The end of a range that is given by its start and its length, as R6RS's are.</summary>
    internal static long RangeEnd(long start, long count, Site site) =>
        start + Math.Min(Count(count, site), long.MaxValue - Math.Max(start, 0));

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static object CharacterOrEof(int scalar) =>
        scalar == InputPort.End ? Box.Eof : Box.Character(Characters.FromValidScalar(scalar));

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static object ByteOrEof(int value) => value == InputPort.End ? Box.Eof : Box.Fixnum(value);

    internal static long Count(long count, Site site) =>
        count >= 0 ? count : throw site.WrongType("a count of zero or more", count);
}
