using System;
using System.IO;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>A port that collects characters in memory, or writes them to a device.</summary>
public sealed class TextualOutputPort : OutputPort
{
    private const int InitialCapacity = 32;
    private const int DeviceCapacity = RoomBytes / Utf8Codec.MostBytesPerScalar;

    private int[] buffer;

    internal TextualOutputPort()
        : base(null, Buffering.Block)
    {
        buffer = new int[InitialCapacity];
        limit = InitialCapacity;
    }

    internal TextualOutputPort(Device device, Buffering buffering, bool isConsole, Coding? coding = null)
        : base(device, buffering)
    {
        IsConsole = isConsole;
        Coding = coding;

        // With no buffer every write takes the lock, as it must if it may have to flush or to refuse a character.
        bool isDirect = isConsole || buffering != Buffering.Block || coding is { MayRefuse: true };
        buffer = new int[isDirect ? 0 : DeviceCapacity];
    }

    internal override bool IsTextual => true;

    internal bool IsConsole { get; }

    /// <summary>Whether most writes by the running thread need no lock.</summary>
    internal bool MayAppend => buffer.Length > 0 && OwnsBuffer;

    /// <summary>Whether the console was last given something other than the end of a line.</summary>
    private bool IsMidLine { get; set; }

    /// <summary>All that was written to a port with no device.</summary>
    internal ReadOnlySpan<int> Written
    {
        get
        {
            lock (this)
            {
                return merged is null ? buffer.AsSpan(0, count) : Merged();
            }
        }
    }

    public override string ToString() => Describe("textual-output-port");

    /// <summary>The port as .NET wants it.</summary>
    public static implicit operator TextWriter(TextualOutputPort port) => PortViews.Of(port, new PortWriter(port));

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
        if (index < limit && OwnsBuffer)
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
        if (scalars.Length < limit - index && OwnsBuffer)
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
        if (text.Length < limit - index && OwnsBuffer)
        {
            count = index + Utf16Codec.Decode(text, buffer.AsSpan(index));
        }
        else
        {
            int[] scalars = new int[text.Length];
            WriteSlowly(scalars.AsSpan(0, Utf16Codec.Decode(text, scalars)), site);
        }
    }

    /// <summary>Writes to the console's device, in order with its text, and even if its port is closed.</summary>
    internal void WriteBytes(ReadOnlySpan<byte> bytes, Site site)
    {
        lock (this)
        {
            if (Buffering == Buffering.None)
            {
                ConsolePorts.Flush(site);
            }

            if (!IsOpen)
            {
                Device!.Write(bytes, site);
                return;
            }

            PassOn(bytes, site);
            IsMidLine = bytes is [.., byte last] ? last != '\n' : IsMidLine;
            EndWrite(buffer.Length, Buffering == Buffering.Line && bytes.Contains((byte)'\n'), site);
        }
    }

    private protected override void Collect(int start, int length, Site site) =>
        PassOn(buffer.AsSpan(start, length), site);

    private ReadOnlySpan<int> Merged() => MemoryMarshal.Cast<byte, int>(MemoryDevice.Contents(Memory()));

    [MethodImpl(MethodImplOptions.NoInlining)]
    private void WriteSlowly(int scalar, Site site) => WriteSlowly(new ReadOnlySpan<int>(in scalar), site);

    private void WriteSlowly(ReadOnlySpan<int> scalars, Site site)
    {
        lock (this)
        {
            RequireOpen(site);
            if (Device is null && OwnsBuffer)
            {
                Grow(ref buffer, scalars.Length, site);
                Write(scalars, site);
                return;
            }

            if (Coding is not null && Coding.FindRefused(scalars) is >= 0 and int refused)
            {
                throw Refuse(scalars, refused, site);
            }

            if (IsConsole && Buffering == Buffering.None)
            {
                ConsolePorts.Flush(site);
            }

            Whole?.BeforeWriting(site);
            Collect(site);
            PassOn(scalars, site);
            IsMidLine = scalars is [.., int last] ? last != '\n' : IsMidLine;
            EndWrite(buffer.Length, Buffering == Buffering.Line && scalars.Contains('\n'), site);
        }
    }

    /// <summary>Writes what precedes a character that can't be encoded, and gives the error.</summary>
    private PrimitiveFailure Refuse(ReadOnlySpan<int> scalars, int index, Site site)
    {
        WriteSlowly(scalars[..index], site);
        object character = Box.Character(new Rune(scalars[index]));
        return site.Error(ErrorKind.File, $"{Coding!.Name} can't encode", character)
            .With(ConditionTypes.IoEncoding, Whole ?? (Port)this, character);
    }

    private void PassOn(ReadOnlySpan<int> scalars, Site site)
    {
        if (Device is null)
        {
            PassOn(MemoryMarshal.AsBytes(scalars), site);
            return;
        }

        while (!scalars.IsEmpty)
        {
            if (Coding is { IsAtMark: true })
            {
                Commit(Coding.EncodeMark(Room), site);
            }

            ReadOnlySpan<int> part = scalars[..Math.Min(scalars.Length, DeviceCapacity)];
            Commit(Coding?.Encode(part, Room) ?? Utf8Codec.Encode(part, Room), site);
            scalars = scalars[part.Length..];
        }
    }
}
