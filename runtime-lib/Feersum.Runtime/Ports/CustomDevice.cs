using System;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>The procedures that a program has given for a custom port.</summary>
internal sealed record CustomProcedures(
    Procedure? Read, Procedure? Write, Procedure? GetPosition, Procedure? SetPosition, Procedure? Close);

/// <summary>A device whose work is done by Scheme procedures.</summary>
/// <remarks>
/// The primitives that use a port can't save their frames, so each procedure runs on a nested machine, as a callback
/// from .NET does. A raise or an escape passes out through the port as an exception. The port holds no output back,
/// so a procedure is never called by a finalizer or after the program has ended.
/// </remarks>
internal abstract class CustomDevice(string name, CustomProcedures procedures) : Device(name)
{
    /// <summary>The most bytes or characters that one call of <c>read!</c> is asked for.</summary>
    protected const int MostRead = 1024;

    private readonly CallbackOrigin? origin = CallbackOrigin.Current;

    /// <summary>The machine of the last call, unless it is running, and the one that it was nested in.</summary>
    private (Machine Nested, Machine Caller)? idle;
    private bool isReading;
    private bool isWriting;

    public override bool HasPosition => procedures.GetPosition is not null;

    public override bool CanMove => procedures.SetPosition is not null;

    public override void MoveTo(object position, Site site) => Call(procedures.SetPosition!, position);

    protected override void Close()
    {
        if (procedures.Close is { } close)
        {
            _ = Call(close);
        }
    }

    protected object GetPosition() => Call(procedures.GetPosition!);

    /// <summary>Has <c>read!</c> fill the start of a bytevector or a string, and returns how much it did.</summary>
    protected int Fill(object buffer, int most, Site site)
    {
        int count = Transfer(procedures.Read!, "read!", ref isReading, buffer, 0, most, site);

        // The procedure may have closed its port.
        Port!.RequireOpen(site);
        return count;
    }

    /// <summary>Calls <c>write!</c> until it has taken all of a bytevector or a string.</summary>
    protected void Drain(object buffer, int length, Site site)
    {
        for (int start = 0; start < length;)
        {
            int count = Transfer(procedures.Write!, "write!", ref isWriting, buffer, start, length - start, site);
            start += count > 0 ? count : throw WriteFailure("its write! procedure took nothing", site);
        }
    }

    private int Transfer(
        Procedure procedure, string role, ref bool isBusy, object buffer, int start, int most, Site site)
    {
        if (isBusy)
        {
            throw site.Error($"the port is being used by its own {role} procedure:", Port!);
        }

        isBusy = true;
        try
        {
            object result = Call(procedure, buffer, Box.Fixnum(start), Box.Fixnum(most));
            return result is long count && count >= 0 && count <= most
                ? (int)count
                : throw site.WrongType($"a count from 0 to {most} from the {role} procedure of {Name}", result);
        }
        finally
        {
            isBusy = false;
        }
    }

    /// <summary>
    /// Keeps to one machine while it can, since that lets a call resume a continuation that an earlier one captured,
    /// as a generator does.
    /// </summary>
    private object Call(Procedure procedure, params object[] arguments)
    {
        Machine caller = Machine.Current;
        if (caller.Sandbox != origin?.Sandbox)
        {
            return Machine.CallFromHost(procedure, arguments, origin);
        }

        Polling.Poll();
        Machine nested = idle is var (last, lastCaller)
            && lastCaller == caller
            && last.Interrupts == caller.Interrupts
            && last.EntryState.Winds == caller.State.Winds
                ? last
                : Machine.ForHost();
        idle = null;
        try
        {
            return nested.Run(procedure, arguments, CallbackOrigin.Current);
        }
        finally
        {
            idle = (nested, caller);
        }
    }
}

internal sealed class CustomBinaryDevice(string name, CustomProcedures procedures) : CustomDevice(name, procedures)
{
    private byte[]? received;

    protected override int Read(Span<byte> bytes, Site site)
    {
        received ??= new byte[MostRead];
        int count = Fill(received, Math.Min(bytes.Length, MostRead), site);
        received.AsSpan(0, count).CopyTo(bytes);
        return count;
    }

    public override void Write(ReadOnlySpan<byte> bytes, Site site) => Drain(bytes.ToArray(), bytes.Length, site);

    public override object Position(int offset, Site site) => GetPosition() switch
    {
        long position => Box.Fixnum(position + offset),
        var other => throw site.WrongType($"an exact integer from the get-position procedure of {Name}", other),
    };

    public override void MoveTo(object position, Site site) =>
        base.MoveTo(Box.Fixnum(Port!.Index(position, long.MaxValue, site)), site);
}

/// <summary>Its characters go to and from its port as UTF-8. No write divides one.</summary>
/// <remarks>
/// Its positions may be any values, so none can be worked out from another. If it has them, it therefore reads one
/// character at a time, and notes the position before each.
/// </remarks>
internal sealed class CustomTextualDevice(string name, CustomProcedures procedures) : CustomDevice(name, procedures)
{
    private SchemeString? received;
    private object beforeLastRead = Box.False;

    protected override int Read(Span<byte> bytes, Site site)
    {
        received ??= new(new int[HasPosition ? 1 : MostRead]);
        beforeLastRead = HasPosition ? GetPosition() : beforeLastRead;
        return Utf8Codec.Encode(received.Scalars.AsSpan(0, Fill(received, received.Scalars.Length, site)), bytes);
    }

    public override void Write(ReadOnlySpan<byte> bytes, Site site)
    {
        int[] scalars = new int[bytes.Length];
        _ = Utf8Codec.Decode(bytes, scalars, out int count);
        Drain(new SchemeString(count == scalars.Length ? scalars : scalars[..count]), count, site);
    }

    public override object Position(int offset, Site site) => offset < 0 ? beforeLastRead : GetPosition();
}
