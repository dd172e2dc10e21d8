using System;
using System.Runtime.InteropServices;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>
/// Standard input, output or error. On Unix this calls the system directly: <see cref="Console"/> is slow
/// to start, writes escape codes to a terminal and hides a closed pipe.
/// </summary>
internal sealed unsafe class StandardDevice : Device
{
    public const int Input = 0;
    public const int Output = 1;
    public const int Error = 2;

    private const int Interrupted = 4;
    private const int BrokenPipe = 32;
    private const short Readable = 1;
    private const short Writable = 4;
    private const int Forever = -1;

    private readonly int descriptor;

    private StandardDevice(int descriptor, string name)
        : base(name) => this.descriptor = descriptor;

    public override Waiting Waiting => Waiting.OnAThread;

    public override bool IsTerminal => isatty(descriptor) == 1;

    public static int WouldBlock => OperatingSystem.IsLinux() ? 11 : 35;

    protected override bool HasInput => Poll(Readable, 0);

    protected override bool IsSurelyReady => HasInput;

    public static Device Open(int descriptor)
    {
        string name = descriptor == Input ? "standard input"
            : descriptor == Output ? "standard output"
            : "standard error";
        return OperatingSystem.IsWindows()
            ? WindowsDevice.Open(descriptor, name)
            : new StandardDevice(descriptor, name);
    }

    protected override int Read(Span<byte> bytes, Site site)
    {
        fixed (byte* start = bytes)
        {
            nint count;
            while ((count = read(descriptor, start, bytes.Length)) < 0)
            {
                Recover(Readable, site);
            }

            return (int)count;
        }
    }

    public override void Write(ReadOnlySpan<byte> bytes, Site site)
    {
        fixed (byte* start = bytes)
        {
            for (nint done = 0; done < bytes.Length;)
            {
                nint count = write(descriptor, start + done, bytes.Length - done);
                if (count >= 0)
                {
                    done += count;
                }
                else if (WasPipeClosed())
                {
                    Ending.NoteClosedPipe();
                    return;
                }
                else
                {
                    Recover(Writable, site);
                }
            }
        }
    }

    [DllImport("libc", SetLastError = true)]
    private static extern nint read(int descriptor, byte* bytes, nint count);

    [DllImport("libc", SetLastError = true)]
    private static extern nint write(int descriptor, byte* bytes, nint count);

    [DllImport("libc")]
    private static extern int isatty(int descriptor);

    [DllImport("libc")]
    private static extern int poll(PollRequest* requests, nuint count, int milliseconds);

    // In a method of its own, so that a program whose writes succeed needn't load the assembly of Marshal.
    private static bool WasPipeClosed() => Marshal.GetLastPInvokeError() == BrokenPipe;

    /// <summary>Returns only if the call that just failed is worth making again.</summary>
    private void Recover(short awaited, Site site)
    {
        int error = Marshal.GetLastPInvokeError();
        if (error == WouldBlock)
        {
            _ = Poll(awaited, Forever);
        }
        else if (error != Interrupted)
        {
            string cause = Marshal.GetPInvokeErrorMessage(error);
            throw awaited == Readable ? ReadFailure(cause, site) : WriteFailure(cause, site);
        }
    }

    private bool Poll(short awaited, int milliseconds)
    {
        var request = new PollRequest { Descriptor = descriptor, Awaited = awaited, Found = 0 };
        return poll(&request, 1, milliseconds) > 0;
    }

    private struct PollRequest
    {
        public int Descriptor;
        public short Awaited;
        public short Found;
    }

    private sealed class WindowsDevice(string name, System.IO.Stream stream, bool isTerminal)
        : StreamDevice(name, stream)
    {
        public override bool IsTerminal => isTerminal;

        public static WindowsDevice Open(int descriptor, string name) => descriptor switch
        {
            Input => new(name, Console.OpenStandardInput(), !Console.IsInputRedirected),
            Output => new(name, Console.OpenStandardOutput(), !Console.IsOutputRedirected),
            _ => new(name, Console.OpenStandardError(), !Console.IsErrorRedirected),
        };
    }
}
