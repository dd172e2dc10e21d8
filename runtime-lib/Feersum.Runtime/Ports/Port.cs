using Feersum.CompilerServices;

namespace Feersum;

/// <summary>A Scheme port. Each is input or output, and textual or binary, never both.</summary>
public abstract class Port
{
    private protected Port(Device? device) => Device = device;

    internal bool IsOpen { get; private set; } = true;

    /// <summary>Where the bytes come from or go. A port over a string or a bytevector has none.</summary>
    internal Device? Device { get; }

    /// <summary>Closes the port even if its last output can't be written. Closing again does nothing.</summary>
    internal void Close(Site site)
    {
        lock (this)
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
                Device?.Close();
            }
        }
    }

    /// <summary>
    /// Sends every later use down the slow path, which finds the port closed, and writes what is left.
    /// </summary>
    private protected abstract void Finish(Site site);

    private protected void RequireOpen(Site site)
    {
        if (!IsOpen)
        {
            throw site.WrongType("an open port", this);
        }
    }

    private protected string Describe(string kind) => Device is null ? $"#<{kind}>" : $"#<{kind} {Device.Name}>";
}

/// <summary>A textual or binary input port.</summary>
public abstract class InputPort : Port
{
    /// <summary>What reading one character or byte gives at the end of the input.</summary>
    internal const int End = -1;

    private protected InputPort(Device? device)
        : base(device)
    {
    }
}
