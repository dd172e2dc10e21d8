using System;
using System.Numerics;
using System.Threading;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>A Scheme port. Each is textual or binary, never both.</summary>
public abstract class Port
{
    /// <summary>The port of which this is one half, if any. A program sees only that one.</summary>
    internal InputOutputPort? Whole;

    /// <summary>How a textual port's characters are its device's bytes. Plain UTF-8 output has none.</summary>
    internal Coding? Coding;

    private protected Port(Device? device)
    {
        Device = device;
        device?.Port = this;
    }

    internal bool IsOpen { get; private set; } = true;

    /// <summary>Where the bytes come from or go. A port over a string or a bytevector has none.</summary>
    internal Device? Device { get; }

    internal abstract bool IsTextual { get; }

    /// <summary>The place of the next byte or character. The port is open, and its device has positions.</summary>
    internal abstract object Position(Site site);

    /// <summary>The port is open, and its device can move.</summary>
    internal abstract void MoveTo(object position, Site site);

    /// <summary>Closes the port even if its last output can't be written. Closing again does nothing.</summary>
    internal void Close(Site site) => (Whole ?? this).Close(Device, site);

    /// <summary>Closes the port, but leaves its device open.</summary>
    internal void Release(Site site) => Close(null, site);

    /// <summary>Keeps every other thread out, until the result is disposed of.</summary>
    internal virtual Held Hold()
    {
        Monitor.Enter(this);
        return new(this);
    }

    internal void RequireOpen(Site site)
    {
        if (!IsOpen)
        {
            throw site.WrongType("an open port", Whole ?? this);
        }
    }

    /// <summary>Checks a position that counts bytes or characters.</summary>
    internal long Index(object position, long most, Site site) =>
        position is long index && index >= 0 && index <= most ? index : throw InvalidPosition(position, site);

    internal Exception InvalidPosition(object position, Site site) => position is long or BigInteger
        ? site.Error(ErrorKind.File, "the port has no such position:", position)
            .With(ConditionTypes.IoInvalidPosition, position)
            .With(ConditionTypes.IoPort, Whole ?? this)
        : site.WrongType("a position of the port", position);

    /// <summary>
    /// Sends every later use down the slow path, which finds the port closed, and writes what is left.
    /// </summary>
    private protected abstract void Finish(Site site);

    private protected string Describe(string kind) => Device is null ? $"#<{kind}>" : $"#<{kind} {Device.Name}>";

    private void Close(Device? device, Site site)
    {
        using (Hold())
        {
            if (!IsOpen)
            {
                return;
            }

            try
            {
                Finish(site);
            }
            finally
            {
                IsOpen = false;
                device?.Shut();
            }
        }
    }

    internal readonly ref struct Held(object gate)
    {
        public void Dispose() => Monitor.Exit(gate);
    }
}
