using System;
using System.IO;
using System.Text;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>What the ports that .NET code uses as its own types have in common.</summary>
internal static class PortViews
{
    /// <summary>Through the view of a custom port, .NET code can call Scheme.</summary>
    public static TView Of<TView>(Port port, TView view)
        where TView : IDisposable
    {
        if (port.Device is CustomDevice)
        {
            Deadlock.NoteEntrance(view);
        }

        return view;
    }

    /// <summary>Makes a port's error the exception that .NET code expects.</summary>
    public static void Use(Action action)
    {
        try
        {
            action();
        }
        catch (PrimitiveFailure failure)
        {
            throw new IOException(failure.Message);
        }
    }
}

/// <summary>Binary ports as a stream that can't seek. To dispose of it closes them.</summary>
internal sealed class PortStream(BinaryInputPort? input, BinaryOutputPort? output) : Stream
{
    public override bool CanRead => input?.IsOpen == true;

    public override bool CanWrite => output?.IsOpen == true;

    public override bool CanSeek => false;

    public override long Length => throw new NotSupportedException();

    public override long Position
    {
        get => throw new NotSupportedException();
        set => throw new NotSupportedException();
    }

    public override int Read(byte[] buffer, int offset, int count)
    {
        ValidateBufferArguments(buffer, offset, count);
        BinaryInputPort port = input ?? throw new NotSupportedException();
        PortViews.Use(() =>
        {
            using Port.Held held = port.Hold();
            ReadOnlySpan<byte> bytes = port.ReadSome(count, Site.None);
            bytes.CopyTo(buffer.AsSpan(offset));
            count = bytes.Length;
        });
        return count;
    }

    public override void Write(byte[] buffer, int offset, int count)
    {
        ValidateBufferArguments(buffer, offset, count);
        BinaryOutputPort port = output ?? throw new NotSupportedException();
        PortViews.Use(() => port.Write(buffer.AsSpan(offset, count), Site.None));
    }

    public override void Flush() => PortViews.Use(() => output?.FlushThrough(Site.None));

    public override long Seek(long offset, SeekOrigin origin) => throw new NotSupportedException();

    public override void SetLength(long value) => throw new NotSupportedException();

    protected override void Dispose(bool disposing)
    {
        if (disposing)
        {
            PortViews.Use(() => (output ?? (Port)input!).Close(Site.None));
        }

        base.Dispose(disposing);
    }
}

/// <summary>A port as .NET writes to it. To dispose of it closes the port, unless that is the console.</summary>
internal sealed class PortWriter(TextualOutputPort port) : TextWriter
{
    /// <summary>The first half of a surrogate pair, whose second is still to come.</summary>
    private string held = "";

    public override Encoding Encoding { get; } = new UTF8Encoding(encoderShouldEmitUTF8Identifier: false);

    public override void Write(char value) => Write(value.ToString());

    public override void Write(char[] buffer, int index, int count) => Write(new string(buffer, index, count));

    public override void Write(string? value)
    {
        string text = held + value;
        int whole = text is [.., var last] && char.IsHighSurrogate(last) ? text.Length - 1 : text.Length;
        held = text[whole..];
        PortViews.Use(() => port.Write(text[..whole], Site.None));
    }

    public override void Flush() => PortViews.Use(() => port.FlushThrough(Site.None));

    protected override void Dispose(bool disposing)
    {
        if (disposing)
        {
            PortViews.Use(port.IsConsole ? Flush : () => port.Close(Site.None));
        }

        base.Dispose(disposing);
    }
}
