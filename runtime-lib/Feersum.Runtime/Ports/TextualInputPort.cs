using System;
using System.Runtime.CompilerServices;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>A port that reads characters from a string, or from a device as UTF-8.</summary>
public sealed class TextualInputPort : InputPort
{
    private readonly Utf8Source? source;
    private readonly int[] buffer;
    private readonly bool isConsole;
    private int position;
    private int end;

    // How far the fast paths may read the buffer. It is zero for a closed port and for the console,
    // whose reads all take the slow path and its lock.
    private int limit;

    // A terminal reports the end of input once, so a peek has to keep it for the next read.
    private bool endWasPeeked;

    private long line = 1;
    private int lineCountedTo;

    internal TextualInputPort(SchemeString text)
        : base(null)
    {
        buffer = text.Scalars;
        limit = end = buffer.Length;
    }

    internal TextualInputPort(Device device, bool isConsole)
        : base(device)
    {
        this.isConsole = isConsole;
        buffer = GC.AllocateUninitializedArray<int>(Utf8Source.Capacity);
        source = new Utf8Source(device);
    }

    /// <summary>Whether <c>read</c> has met <c>#!fold-case</c> here.</summary>
    internal bool FoldsCase { get; set; }

    /// <summary>What can be taken without waiting for the device. The caller holds the lock.</summary>
    internal ReadOnlySpan<int> Buffered => new(buffer, position, end - position);

    public override string ToString() => Describe("textual-input-port");

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal int Read(Site site)
    {
        int index = position;
        if (index < limit)
        {
            position = index + 1;
            return buffer[index];
        }

        return NextSlowly(consume: true, site);
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal int Peek(Site site) => position < limit ? buffer[position] : NextSlowly(consume: false, site);

    /// <summary>Reads up to LF, CR or CRLF, and drops that. The result is null at the end of the input.</summary>
    internal SchemeString? ReadLine(Site site)
    {
        lock (this)
        {
            TextualOutputPort? earlier = null;
            while (HasInput(site))
            {
                int length = Buffered.IndexOfAny('\n', '\r');
                if (length < 0)
                {
                    (earlier ??= new()).Write(Take(end - position), site);
                    continue;
                }

                ReadOnlySpan<int> last = Take(length);
                var text = new SchemeString(earlier is null ? last.ToArray() : [.. earlier.Written, .. last]);
                if (Read(site) == '\r' && Peek(site) == '\n')
                {
                    position++;
                }

                return text;
            }

            return Ended(earlier);
        }
    }

    /// <summary>
    /// Reads <paramref name="count"/> characters, or all that are left. The result is null if none is.
    /// </summary>
    internal SchemeString? ReadString(long count, Site site)
    {
        lock (this)
        {
            RequireOpen(site);
            if (count <= end - position)
            {
                return new SchemeString(Take((int)count).ToArray());
            }

            TextualOutputPort? text = null;
            while (count > 0 && HasInput(site))
            {
                int length = (int)Math.Min(count, end - position);
                (text ??= new()).Write(Take(length), site);
                count -= length;
            }

            return Ended(text);
        }
    }

    /// <summary>Waits for input, and gives what has come without using it up. The caller holds the lock.</summary>
    internal ReadOnlySpan<int> PeekSome(Site site) => HasInput(site) ? Buffered : [];

    internal ReadOnlySpan<int> Take(int length)
    {
        position += length;
        return buffer.AsSpan(position - length, length);
    }

    internal bool IsReady(Site site)
    {
        RequireOpen(site);
        return position < end || endWasPeeked || source is null || source.IsReady;
    }

    /// <summary>The line of the next character, from one. Lines are counted here so that reading needn't.</summary>
    internal long Line()
    {
        line += buffer.AsSpan(lineCountedTo..position).Count('\n');
        lineCountedTo = position;
        return line;
    }

    internal string Place(long line) => Device is null ? $"line {line}" : $"{Device.Name}, line {line}";

    private protected override void Finish(Site site)
    {
        limit = 0;
        end = position;
    }

    // The end of input is used up only by a read that has nothing else to return.
    private SchemeString? Ended(TextualOutputPort? text)
    {
        endWasPeeked &= text is not null;
        return text is null ? null : new SchemeString(text.Written.ToArray());
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private int NextSlowly(bool consume, Site site)
    {
        if (Device is null)
        {
            RequireOpen(site);
            return End;
        }

        lock (this)
        {
            if (HasInput(site))
            {
                return buffer[consume ? position++ : position];
            }

            endWasPeeked = !consume;
            return End;
        }
    }

    private bool HasInput(Site site)
    {
        if (position < end)
        {
            return true;
        }

        RequireOpen(site);
        if (source is null || endWasPeeked)
        {
            return false;
        }

        if (isConsole)
        {
            ConsolePorts.Flush(site);
        }

        _ = Line();
        if (!source.TryRead(buffer, out int count, site))
        {
            throw site.Error(ErrorKind.Read, $"{Place(line)}: the text is not UTF-8");
        }

        lineCountedTo = position = 0;
        end = count;
        limit = isConsole ? 0 : count;
        endWasPeeked = count == 0;
        return count > 0;
    }
}
