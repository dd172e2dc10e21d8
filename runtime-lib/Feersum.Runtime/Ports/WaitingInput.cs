using System;
using System.Runtime.CompilerServices;
using System.Threading.Tasks;

namespace Feersum.CompilerServices;

/// <summary>
/// The forms of <see cref="Input"/>'s primitives that hold no thread while they wait. Each waits until the port's
/// buffer has all that it needs, and only then reads. So one that is cancelled has taken nothing.
/// </summary>
public static class WaitingInput
{
    [WaitingForm("read")]
    public static object? Read(Site site, int budget) => Read(CurrentPorts.TextualInput(site), site, budget);

    [WaitingForm("read")]
    public static object? Read(TextualInputPort port, Site site, int budget) =>
        When(port, Need.Datum, static (port, _, site) => Input.Read(port, site), site, budget);

    [WaitingForm("read-char")]
    public static object? ReadCharacter(Site site, int budget) =>
        ReadCharacter(CurrentPorts.TextualInput(site), site, budget);

    [WaitingForm("read-char")]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static object? ReadCharacter(TextualInputPort port, Site site, int budget) => port.ShouldGather
        ? When(port, Need.One, static (port, _, site) => Input.ReadCharacter(port, site), site, budget)
        : Input.ReadCharacter(port, site);

    [WaitingForm("peek-char")]
    public static object? PeekCharacter(Site site, int budget) =>
        PeekCharacter(CurrentPorts.TextualInput(site), site, budget);

    [WaitingForm("peek-char")]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static object? PeekCharacter(TextualInputPort port, Site site, int budget) => port.ShouldGather
        ? When(port, Need.One, static (port, _, site) => Input.PeekCharacter(port, site), site, budget)
        : Input.PeekCharacter(port, site);

    [WaitingForm("read-line")]
    public static object? ReadLine(Site site, int budget) => ReadLine(CurrentPorts.TextualInput(site), site, budget);

    [WaitingForm("read-line")]
    public static object? ReadLine(TextualInputPort port, Site site, int budget) =>
        When(port, Need.Line, static (port, _, site) => Input.ReadLine(port, site), site, budget);

    [WaitingForm("get-line")]
    public static object? GetLine(TextualInputPort port, Site site, int budget) =>
        When(port, Need.LineToFeed, static (port, _, site) => Input.GetLine(port, site), site, budget);

    [WaitingForm("read-string")]
    public static object? ReadString(long count, Site site, int budget) =>
        ReadString(count, CurrentPorts.TextualInput(site), site, budget);

    [WaitingForm("read-string")]
    public static object? ReadString(long count, TextualInputPort port, Site site, int budget) => When(
        port, Count(count, site), static (port, need, site) => Input.ReadString((long)need, port, site), site, budget);

    [WaitingForm("get-string-n")]
    public static object? GetString(TextualInputPort port, long count, Site site, int budget) =>
        ReadString(count, port, site, budget);

    [WaitingForm("get-string-all")]
    public static object? GetString(TextualInputPort port, Site site, int budget) =>
        ReadString(long.MaxValue, port, site, budget);

    [WaitingForm("get-string-n!")]
    public static object? GetInto(
        TextualInputPort port, SchemeString text, long start, long count, Site site, int budget)
    {
        var need = (Need)Bounds.Slice(text.Scalars, start, Input.RangeEnd(start, count, site), site).Length;
        return When(port, need, (port, _, site) => Input.GetInto(port, text, start, count, site), site, budget);
    }

    [WaitingForm("port-eof?")]
    public static object? IsAtEnd(InputPort port, Site site, int budget) =>
        When(port, Need.One, static (port, _, site) => Box.Boolean(Input.IsAtEnd(port, site)), site, budget);

    [WaitingForm("read-u8")]
    public static object? ReadByte(Site site, int budget) => ReadByte(CurrentPorts.BinaryInput(site), site, budget);

    [WaitingForm("read-u8")]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static object? ReadByte(BinaryInputPort port, Site site, int budget) => port.ShouldGather
        ? When(port, Need.One, static (port, _, site) => Input.ReadByte(port, site), site, budget)
        : Input.ReadByte(port, site);

    [WaitingForm("peek-u8")]
    public static object? PeekByte(Site site, int budget) => PeekByte(CurrentPorts.BinaryInput(site), site, budget);

    [WaitingForm("peek-u8")]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static object? PeekByte(BinaryInputPort port, Site site, int budget) => port.ShouldGather
        ? When(port, Need.One, static (port, _, site) => Input.PeekByte(port, site), site, budget)
        : Input.PeekByte(port, site);

    [WaitingForm("read-bytevector")]
    public static object? ReadBytes(long count, Site site, int budget) =>
        ReadBytes(count, CurrentPorts.BinaryInput(site), site, budget);

    [WaitingForm("read-bytevector")]
    public static object? ReadBytes(long count, BinaryInputPort port, Site site, int budget) => When(
        port, Count(count, site), static (port, need, site) => Input.ReadBytes((long)need, port, site), site, budget);

    [WaitingForm("read-bytevector!")]
    public static object? ReadInto(byte[] bytes, Site site, int budget) =>
        ReadInto(bytes, CurrentPorts.BinaryInput(site), site, budget);

    [WaitingForm("read-bytevector!")]
    public static object? ReadInto(byte[] bytes, BinaryInputPort port, Site site, int budget) =>
        ReadInto(bytes, port, 0, site, budget);

    [WaitingForm("read-bytevector!")]
    public static object? ReadInto(byte[] bytes, BinaryInputPort port, long start, Site site, int budget) =>
        ReadInto(bytes, port, start, bytes.Length, site, budget);

    [WaitingForm("read-bytevector!")]
    public static object? ReadInto(byte[] bytes, BinaryInputPort port, long start, long end, Site site, int budget)
    {
        var need = (Need)Bounds.Slice(bytes, start, end, site).Length;
        return When(port, need, (port, _, site) => Input.ReadInto(bytes, port, start, end, site), site, budget);
    }

    [WaitingForm("get-bytevector-n")]
    public static object? GetBytes(BinaryInputPort port, long count, Site site, int budget) =>
        ReadBytes(count, port, site, budget);

    [WaitingForm("get-bytevector-all")]
    public static object? GetBytes(BinaryInputPort port, Site site, int budget) =>
        ReadBytes(long.MaxValue, port, site, budget);

    [WaitingForm("get-bytevector-some")]
    public static object? GetSomeBytes(BinaryInputPort port, Site site, int budget) =>
        When(port, Need.One, static (port, _, site) => Input.GetSomeBytes(port, site), site, budget);

    [WaitingForm("get-bytevector-n!")]
    public static object? GetInto(BinaryInputPort port, byte[] bytes, long start, long count, Site site, int budget) =>
        ReadInto(bytes, port, start, Input.RangeEnd(start, count, site), site, budget);

    private static Need Count(long count, Site site) => (Need)Input.Count(count, site);

    /// <summary>It holds the port from the look to the read, so that no other reader can come between.</summary>
    private static object? When<TPort>(
        TPort port, Need need, Func<TPort, Need, Site, object> read, Site site, int budget)
        where TPort : InputPort
    {
        if (!port.ShouldGather)
        {
            return read(port, need, site);
        }

        Task? pending;
        using (port.Hold())
        {
            if ((pending = port.Gather(need, site)) is null)
            {
                return read(port, need, site);
            }
        }

        return new Arriving<TPort>(pending, port, need, read).Perform(site, budget);
    }

    private sealed class Arriving<TPort>(Task pending, TPort port, Need need, Func<TPort, Need, Site, object> read)
        : TaskWait(pending)
        where TPort : InputPort
    {
        /// <summary>
        /// A thread that blocks comes here from inside its last try, so it unwinds, or its stack would grow with the
        /// input.
        /// </summary>
        protected override unsafe object? Conclude(object outcome, int budget) => Machine.Current.CanSuspend
            ? TryAgain(budget)
            : Unwinding.Save1((nint)(delegate*<Frame, object, int, object?>)&ResumeTrying, Site, this);

        /// <summary>The read that failed is the next reader's to hear of.</summary>
        protected override object? ConcludeCancelled(Scope cancelled, int budget) => cancelled.Raise(Site);

        private static object? ResumeTrying(Frame frame, object _, int budget) =>
            ((Arriving<TPort>)((Frame1)frame).A).TryAgain(budget);

        private object? TryAgain(int budget) => When(port, need, read, Site, budget);
    }
}
