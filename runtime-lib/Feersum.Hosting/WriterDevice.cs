using System;
using System.IO;
using System.Text;
using Feersum.CompilerServices;

namespace Feersum.Hosting;

/// <summary>A host's writer behind a port. Closing the port leaves the writer open.</summary>
/// <param name="writer">Asked for each time, since the host may redirect the console.</param>
internal sealed class WriterDevice(string name, Func<TextWriter> writer) : Device(name)
{
    public override int Read(Span<byte> bytes, Site site) => throw new NotSupportedException();

    /// <summary>A textual port never divides a character between two writes.</summary>
    public override void Write(ReadOnlySpan<byte> bytes, Site site)
    {
        Polling.Poll();
        try
        {
            writer().Write(Encoding.UTF8.GetString(bytes));
        }
        catch (IOException failure)
        {
            throw Failure("write to", failure.Message, site);
        }
    }
}
