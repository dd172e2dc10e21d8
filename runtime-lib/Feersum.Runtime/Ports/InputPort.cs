using System;
using System.Runtime.CompilerServices;
using System.Threading;
using System.Threading.Tasks;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>A textual or binary input port.</summary>
/// <remarks>
/// Any thread may read from it, and each read gets input that no other does. The first to read takes single characters
/// or bytes from the buffer with no lock, until another reads too. All else is done under <see cref="Hold"/>.
/// </remarks>
public abstract class InputPort : Port
{
    /// <summary>What reading one character or byte gives at the end of the input.</summary>
    internal const int End = -1;

    private Bias bias;
    private readonly Waiting waiting;

    /// <param name="isBuffered">Whether it may take bytes from the device before they are needed.</param>
    private protected InputPort(Device? device, bool isBuffered)
        : base(device) => waiting = device is not null && isBuffered ? device.Waiting : Waiting.Never;

    /// <summary>Whether the running code is to <see cref="Gather"/> what it wants before it reads.</summary>
    internal bool ShouldGather
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        get => waiting != Waiting.Never && (waiting == Waiting.Freely || Machine.Current.GainsByWaiting);
    }

    internal override Held Hold()
    {
        // Halves that share a position each use the other, so they share a lock too.
        object gate = Whole is { Device.CanMove: true } whole ? whole.Output : this;
        Monitor.Enter(gate);
        if (!Reach.IsOnlyScheme)
        {
            Runners.Note(Machine.CurrentRunner);
            bias.Claim(Runners.Current);
        }

        return new(gate);
    }

    /// <summary>
    /// Takes from the device what it has ready, until the buffer has all that a read needs. Gives null then, and
    /// otherwise a task that ends when there may be more. The caller holds the port.
    /// </summary>
    internal abstract Task? Gather(Need need, Site site);

    /// <summary>Moves the device back over what has been read ahead, and forgets that. The device can move.</summary>
    internal abstract void GiveBack(Site site);

    /// <summary>Moves what is unread to the start of the buffer, or of a new one, with room after it.</summary>
    private protected static T[] WithRoom<T>(T[] buffer, Range unread, int room, Site site)
    {
        Span<T> kept = buffer.AsSpan(unread);
        long wanted = (long)kept.Length + room;
        T[] target = wanted <= buffer.Length && buffer.Length <= 8 * wanted
            ? buffer
            : new T[Bounds.Size(wanted + kept.Length, Unsafe.SizeOf<T>(), site)];
        if (target != buffer || unread.Start.Value > 0)
        {
            kept.CopyTo(target);
        }

        return target;
    }

    /// <summary>If this succeeds, the buffer is the caller's until <see cref="LeaveBuffer"/>.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private protected bool TryUseBuffer() => Reach.IsOnlyScheme || bias.TryEnter(Runners.Current);

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private protected void LeaveBuffer()
    {
        if (!Reach.IsOnlyScheme)
        {
            bias.Exit();
        }
    }
}

/// <summary>
/// What a read takes, unless the input ends first: so many characters or bytes, or one of the constants.
/// </summary>
internal enum Need : long
{
    Datum = -3,

    /// <summary>A line that LF, CR or CRLF ends.</summary>
    Line = -2,
    LineToFeed = -1,
    One = 1,
}
