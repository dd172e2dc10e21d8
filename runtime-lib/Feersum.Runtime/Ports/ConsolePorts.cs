using System.Text;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>
/// The three standard ports of the process, or of a sandbox. Each is made on first use, and any thread may use it.
/// </summary>
internal static class ConsolePorts
{
    private static TextualInputPort? input;
    private static TextualOutputPort? output;
    private static TextualOutputPort? error;

    public static TextualInputPort Input => Sandbox.Current?.Input ?? ProcessInput;

    /// <summary>The process's standard output, if anything has used it.</summary>
    public static OutputPort? ProcessOutput => output;

    public static TextualOutputPort Output =>
        Sandbox.Current?.Output ?? output ?? OpenOutput(ref output, StandardDevice.Output);

    public static TextualOutputPort Error =>
        Sandbox.Current?.Error ?? error ?? OpenOutput(ref error, StandardDevice.Error);

    private static TextualInputPort ProcessInput => input ?? OpenInput();

    /// <summary>Writes what standard output holds. Standard error never holds anything.</summary>
    public static void Flush(Site site = Site.None)
    {
        if (Sandbox.Current is { } sandbox)
        {
            sandbox.Output.Flush(site);
        }
        else
        {
            FlushProcessOutput(site);
        }
    }

    /// <summary>
    /// Keeps Scheme's use of the process's console in order with that of the .NET code that is about to run.
    /// </summary>
    public static void YieldToDotNet()
    {
        _ = Once.HasSharedInput;
        if (output is { IsEmpty: false })
        {
            FlushProcessOutput(Site.None);
        }
    }

    /// <summary>Displays no text on a spare port, so that the JIT compiles what most programs will soon need.</summary>
    public static void WarmUp()
    {
        TextualOutputPort spare = new(StandardDevice.Open(StandardDevice.Output), Buffering.Block, isConsole: true);
        Printer.Print(new SchemeString(""), PrintStyle.Display, spare, Site.None);
    }

    /// <summary>Writes to standard error at once, even if its port is closed.</summary>
    public static void WriteError(string text) => Error.Device?.Write(Encoding.UTF8.GetBytes(text), Site.None);

    /// <summary>Any thread may call this, so there may be no driver to take the news of a closed pipe.</summary>
    private static void FlushProcessOutput(Site site)
    {
        try
        {
            output?.Flush(site);
        }
        catch (ClosedPipe) when (Machine.Running is not { Sandbox: null })
        {
            Ending.Exit(ExitCodes.ClosedPipe);
        }
    }

    private static TextualInputPort OpenInput()
    {
        lock (typeof(ConsolePorts))
        {
            return input ??= OpenInput(StandardDevice.Open(StandardDevice.Input));
        }
    }

    /// <summary>
    /// A terminal gives a line at a time, so there .NET keeps its own reader, which can also read keys.
    /// </summary>
    private static TextualInputPort OpenInput(Device device) =>
        Reach.IsOnlyScheme || device.IsTerminal ? new(device, isConsole: true) : SharedInput.Open(device);

    private static TextualOutputPort OpenOutput(ref TextualOutputPort? port, int descriptor)
    {
        Device device = StandardDevice.Open(descriptor);
        Buffering buffering = descriptor == StandardDevice.Error ? Buffering.None
            : device.IsTerminal ? Buffering.Line
            : Buffering.Block;
        lock (typeof(ConsolePorts))
        {
            return port ??= new TextualOutputPort(device, buffering, isConsole: true);
        }
    }

    /// <summary>
    /// Opens a program's input before any .NET code can read ahead in it. Optimized code is left with nothing of this.
    /// </summary>
    private static class Once
    {
        public static readonly bool HasSharedInput = Process.IsProgram && !Reach.IsOnlyScheme && ProcessInput.IsOpen;
    }
}
