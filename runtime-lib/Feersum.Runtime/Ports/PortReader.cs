using System;
using System.IO;
using System.Text;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>A port as .NET reads it. <see cref="Console.In"/> may be one.</summary>
/// <param name="ownsPort">Whether to dispose of this closes the port.</param>
internal sealed class PortReader(TextualInputPort port, bool ownsPort = false) : TextReader
{
    /// <summary>
    /// What has left the port and is still to be read: the second half of a surrogate pair, or the mark for bad bytes.
    /// </summary>
    private char? held;

    public override int Peek()
    {
        using (port.Hold())
        {
            ReadOnlySpan<int> scalars = Available();
            return held ?? (scalars.IsEmpty ? -1 : new Rune(scalars[0]).ToString()[0]);
        }
    }

    public override int Read()
    {
        char unit = default;
        return Read(new Span<char>(ref unit), stopsAtLineEnd: false) == 0 ? -1 : unit;
    }

    public override int Read(char[] buffer, int index, int count) =>
        Read(buffer.AsSpan(index, count), stopsAtLineEnd: false);

    public override string? ReadLine()
    {
        Span<char> part = stackalloc char[256];
        StringBuilder? whole = null;
        for (int length; (length = Read(part, stopsAtLineEnd: true)) > 0;)
        {
            char last = part[length - 1];
            if (last is '\n' or '\r')
            {
                _ = last == '\r' && Peek() == '\n' ? Read() : 0;
                return whole?.Append(part[..(length - 1)]).ToString() ?? new string(part[..(length - 1)]);
            }

            (whole ??= new()).Append(part[..length]);
        }

        return whole?.ToString();
    }

    protected override void Dispose(bool disposing)
    {
        if (disposing && ownsPort)
        {
            PortViews.Use(() => port.Close(Site.None));
        }

        base.Dispose(disposing);
    }

    /// <summary>Waits only for the first character.</summary>
    private int Read(Span<char> units, bool stopsAtLineEnd)
    {
        if (units.IsEmpty)
        {
            return 0;
        }

        using (port.Hold())
        {
            ReadOnlySpan<int> scalars = Available();
            if (held is { } unit)
            {
                (units[0], held) = (unit, null);
                return 1;
            }

            int count = 0;
            for (bool isDone = false; !isDone && count < Math.Min(units.Length, scalars.Length); count++)
            {
                int scalar = scalars[count];
                (units[count], held) = scalar <= char.MaxValue ? ((char)scalar, null) : Surrogates(scalar);
                isDone = held is not null || (stopsAtLineEnd && scalar is '\n' or '\r');
            }

            return port.Take(count).Length;
        }
    }

    private static (char, char?) Surrogates(int scalar)
    {
        string pair = char.ConvertFromUtf32(scalar);
        return (pair[0], pair[1]);
    }

    /// <summary>Answers as .NET's own reader does, which replaces bytes that aren't UTF-8.</summary>
    private ReadOnlySpan<int> Available()
    {
        try
        {
            return held is null ? port.PeekSome(Site.None) : [];
        }
        catch (PrimitiveFailure failure)
        {
            held = failure.Error.Kind == ErrorKind.Read
                ? (char)Rune.ReplacementChar.Value
                : throw new IOException(failure.Message);
            return [];
        }
    }
}
