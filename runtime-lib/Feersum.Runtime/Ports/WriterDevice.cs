using System;
using System.IO;
using System.Text;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>A host's writer behind a port. Closing the port leaves the writer open.</summary>
/// <param name="writer">Asked for each time, since the host may redirect the console.</param>
internal class WriterDevice(string name, Func<TextWriter> writer) : Device(name)
{
    /// <summary>A binary port may divide a character between two writes.</summary>
    private readonly Decoder decoder = Encoding.UTF8.GetDecoder();

    protected TextWriter Writer => writer();

    protected override int Read(Span<byte> bytes, Site site) => throw new NotSupportedException();

    public override void Write(ReadOnlySpan<byte> bytes, Site site)
    {
        Polling.Poll();
        try
        {
            char[] text = new char[decoder.GetCharCount(bytes, flush: false)];
            Writer.Write(new string(text, 0, decoder.GetChars(bytes, text, flush: false)));
        }
        catch (IOException failure)
        {
            throw WriteFailure(failure.Message, site);
        }
    }
}
