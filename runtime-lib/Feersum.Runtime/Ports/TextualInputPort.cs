using System;
using System.IO;
using System.Runtime.CompilerServices;
using System.Threading.Tasks;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>A port that reads characters from a string, or from a device.</summary>
public sealed class TextualInputPort : InputPort
{
    private readonly TextSource? source;
    private readonly bool isConsole;
    private int[] buffer;
    private int position;
    private int end;

    // How far the fast paths may read the buffer. It is zero for a closed port and for the console,
    // whose reads all take the slow path and its lock.
    private int limit;

    // A terminal reports the end of input once, so a peek has to keep it for the next read.
    private bool endWasPeeked;

    // Whether gathering has met bytes that are no text, which a read is to find after what is in the buffer.
    private bool isBeforeBadBytes;

    // How much of the buffer gathering has searched for the end of a line.
    private int searched;

    // Whether any character has been wanted past the end of the input.
    private bool hasMetEnd;

    private long line = 1;
    private int lineCountedTo;

    // Lines can't be counted from a position in the middle of a device.
    private bool isLineUnknown;

    internal TextualInputPort(SchemeString text)
        : this(text.Scalars, 0, text.Scalars.Length)
    {
    }

    internal TextualInputPort(Device device, bool isConsole)
        : this(device, new Coding(null), [], isBuffered: true) => this.isConsole = isConsole;

    /// <inheritdoc cref="TextSource(Device, Coding, ReadOnlySpan{byte}, bool)"/>
    internal TextualInputPort(
        Device device, Coding coding, ReadOnlySpan<byte> ahead, bool isBuffered, bool endWasPeeked = false)
        : base(device, isBuffered)
    {
        (Coding, this.endWasPeeked) = (coding, endWasPeeked);
        source = new TextSource(device, coding, ahead, isBuffered);
        buffer = GC.AllocateUninitializedArray<int>(source.Capacity);
    }

    private TextualInputPort(int[] text, int start, int end)
        : base(null, isBuffered: true) =>
        (buffer, position, lineCountedTo, limit, this.end) = (text, start, start, end, end);

    internal override bool IsTextual => true;

    /// <summary>Whether <see cref="ReadBytes"/> would return without waiting.</summary>
    internal bool HasBytesReady
    {
        get
        {
            using Held held = Hold();
            return position < end || endWasPeeked || source!.IsReady;
        }
    }

    /// <summary>Whether <c>read</c> has met <c>#!fold-case</c> here.</summary>
    internal bool FoldsCase { get; set; }

    /// <summary>What can be taken without waiting for the device. The caller holds the lock.</summary>
    internal ReadOnlySpan<int> Buffered => new(buffer, position, end - position);

    public override string ToString() => Describe("textual-input-port");

    /// <summary>The port as .NET wants it.</summary>
    public static implicit operator TextReader(TextualInputPort port) =>
        PortViews.Of(port, new PortReader(port, ownsPort: true));

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal int Read(Site site) => Next(consume: true, site);

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal int Peek(Site site) => Next(consume: false, site);

    /// <summary>Reads up to LF, and drops that. The result is null at the end of the input.</summary>
    /// <param name="endsAtReturn">Whether CR and CRLF end a line too.</param>
    internal SchemeString? ReadLine(bool endsAtReturn, Site site)
    {
        using (Hold())
        {
            TextualOutputPort? earlier = null;
            while (HasInput(site))
            {
                int length = Buffered.IndexOfAny('\n', endsAtReturn ? '\r' : '\n');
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
        using (Hold())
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

    /// <summary>Reads the console's device from its next character on, even if its port is closed.</summary>
    internal int ReadBytes(Span<byte> bytes, Site site)
    {
        using (Hold())
        {
            int unread = end - position;
            if (unread > source!.LastCount && bytes.Length >= Utf8Codec.MostBytesPerScalar)
            {
                // These were gathered by an earlier read of the device, whose bytes are gone.
                int count = Math.Min(unread - source.LastCount, bytes.Length / Utf8Codec.MostBytesPerScalar);
                return Utf8Codec.Encode(Take(count), bytes);
            }

            if (endWasPeeked)
            {
                endWasPeeked = false;
                return 0;
            }

            ConsolePorts.Flush(site);
            (end, searched) = (position, 0);
            return source.ReadBytes(bytes, unread, site);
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
        using Held held = Hold();
        RequireOpen(site);
        return position < end || endWasPeeked || isBeforeBadBytes || source is null || source.IsReady;
    }

    internal override Task? Gather(Need need, Site site)
    {
        // To look for the end of a datum is to read it, so that is done only as the text doubles, or before a wait.
        for (long looked = 0; IsOpen && !endWasPeeked && !isBeforeBadBytes;)
        {
            bool looks = need != Need.Datum || end - position >= 2 * looked;
            if (looks && Holds(need))
            {
                break;
            }

            looked = looks ? end - position : looked;
            if (!TryRefill(waits: false, site))
            {
                return !looks && Holds(need) ? null : Device!.WhenReady() ?? Task.CompletedTask;
            }
        }

        return null;
    }

    /// <summary>The line of the next character, from one. Lines are counted here so that reading needn't.</summary>
    internal long Line()
    {
        line += buffer.AsSpan(lineCountedTo..position).Count('\n');
        lineCountedTo = position;
        return line;
    }

    internal string Place(long line) =>
        Device is null ? $"line {line}" : isLineUnknown ? Device.Name : $"{Device.Name}, line {line}";

    internal override object Position(Site site) => source?.Position(end - position, site) ?? Box.Fixnum(position);

    internal override void MoveTo(object position, Site site)
    {
        if (source is null)
        {
            int index = (int)Index(position, end, site);
            line -= buffer.AsSpan(Math.Min(index, lineCountedTo)..lineCountedTo).Count('\n');
            (this.position, lineCountedTo) = (index, Math.Min(index, lineCountedTo));
            return;
        }

        source.MoveTo(position, site);
        lineCountedTo = this.position = end = limit = searched = 0;
        (line, isLineUnknown, endWasPeeked) = (1, position is not 0L, false);
    }

    internal override void GiveBack(Site site)
    {
        if (position < end || endWasPeeked || !source!.IsInStep)
        {
            MoveTo(Position(site), site);
        }
    }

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

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private int Next(bool consume, Site site)
    {
        if (TryUseBuffer())
        {
            int index = position;
            if (index < limit)
            {
                int next = buffer[index];
                position = consume ? index + 1 : index;
                LeaveBuffer();
                return next;
            }

            LeaveBuffer();
        }

        return NextSlowly(consume, site);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private int NextSlowly(bool consume, Site site)
    {
        using (Hold())
        {
            if (HasInput(site))
            {
                return buffer[consume ? position++ : position];
            }

            (endWasPeeked, hasMetEnd) = (!consume && source is not null, true);
            return End;
        }
    }

    private PrimitiveFailure NotText(Site site) =>
        site.Error(ErrorKind.Read, $"{Place(line)}: the text is not {Coding!.Name}")
            .With(ConditionTypes.IoDecoding, Whole ?? (Port)this);

    private bool HasInput(Site site)
    {
        if (position < end)
        {
            return true;
        }

        RequireOpen(site);
        if (source is not null && !endWasPeeked && !isBeforeBadBytes)
        {
            _ = TryRefill(waits: true, site);
        }

        if (isBeforeBadBytes)
        {
            isBeforeBadBytes = false;
            throw NotText(site);
        }

        return position < end;
    }

    /// <summary>
    /// Adds to what is unread, or finds why there is no more. Fails if it would have to wait, and may not.
    /// </summary>
    private bool TryRefill(bool waits, Site site)
    {
        if (isConsole)
        {
            ConsolePorts.Flush(site);
        }

        Whole?.BeforeReading(site);
        _ = Line();
        buffer = WithRoom(buffer, position..end, source!.Capacity, site);
        (end, searched) = (end - position, Math.Max(searched - position, 0));
        lineCountedTo = position = limit = 0;
        Arrival arrival = source.Read(buffer.AsSpan(end), waits, out int count, site);
        end += count;
        limit = isConsole ? 0 : end;
        (endWasPeeked, isBeforeBadBytes) = (arrival == Arrival.End, arrival == Arrival.BadBytes);
        return arrival != Arrival.NotYet;
    }

    /// <summary>Whether a read would find all that it needs in the buffer.</summary>
    private bool Holds(Need need) => need switch
    {
        Need.Datum => HoldsDatum(),
        Need.Line or Need.LineToFeed => HoldsLine(need == Need.Line ? '\r' : '\n'),
        _ => end - position >= (long)need,
    };

    /// <summary>A carriage return at the very end may yet have a line feed after it.</summary>
    private bool HoldsLine(char otherEnd)
    {
        int from = Math.Max(searched, position);
        int found = buffer.AsSpan(from..end).IndexOfAny('\n', '\r');
        searched = found < 0 ? end : from + found;
        found = buffer.AsSpan(searched..end).IndexOfAny('\n', otherEnd);
        return found >= 0 && (buffer[searched + found] == '\n' || searched + found + 1 < end);
    }

    /// <summary>
    /// Reads from a copy of the port. A mistake in the text counts, since the real read stops there too.
    /// </summary>
    private bool HoldsDatum()
    {
        TextualInputPort trial = new(buffer, position, end) { FoldsCase = FoldsCase };
        try
        {
            _ = Reader.Read(trial, Site.None);
        }
        catch (PrimitiveFailure)
        {
            // The real read reports it.
        }

        return !trial.hasMetEnd;
    }
}
