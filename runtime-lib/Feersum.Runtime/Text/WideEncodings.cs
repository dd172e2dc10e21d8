using System;
using System.Text;

namespace Feersum.CompilerServices;

/// <summary>The primitives that convert strings to and from UTF-16 and UTF-32. Bad bytes become U+FFFD.</summary>
public static class WideEncodings
{
    [Primitive("string->utf16", Effect.Allocates, BuildTime.Runs)]
    public static byte[] ToUtf16(SchemeString text) => Utf16(isBig: true).GetBytes(text.ToString());

    [Primitive("string->utf16", Effect.Allocates, BuildTime.Runs)]
    public static byte[] ToUtf16(SchemeString text, Symbol order, Site site) =>
        Utf16(Endianness.IsBig(order, site)).GetBytes(text.ToString());

    [Primitive("string->utf32", Effect.Allocates, BuildTime.Runs)]
    public static byte[] ToUtf32(SchemeString text) => Utf32(isBig: true).GetBytes(text.ToString());

    [Primitive("string->utf32", Effect.Allocates, BuildTime.Runs)]
    public static byte[] ToUtf32(SchemeString text, Symbol order, Site site) =>
        Utf32(Endianness.IsBig(order, site)).GetBytes(text.ToString());

    [Primitive("utf16->string", Effect.Allocates, BuildTime.Runs)]
    public static SchemeString FromUtf16(byte[] bytes, Symbol order, Site site) =>
        FromUtf16(bytes, order, Box.False, site);

    [Primitive("utf16->string", Effect.Allocates, BuildTime.Runs)]
    public static SchemeString FromUtf16(byte[] bytes, Symbol order, object isMandatory, Site site) =>
        Decode(bytes, Utf16, Endianness.IsBig(order, site), isMandatory != Box.False);

    [Primitive("utf32->string", Effect.Allocates, BuildTime.Runs)]
    public static SchemeString FromUtf32(byte[] bytes, Symbol order, Site site) =>
        FromUtf32(bytes, order, Box.False, site);

    [Primitive("utf32->string", Effect.Allocates, BuildTime.Runs)]
    public static SchemeString FromUtf32(byte[] bytes, Symbol order, object isMandatory, Site site) =>
        Decode(bytes, Utf32, Endianness.IsBig(order, site), isMandatory != Box.False);

    private static Encoding Utf16(bool isBig) => isBig ? Encoding.BigEndianUnicode : Encoding.Unicode;

    private static Encoding Utf32(bool isBig) => isBig ? new UTF32Encoding(true, byteOrderMark: true) : Encoding.UTF32;

    /// <summary>Unless the order is mandatory, a byte order mark overrides it and is dropped.</summary>
    private static SchemeString Decode(ReadOnlySpan<byte> bytes, Func<bool, Encoding> of, bool isBig, bool isMandatory)
    {
        Encoding encoding = !isMandatory && bytes.StartsWith(of(!isBig).Preamble) ? of(!isBig) : of(isBig);
        bool hasMark = !isMandatory && bytes.StartsWith(encoding.Preamble);
        return SchemeString.Decode(hasMark ? bytes[encoding.Preamble.Length..] : bytes, encoding);
    }
}
