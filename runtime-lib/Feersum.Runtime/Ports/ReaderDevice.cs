using System;
using System.IO;
using System.Text;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>A host's reader behind a port. Closing the port leaves the reader open.</summary>
internal class ReaderDevice(string name, TextReader reader) : Device(name)
{
    protected const int MostCharacters = 1024;

    private readonly Encoder encoder = Encoding.UTF8.GetEncoder();

    protected TextReader Reader => reader;

    protected override int Read(Span<byte> bytes, Site site)
    {
        Polling.Poll();
        Span<char> text = stackalloc char[MostCharacters];
        try
        {
            int count;
            while (!TryEncode(text[..reader.Read(text)], bytes, out count))
            {
            }

            return count;
        }
        catch (IOException failure)
        {
            throw ReadFailure(failure.Message, site);
        }
    }

    public override void Write(ReadOnlySpan<byte> bytes, Site site) => throw new NotSupportedException();

    /// <summary>Fails for half of a surrogate pair, which gives no bytes until the other half has been read.</summary>
    protected bool TryEncode(ReadOnlySpan<char> text, Span<byte> bytes, out int count) =>
        (count = encoder.GetBytes(text, bytes, flush: text.IsEmpty)) > 0 || text.IsEmpty;
}
