using System;
using System.IO;
using System.Runtime.CompilerServices;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>A port that collects bytes in memory, or writes them to a device.</summary>
public sealed class BinaryOutputPort : OutputPort
{
    private const int InitialCapacity = 64;

    private byte[] buffer;

    internal BinaryOutputPort(Device? device, Buffering buffering = Buffering.Block)
        : base(device, buffering)
    {
        buffer = new byte[device is null ? InitialCapacity : buffering == Buffering.Block ? RoomBytes : 0];
        limit = device is null ? InitialCapacity : 0;
    }

    internal override bool IsTextual => false;

    /// <summary>All that was written to a port with no device.</summary>
    internal ReadOnlySpan<byte> Written
    {
        get
        {
            lock (this)
            {
                return merged is null ? buffer.AsSpan(0, count) : MemoryDevice.Contents(Memory());
            }
        }
    }

    public override string ToString() => Describe("binary-output-port");

    /// <summary>The port as .NET wants it.</summary>
    public static implicit operator Stream(BinaryOutputPort port) => PortViews.Of(port, new PortStream(null, port));

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal void Write(byte value, Site site)
    {
        int index = count;
        if (index < limit && OwnsBuffer)
        {
            buffer[index] = value;
            count = index + 1;
        }
        else
        {
            WriteSlowly(value, site);
        }
    }

    internal void Write(ReadOnlySpan<byte> bytes, Site site)
    {
        int index = count;
        if (bytes.Length < limit - index && OwnsBuffer)
        {
            bytes.CopyTo(buffer.AsSpan(index));
            count = index + bytes.Length;
        }
        else
        {
            WriteSlowly(bytes, site);
        }
    }

    /// <summary>A port that writes on from here, for use once this one has been released.</summary>
    internal TextualOutputPort Transcode(Coding coding, Site site)
    {
        Flush(site);
        TextualOutputPort port = Device is null
            ? new(new MemoryDevice(Memory()), Buffering.None, isConsole: false, coding)
            : new(Device, Buffering, isConsole: false, coding);
        if (Device is FileDevice { HasPosition: true })
        {
            // A byte order mark belongs only at the start of a file.
            coding.NoteMove(Position(site));
        }

        return Listing is null ? port : OpenPorts.Add(port);
    }

    private protected override void Collect(int start, int length, Site site) =>
        PassOn(buffer.AsSpan(start, length), site);

    [MethodImpl(MethodImplOptions.NoInlining)]
    private void WriteSlowly(byte value, Site site) => WriteSlowly(new ReadOnlySpan<byte>(in value), site);

    private void WriteSlowly(ReadOnlySpan<byte> bytes, Site site)
    {
        lock (this)
        {
            RequireOpen(site);
            if (Device is null && OwnsBuffer)
            {
                Grow(ref buffer, bytes.Length, site);
                Write(bytes, site);
                return;
            }

            Whole?.BeforeWriting(site);
            Collect(site);
            PassOn(bytes, site);
            EndWrite(buffer.Length, Buffering == Buffering.Line && bytes.Contains((byte)'\n'), site);
        }
    }
}
