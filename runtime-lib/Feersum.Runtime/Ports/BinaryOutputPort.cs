using System;
using System.Buffers;
using System.Runtime.CompilerServices;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>A port that collects bytes in memory, or writes them to a device.</summary>
public sealed class BinaryOutputPort : OutputPort
{
    private const int InitialCapacity = 64;

    private byte[] buffer;

    /// <summary>What has been passed on, in a port with no device.</summary>
    private ArrayBufferWriter<byte>? merged;

    internal BinaryOutputPort(Device? device)
        : base(device)
    {
        buffer = new byte[device is null ? InitialCapacity : RoomBytes];
        limit = device is null ? InitialCapacity : 0;
    }

    /// <summary>All that was written to a port with no device.</summary>
    internal ReadOnlySpan<byte> Written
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

    public override string ToString() => Describe("binary-output-port");

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal void Write(byte value, Site site)
    {
        int index = count;
        if (index < limit && MayAppend)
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
        if (bytes.Length < limit - index && MayAppend)
        {
            bytes.CopyTo(buffer.AsSpan(index));
            count = index + bytes.Length;
        }
        else
        {
            WriteSlowly(bytes, site);
        }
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
            if (Device is null && MayAppend)
            {
                Grow(ref buffer, bytes.Length, site);
                Write(bytes, site);
                return;
            }

            Collect(site);
            PassOn(bytes, site);
            EndWrite(buffer.Length, site);
        }
    }

    private void PassOn(ReadOnlySpan<byte> bytes, Site site)
    {
        if (Device is null)
        {
            (merged ??= new()).Write(bytes);
            return;
        }

        while (!bytes.IsEmpty)
        {
            int length = Math.Min(bytes.Length, RoomBytes);
            bytes[..length].CopyTo(Room);
            Commit(length, site);
            bytes = bytes[length..];
        }
    }
}
