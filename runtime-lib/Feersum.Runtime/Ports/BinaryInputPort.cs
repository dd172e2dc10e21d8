using System;
using System.IO;
using System.Runtime.CompilerServices;
using System.Threading.Tasks;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>A port that reads bytes from memory or from a device.</summary>
public sealed class BinaryInputPort : InputPort
{
    private const int DeviceCapacity = 16384;

    private readonly bool isBuffered = true;
    private byte[] buffer;
    private int position;
    private int end;

    // A terminal or a custom port reports the end of input once, so a peek has to keep it for the next read.
    private bool endWasPeeked;

    internal BinaryInputPort(byte[] bytes)
        : base(null, isBuffered: true)
    {
        buffer = bytes;
        end = bytes.Length;
    }

    /// <param name="isBuffered">Whether it may take bytes from the device before they are needed.</param>
    internal BinaryInputPort(Device device, bool isBuffered = true)
        : base(device, isBuffered)
    {
        buffer = new byte[DeviceCapacity];
        this.isBuffered = isBuffered;
    }

    internal override bool IsTextual => false;

    public override string ToString() => Describe("binary-input-port");

    /// <summary>The port as .NET wants it.</summary>
    public static implicit operator Stream(BinaryInputPort port) => PortViews.Of(port, new PortStream(port, null));

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal int Read(Site site) => Next(consume: true, site);

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal int Peek(Site site) => Next(consume: false, site);

    /// <summary>
    /// Takes at least one byte, unless the input has ended or none is wanted. The next read overwrites them, so the
    /// caller holds the port.
    /// </summary>
    internal ReadOnlySpan<byte> ReadSome(long most, Site site)
    {
        RequireOpen(site);
        if (most == 0 || (position == end && !Fill(most, site)))
        {
            return [];
        }

        ReadOnlySpan<byte> bytes = buffer.AsSpan(position, (int)Math.Min(most, end - position));
        position += bytes.Length;
        return bytes;
    }

    internal bool IsReady(Site site)
    {
        using Held held = Hold();
        RequireOpen(site);
        return position < end || endWasPeeked || Device is null || Device.IsReady;
    }

    internal override Task? Gather(Need need, Site site)
    {
        while (IsOpen && !endWasPeeked && end - position < (long)need)
        {
            Whole?.BeforeReading(site);
            if (Device!.WhenReady() is { } pending)
            {
                return pending;
            }

            (buffer, end, position) = (WithRoom(buffer, position..end, DeviceCapacity, site), end - position, 0);
            int count = Device.Receive(buffer.AsSpan(end), site);
            (end, endWasPeeked) = (end + count, count == 0);
        }

        return null;
    }

    /// <summary>A port that reads on from here, for use once this one has been released.</summary>
    internal TextualInputPort Transcode(Coding coding) =>
        Device is null
            ? new(new MemoryDevice(new MemoryStream(buffer) { Position = position }), coding, [], isBuffered)
            : new(Device, coding, buffer.AsSpan(position..end), isBuffered, endWasPeeked);

    internal override object Position(Site site) => Device?.Position(position - end, site) ?? Box.Fixnum(position);

    internal override void MoveTo(object position, Site site)
    {
        if (Device is null)
        {
            this.position = (int)Index(position, end, site);
            return;
        }

        Device.MoveTo(position, site);
        (this.position, endWasPeeked) = (end, false);
    }

    internal override void GiveBack(Site site)
    {
        if (position < end || endWasPeeked)
        {
            MoveTo(Position(site), site);
        }
    }

    private protected override void Finish(Site site) => position = end;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private int Next(bool consume, Site site)
    {
        if (TryUseBuffer())
        {
            int next = position < end ? buffer[consume ? position++ : position] : End;
            LeaveBuffer();
            if (next != End)
            {
                return next;
            }
        }

        return NextSlowly(consume, site);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private int NextSlowly(bool consume, Site site)
    {
        using Held held = Hold();
        if (position < end || Fill(1, site))
        {
            return buffer[consume ? position++ : position];
        }

        // A file can be asked again, and may have grown by then.
        endWasPeeked = !consume && Device is not (null or FileDevice);
        return End;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private bool Fill(long wanted, Site site)
    {
        RequireOpen(site);
        if (Device is null || endWasPeeked)
        {
            return endWasPeeked = false;
        }

        Whole?.BeforeReading(site);
        end = Device.Receive(isBuffered || wanted > buffer.Length ? buffer : buffer.AsSpan(0, (int)wanted), site);
        position = 0;
        return end > 0;
    }
}
