namespace Feersum.CompilerServices;

/// <summary>The primitives that make transcoders and put them to work.</summary>
public static class Transcoding
{
    /// <summary>The same on every platform, as what <c>newline</c> writes is.</summary>
    private const EolStyle NativeEol = EolStyle.Lf;

    [Primitive("latin-1-codec", Effect.Pure, BuildTime.Runs)]
    public static Codec Latin1() => Codec.Latin1;

    [Primitive("utf-8-codec", Effect.Pure, BuildTime.Runs)]
    public static Codec Utf8() => Codec.Utf8;

    [Primitive("utf-16-codec", Effect.Pure, BuildTime.Runs)]
    public static Codec Utf16() => Codec.Utf16;

    [Primitive("%eol-style", Effect.Pure, BuildTime.Runs, standsFor: "eol-style")]
    public static Symbol CheckEolStyle(object name, Site site) => Modes.OfEol[Modes.OfEol.Expect(name, site)];

    [Primitive("%error-handling-mode", Effect.Pure, BuildTime.Runs, standsFor: "error-handling-mode")]
    public static Symbol CheckErrorHandling(object name, Site site) =>
        Modes.OfErrors[Modes.OfErrors.Expect(name, site)];

    [Primitive("%transcoder?", Effect.Pure, BuildTime.Runs)]
    public static bool IsTranscoder(object value) => value is Transcoder;

    [Primitive("native-eol-style", Effect.Pure, BuildTime.Runs)]
    public static Symbol NativeEolStyle() => Modes.OfEol[(int)NativeEol];

    [Primitive("native-transcoder", Effect.Pure, BuildTime.Runs)]
    public static Transcoder Native() => Transcoder.Native;

    [Primitive("make-transcoder", Effect.Allocates, BuildTime.Runs)]
    public static Transcoder Make(Codec codec) => new(codec, NativeEol, ErrorHandling.Replace);

    [Primitive("make-transcoder", Effect.Allocates, BuildTime.Runs)]
    public static Transcoder Make(Codec codec, object eol, Site site) =>
        new(codec, (EolStyle)Modes.OfEol.Expect(eol, site), ErrorHandling.Replace);

    [Primitive("make-transcoder", Effect.Allocates, BuildTime.Runs)]
    public static Transcoder Make(Codec codec, object eol, object errors, Site site) =>
        new(codec, (EolStyle)Modes.OfEol.Expect(eol, site), (ErrorHandling)Modes.OfErrors.Expect(errors, site));

    [Primitive("transcoder-codec", Effect.Pure, BuildTime.Runs)]
    public static Codec CodecOf(Transcoder transcoder) => transcoder.Codec;

    [Primitive("transcoder-eol-style", Effect.Pure, BuildTime.Runs)]
    public static Symbol EolStyleOf(Transcoder transcoder) => Modes.OfEol[(int)transcoder.Eol];

    [Primitive("transcoder-error-handling-mode", Effect.Pure, BuildTime.Runs)]
    public static Symbol ErrorHandlingOf(Transcoder transcoder) => Modes.OfErrors[(int)transcoder.Errors];

    [Primitive("port-transcoder", Effect.Pure, BuildTime.Runs)]
    public static object Of(Port port) => port is { IsTextual: true, Device: not (null or CustomTextualDevice) }
        ? port.Coding?.Transcoder ?? Transcoder.Plain
        : Box.False;

    [Primitive("transcoded-port", Effect.World, BuildTime.Runs)]
    public static Port Transcode(Port port, Transcoder transcoder, Site site)
    {
        using Port.Held held = port.Hold();
        port.RequireOpen(site);
        Port textual = port switch
        {
            BinaryInputPort input => input.Transcode(new(transcoder)),
            BinaryOutputPort output => output.Transcode(new(transcoder), site),
            InputOutputPort { Input: BinaryInputPort input, Output: BinaryOutputPort output } =>
                Transcode(input, output, transcoder, site),
            _ => throw site.WrongType("a binary port", port),
        };
        port.Release(site);
        return textual;
    }

    [Primitive("bytevector->string", Effect.Allocates, BuildTime.Runs)]
    public static SchemeString Decode(byte[] bytes, Transcoder transcoder, Site site) =>
        new BinaryInputPort(bytes).Transcode(new(transcoder)).ReadString(long.MaxValue, site) ?? new("");

    [Primitive("string->bytevector", Effect.Allocates, BuildTime.Runs)]
    public static byte[] Encode(SchemeString text, Transcoder transcoder, Site site)
    {
        var bytes = new BinaryOutputPort(null);
        bytes.Transcode(new(transcoder), site).Write(text.Scalars, site);
        return bytes.Written.ToArray();
    }

    /// <summary>Checks an argument that is a transcoder, or <c>#f</c> for none.</summary>
    internal static Transcoder? Optional(object value, Site site) =>
        value == Box.False ? null : value as Transcoder ?? throw site.WrongType("a transcoder or #f", value);

    internal static Port TranscodeIfAsked(Port port, Transcoder? transcoder, Site site) =>
        transcoder is null ? port : Transcode(port, transcoder, site);

    /// <summary>Without positions the two directions are separate streams, each with its own byte order mark.</summary>
    private static InputOutputPort Transcode(
        BinaryInputPort input, BinaryOutputPort output, Transcoder transcoder, Site site)
    {
        input.Whole!.BeforeWriting(site);
        var coding = new Coding(transcoder);
        TextualOutputPort writing = output.Transcode(input.Device!.CanMove ? coding : new(transcoder), site);
        return new(input.Transcode(coding), writing);
    }
}
