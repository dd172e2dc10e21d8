using System;
using System.Buffers;
using System.Runtime.CompilerServices;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>When a textual port writes to its device, apart from when its buffer is full.</summary>
internal enum Buffering
{
    Block,
    Line,

    /// <summary>At once, and after what standard output holds, so that the two stay in order.</summary>
    None,
}

/// <summary>A port that collects characters in memory, or writes them to a device as UTF-8.</summary>
public sealed class TextualOutputPort : OutputPort
{
    private const int InitialCapacity = 32;
    private const int DeviceCapacity = RoomBytes / Utf8Codec.MostBytesPerScalar;

    private readonly Buffering buffering;
    private int[] buffer;

    /// <summary>What has been passed on, in a port with no device.</summary>
    private ArrayBufferWriter<int>? merged;

    internal TextualOutputPort()
        : base(null)
    {
        buffer = new int[InitialCapacity];
        limit = InitialCapacity;
    }

    internal TextualOutputPort(Device device, Buffering buffering, bool isConsole)
        : base(device)
    {
        this.buffering = buffering;
        IsConsole = isConsole;

        // Every write to the console takes the lock, because it may have to flush.
        buffer = new int[isConsole ? 0 : DeviceCapacity];
    }

    internal bool IsConsole { get; }

    /// <summary>Whether the console was last given something other than the end of a line.</summary>
    private bool IsMidLine { get; set; }

    /// <summary>All that was written to a port with no device.</summary>
    internal ReadOnlySpan<int> Written
    {
        get
        {
            lock (this)
            {
                if (merged is null)
                {
                    return buffer.AsSpan(0, count);
                }

                Collect(Site.None);
                return merged.WrittenSpan;
            }
        }
    }

    public override string ToString() => Describe("textual-output-port");

    /// <summary>Has the console's next output start a line.</summary>
    internal void EndLine()
    {
        if (IsMidLine && IsOpen)
        {
            Write('\n', Site.None);
            Flush(Site.None);
        }
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal void Write(int scalar, Site site)
    {
        int index = count;
        if (index < limit && MayAppend)
        {
            buffer[index] = scalar;
            count = index + 1;
        }
        else
        {
            WriteSlowly(scalar, site);
        }
    }

    internal void Write(ReadOnlySpan<int> scalars, Site site)
    {
        int index = count;
        if (scalars.Length < limit - index && MayAppend)
        {
            scalars.CopyTo(buffer.AsSpan(index));
            count = index + scalars.Length;
        }
        else
        {
            WriteSlowly(scalars, site);
        }
    }

    internal void Write(string text, Site site)
    {
        int index = count;
        if (text.Length < limit - index && MayAppend)
        {
            count = index + Utf16Codec.Decode(text, buffer.AsSpan(index));
        }
        else
        {
            int[] scalars = new int[text.Length];
            WriteSlowly(scalars.AsSpan(0, Utf16Codec.Decode(text, scalars)), site);
        }
    }

    private protected override void Collect(int start, int length, Site site) =>
        PassOn(buffer.AsSpan(start, length), site);

    [MethodImpl(MethodImplOptions.NoInlining)]
    private void WriteSlowly(int scalar, Site site) => WriteSlowly(new ReadOnlySpan<int>(in scalar), site);

    private void WriteSlowly(ReadOnlySpan<int> scalars, Site site)
    {
        lock (this)
        {
            RequireOpen(site);
            if (Device is null && MayAppend)
            {
                Grow(ref buffer, scalars.Length, site);
                Write(scalars, site);
                return;
            }

            if (buffering == Buffering.None)
            {
                ConsolePorts.Flush(site);
            }

            Collect(site);
            PassOn(scalars, site);
            IsMidLine = scalars is [.., int last] ? last != '\n' : IsMidLine;
            if (buffering == Buffering.None || (buffering == Buffering.Line && scalars.Contains('\n')))
            {
                Flush(site);
            }
            else
            {
                EndWrite(buffer.Length, site);
            }
        }
    }

    private void PassOn(ReadOnlySpan<int> scalars, Site site)
    {
        if (Device is null)
        {
            (merged ??= new()).Write(scalars);
            return;
        }

        while (!scalars.IsEmpty)
        {
            int length = Math.Min(scalars.Length, DeviceCapacity);
            Commit(Utf8Codec.Encode(scalars[..length], Room), site);
            scalars = scalars[length..];
        }
    }
}
