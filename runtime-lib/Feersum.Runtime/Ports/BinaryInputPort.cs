using System;
using System.Runtime.CompilerServices;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>A port that reads bytes from memory or from a device.</summary>
public sealed class BinaryInputPort : InputPort
{
    private const int DeviceCapacity = 16384;

    private readonly byte[] buffer;
    private int position;
    private int end;

    internal BinaryInputPort(byte[] bytes)
        : base(null)
    {
        buffer = bytes;
        end = bytes.Length;
    }

    internal BinaryInputPort(Device device)
        : base(device) => buffer = new byte[DeviceCapacity];

    public override string ToString() => Describe("binary-input-port");

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal int Read(Site site) => position < end || Fill(site) ? buffer[position++] : End;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal int Peek(Site site) => position < end || Fill(site) ? buffer[position] : End;

    /// <summary>
    /// Takes at least one byte, unless the input has ended or none is wanted. The next read overwrites them.
    /// </summary>
    internal ReadOnlySpan<byte> ReadSome(long most, Site site)
    {
        RequireOpen(site);
        if (most == 0 || (position == end && !Fill(site)))
        {
            return [];
        }

        ReadOnlySpan<byte> bytes = buffer.AsSpan(position, (int)Math.Min(most, end - position));
        position += bytes.Length;
        return bytes;
    }

    internal bool IsReady(Site site)
    {
        RequireOpen(site);
        return position < end || Device is null || Device.IsReady;
    }

    private protected override void Finish(Site site) => position = end;

    [MethodImpl(MethodImplOptions.NoInlining)]
    private bool Fill(Site site)
    {
        RequireOpen(site);
        end = Device?.Read(buffer, site) ?? 0;
        position = 0;
        return end > 0;
    }
}
