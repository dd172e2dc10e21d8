using System;
using System.Diagnostics.CodeAnalysis;
using System.Threading;
using System.Threading.Tasks;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>
/// A device's read that goes on while nobody waits for it. If its reader is cancelled, the next one gets the bytes. The
/// lock of the device's port guards it.
/// </summary>
[SuppressMessage("Design", "CA1001", Justification = "A source with no timer and no links holds nothing.")]
internal sealed class ReadAhead(Func<byte[], CancellationToken, Task<int>> read, Func<string, Site, Exception> fail)
{
    private const int Capacity = 8192;

    private readonly byte[] buffer = new byte[Capacity];
    private readonly CancellationTokenSource closing = new();
    private Task<int>? reading;
    private int taken;

    /// <summary>Whether the last read has nothing more to give.</summary>
    public bool IsUsed => reading is null;

    public bool IsDone => reading!.IsCompleted;

    /// <summary>Ends when the read does, or the port is closed. It may fail.</summary>
    public Task Done => reading!;

    public void StartIfUsed() =>
        reading ??= Blocking.Start(() => read(buffer, closing.Token)).WaitAsync(closing.Token);

    /// <summary>Blocks until the read is done, and gives some of its bytes.</summary>
    public int Take(Span<byte> bytes, Site site)
    {
        (Task<int> finishing, int start) = (reading!, taken);
        (reading, taken) = (null, 0);
        try
        {
            int total = finishing.GetAwaiter().GetResult();
            int count = Math.Min(total - start, bytes.Length);
            buffer.AsSpan(start, count).CopyTo(bytes);
            (reading, taken) = start + count < total ? (finishing, start + count) : (null, 0);
            return count;
        }
        catch (Exception exception) when (DotNetPorts.Cause(exception) is { } cause)
        {
            throw fail(cause, site);
        }
    }

    public void Abandon() => _ = closing.CancelAsync();
}
