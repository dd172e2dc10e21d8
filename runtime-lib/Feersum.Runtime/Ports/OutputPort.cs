using System;
using System.IO;
using System.Runtime.CompilerServices;
using System.Threading.Tasks;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>When a port writes to its device, apart from when its buffer is full.</summary>
internal enum Buffering
{
    Block,
    Line,

    /// <summary>At once. The console first writes what standard output holds, so that the two stay in order.</summary>
    None,
}

/// <summary>A textual or binary output port.</summary>
/// <remarks>
/// Any thread may write to a port or flush it, yet a lock for each character would cost several times the write. So
/// output takes two steps. The thread or fiber that made the port appends to the subclass's buffer with no lock, and
/// only it ever changes <see cref="count"/>. Whoever holds the lock collects from that buffer what is new, and passes
/// it on, followed by its own output. A port with no device takes the second step only once another thread has written,
/// or its position has been used.
/// </remarks>
public abstract class OutputPort : Port
{
    /// <summary>The most that may be put in <see cref="Room"/> at once.</summary>
    private protected const int RoomBytes = 16384;

    private const int BlockBytes = 4096;

    /// <summary>How far a port with no device can be moved. It leaves room in an array to write from there.</summary>
    private const int FurthestBytes = 1 << 30;

    /// <summary>How much of the buffer is filled.</summary>
    private protected volatile int count;

    /// <summary>How far the buffer may be filled without the lock. Zero sends every write down the slow path.</summary>
    private protected int limit;

    /// <summary>What has been passed on, in a port with no device.</summary>
    private protected MemoryStream? merged;

    internal readonly Buffering Buffering;

    private readonly byte[]? outgoing;
    private readonly long bufferOwner = Machine.CurrentRunner;
    private int outgoingCount;
    private int collected;

    private protected OutputPort(Device? device, Buffering buffering)
        : base(device)
    {
        Buffering = buffering;
        outgoing = device is null ? null : new byte[BlockBytes + RoomBytes];
    }

    /// <summary>A file's place among the <see cref="OpenPorts"/>.</summary>
    internal IDisposable? Listing { get; set; }

    /// <summary>Whether no bytes are waiting for the device. The console has no other buffer.</summary>
    internal bool IsEmpty => outgoingCount == 0;

    /// <summary>Whether the running code, which is writing, may append to the buffer.</summary>
    private protected bool OwnsBuffer
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        get => Reach.IsOnlyScheme || bufferOwner == Machine.CurrentRunner;
    }

    /// <summary>Where the next outgoing bytes go, before a call of <see cref="Commit"/>.</summary>
    private protected Span<byte> Room => outgoing.AsSpan(outgoingCount);

    /// <summary>How many bytes of memory each position takes, in a port with no device.</summary>
    private int UnitBytes => IsTextual ? sizeof(int) : 1;

    /// <summary>
    /// Hands buffered output to the device. If that fails, the output is dropped, so it fails only once.
    /// </summary>
    internal void Flush(Site site)
    {
        if (Device is null)
        {
            return;
        }

        lock (this)
        {
            // The next write takes the lock, and so learns if the process is ending.
            limit = 0;
            if (IsOpen)
            {
                Collect(site);
                Send(site);
            }
        }
    }

    /// <inheritdoc cref="WriteBehind.StartFlush"/>
    internal Task? StartFlush(Site site)
    {
        lock (this)
        {
            Flush(site);
            return IsOpen ? Device?.Writes?.StartFlush() : null;
        }
    }

    /// <summary>Also blocks until the device has passed on what it holds.</summary>
    internal void FlushThrough(Site site)
    {
        lock (this)
        {
            Flush(site);
            if (IsOpen)
            {
                Device?.Flush(site);
            }
        }
    }

    /// <summary>All that was written to a port with no device, at the port's position.</summary>
    internal MemoryStream Memory()
    {
        lock (this)
        {
            Collect(Site.None);
            return merged ??= new();
        }
    }

    internal override object Position(Site site)
    {
        lock (this)
        {
            Collect(site);
            return Device?.Position(outgoingCount, site) ?? Box.Fixnum(Memory().Position / UnitBytes);
        }
    }

    internal override void MoveTo(object position, Site site)
    {
        lock (this)
        {
            if (Device is null)
            {
                // The next write fills any gap, so that must be within the limits on allocation.
                long index = Index(position, FurthestBytes / UnitBytes, site);
                _ = Bounds.Size(Math.Max(index - (Memory().Length / UnitBytes), 0), UnitBytes, site);
                Memory().Position = index * UnitBytes;
                return;
            }

            Flush(site);
            Device.MoveTo(position, site);
            Coding?.NoteMove(position);
        }
    }

    private protected override void Finish(Site site)
    {
        limit = 0;
        try
        {
            Flush(site);
        }
        finally
        {
            Listing?.Dispose();
        }
    }

    /// <summary>Makes room in the buffer of a port that has no device.</summary>
    private protected void Grow<T>(ref T[] buffer, int wanted, Site site)
    {
        Array.Resize(
            ref buffer, Bounds.Size(Math.Max(2L * buffer.Length, count + 1L + wanted), Unsafe.SizeOf<T>(), site));
        limit = buffer.Length;
    }

    /// <summary>Passes on that part of the buffer.</summary>
    private protected abstract void Collect(int start, int length, Site site);

    /// <summary>Starts a write that holds the lock.</summary>
    private protected void Collect(Site site)
    {
        (int start, int end) = (collected, count);
        collected = end;
        if (bufferOwner == Machine.CurrentRunner)
        {
            count = collected = 0;
        }

        if (start < end)
        {
            Collect(start, end - start, site);
        }
    }

    /// <summary>Gives bytes to the device's buffer, or to the memory of a port that has none.</summary>
    private protected void PassOn(ReadOnlySpan<byte> bytes, Site site)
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

    private protected void Commit(int length, Site site)
    {
        outgoingCount += length;
        if (outgoingCount >= BlockBytes)
        {
            Send(site);
        }
    }

    /// <summary>Ends a write that holds the lock, and lets later ones use a buffer of this capacity.</summary>
    /// <param name="endsLine">Whether the port is buffered by lines, and the write has ended one.</param>
    private protected void EndWrite(int capacity, bool endsLine, Site site)
    {
        if (Buffering == Buffering.None || endsLine || (Device is not null && !Shutdown.MayHoldBack()))
        {
            Flush(site);
        }
        else
        {
            limit = capacity;
        }
    }

    private void Send(Site site)
    {
        try
        {
            if (outgoingCount > 0)
            {
                Device!.Write(outgoing.AsSpan(0, outgoingCount), site);
            }
        }
        finally
        {
            // Not before, or another thread could find the port empty and let .NET code write ahead of this.
            outgoingCount = 0;
        }
    }
}
