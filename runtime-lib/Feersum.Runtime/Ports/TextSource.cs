using System;
using System.Buffers;
using System.Text;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>What a read of characters has found.</summary>
internal enum Arrival
{
    Characters,
    End,

    /// <summary>Bytes that are no character, where that is to be an error. They have been skipped.</summary>
    BadBytes,

    /// <summary>Nothing so far, for a read that may not wait.</summary>
    NotYet,
}

/// <summary>The characters of a device, without a leading byte order mark.</summary>
/// <remarks>
/// The bytes of the last read are kept until the next, so that the position of any of its characters can be worked
/// out when it is wanted. The members that do so are told how many of those the port has left <c>unread</c>.
/// </remarks>
internal sealed class TextSource
{
    private const int LeastCapacity = 8192;

    /// <summary>The most characters that one read gives.</summary>
    public readonly int Capacity;

    private readonly Device device;
    private readonly Coding coding;
    private readonly bool isBuffered;
    private readonly byte[] bytes;
    private int start;
    private int end;

    // Where the bytes of the last read's last so many characters start. Asking for a position moves them on.
    private int tailStart;
    private int tailCount;

    /// <summary>Whether a carriage return has just ended a line, so that a line feed would be part of that.</summary>
    private bool isAfterReturn;

    /// <param name="ahead">What has been taken from the device already.</param>
    /// <param name="isBuffered">Whether it may take bytes from the device before they are needed.</param>
    public TextSource(Device device, Coding coding, ReadOnlySpan<byte> ahead, bool isBuffered)
    {
        (this.device, this.coding, this.isBuffered) = (device, coding, isBuffered);
        Capacity = Math.Max(LeastCapacity, ahead.Length);
        bytes = GC.AllocateUninitializedArray<byte>(Capacity);
        ahead.CopyTo(bytes);
        end = ahead.Length;
    }

    public bool IsReady => device.IsReady || Next(out _, out _) != OperationStatus.NeedMoreData;

    /// <summary>Whether the device's next byte is the first of the character after the last read.</summary>
    public bool IsInStep => start == end && !IsUnsettled;

    /// <summary>Whether the next bytes may turn out to give no character.</summary>
    private bool IsUnsettled => coding.IsAtMark || isAfterReturn;

    /// <summary>How many characters the last read gave, of those that may still be unread.</summary>
    public int LastCount => tailCount;

    /// <param name="waits">Whether to wait for at least one character, or for the end of the input.</param>
    public Arrival Read(Span<int> scalars, bool waits, out int count, Site site)
    {
        count = 0;
        while (Await(out int length, site, waits) is var status && status != OperationStatus.Done)
        {
            if (status is null)
            {
                return Arrival.NotYet;
            }

            (tailStart, tailCount) = (start, length == 0 ? 0 : 1);
            start += length;
            if (length == 0 || coding.Errors == ErrorHandling.Raise)
            {
                return length == 0 ? Arrival.End : Arrival.BadBytes;
            }

            if (coding.Errors == ErrorHandling.Replace)
            {
                scalars[count++] = Rune.ReplacementChar.Value;
                return Arrival.Characters;
            }
        }

        tailStart = start;
        start += coding.Decode(bytes.AsSpan(start..end), scalars, out count);
        tailCount = count = coding.Eol == EolStyle.None ? count : TranslateLineEnds(scalars[..count]);
        return Arrival.Characters;
    }

    /// <summary>Gives the bytes from the first unread character on, as <see cref="Device.Receive"/> does.</summary>
    public int ReadBytes(Span<byte> target, int unread, Site site)
    {
        start = StartOf(unread);
        int length = start < end || Receive(site) ? Math.Min(target.Length, end - start) : 0;
        bytes.AsSpan(start, length).CopyTo(target);
        start += length;
        return length;
    }

    public object Position(int unread, Site site)
    {
        if (unread == 0 && IsUnsettled)
        {
            _ = Await(out _, site);
        }

        return device.Position(StartOf(unread) - end, site);
    }

    public void MoveTo(object position, Site site)
    {
        // The byte order holds for the whole input.
        if (coding.IsAtMark)
        {
            _ = Await(out _, site);
        }

        device.MoveTo(position, site);
        coding.NoteMove(position);
        (start, end, isAfterReturn) = (0, 0, false);
    }

    private static bool CompletesReturn(int scalar) => scalar is '\n' or Coding.NextLine;

    private OperationStatus Next(out Rune character, out int length) =>
        coding.DecodeFirst(bytes.AsSpan(start..end), out character, out length);

    /// <summary>
    /// Waits until the next bytes are a character to give, or can't become one, or are the last of the input.
    /// </summary>
    /// <returns>Null if it would have to wait, and may not.</returns>
    private OperationStatus? Await(out int length, Site site, bool waits = true)
    {
        while (true)
        {
            OperationStatus status = Next(out Rune character, out length);
            if (status == OperationStatus.NeedMoreData && !waits && device.WhenReady() is not null)
            {
                return null;
            }

            if (status == OperationStatus.NeedMoreData && Receive(site))
            {
                continue;
            }

            if (length == 0)
            {
                return status;
            }

            bool isSkipped = coding.IsAtMark
                ? coding.TakeMark(character.Value)
                : isAfterReturn && CompletesReturn(character.Value);
            isAfterReturn = false;
            if (!isSkipped)
            {
                return status;
            }

            start += length;
        }
    }

    private bool Receive(Site site)
    {
        bytes.AsSpan(start..end).CopyTo(bytes);
        end -= start;
        start = 0;
        int received = device.Receive(bytes.AsSpan(end, isBuffered ? Capacity - end : 1), site);
        end += received;
        return received > 0;
    }

    /// <summary>Makes each line's end one line feed, and returns how many characters are left.</summary>
    private int TranslateLineEnds(Span<int> scalars)
    {
        int count = 0;
        foreach (int scalar in scalars)
        {
            if (!(isAfterReturn && CompletesReturn(scalar)))
            {
                scalars[count++] = scalar is '\r' or Coding.NextLine or Coding.LineSeparator ? '\n' : scalar;
            }

            isAfterReturn = scalar == '\r';
        }

        return count;
    }

    /// <summary>The index of the first byte of the first unread character.</summary>
    private int StartOf(int unread)
    {
        for (; unread > 0 && tailCount > unread; tailCount--)
        {
            _ = coding.DecodeFirst(bytes.AsSpan(tailStart..start), out Rune character, out int length);
            tailStart += length;
            if (character.Value == '\r' && coding.Eol != EolStyle.None)
            {
                _ = coding.DecodeFirst(bytes.AsSpan(tailStart..start), out character, out length);
                tailStart += CompletesReturn(character.Value) ? length : 0;
            }
        }

        return unread == 0 ? start : tailStart;
    }
}
