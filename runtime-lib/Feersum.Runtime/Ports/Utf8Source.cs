using System;
using System.Buffers;
using System.Text;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>The characters of a device that gives UTF-8, without a leading byte order mark.</summary>
internal sealed class Utf8Source(Device device)
{
    /// <summary>The most characters that one read gives.</summary>
    public const int Capacity = 8192;

    private readonly byte[] bytes = GC.AllocateUninitializedArray<byte>(Capacity);
    private int start;
    private int end;
    private bool isAtStart = true;

    public bool IsReady => device.IsReady || NextStatus(out _) != OperationStatus.NeedMoreData;

    /// <summary>
    /// Waits for at least one character, or for the end of the input. Fails if the next bytes aren't
    /// UTF-8, and skips them.
    /// </summary>
    public bool TryRead(Span<int> scalars, out int count, Site site)
    {
        count = 0;
        OperationStatus status;
        int length;
        while ((status = NextStatus(out length)) == OperationStatus.NeedMoreData && Receive(site))
        {
            SkipByteOrderMark();
        }

        if (status != OperationStatus.Done)
        {
            start += length;
            return length == 0;
        }

        isAtStart = false;
        start += Utf8Codec.Decode(bytes.AsSpan(start..end), scalars, out count);
        return true;
    }

    private OperationStatus NextStatus(out int length) =>
        Rune.DecodeFromUtf8(bytes.AsSpan(start..end), out _, out length);

    private bool Receive(Site site)
    {
        bytes.AsSpan(start..end).CopyTo(bytes);
        end -= start;
        start = 0;
        int received = device.Read(bytes.AsSpan(end), site);
        end += received;
        return received > 0;
    }

    private void SkipByteOrderMark()
    {
        if (isAtStart && bytes.AsSpan(start..end).StartsWith(Encoding.UTF8.Preamble))
        {
            start += Encoding.UTF8.Preamble.Length;
            isAtStart = false;
        }
    }
}
