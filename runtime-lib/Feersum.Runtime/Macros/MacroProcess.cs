using System;
using System.IO;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Threading;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>
/// The process in which a build's transformers run. Each message on its standard input and output follows its length,
/// as a little-endian 32-bit number. A report has <see cref="Marker"/> before that.
/// </summary>
internal sealed class MacroProcess : MacroRunner
{
    /// <summary>The exit code that says that a task took too long.</summary>
    private const int TimeoutExitCode = 3;

    /// <summary>No UTF-8 has it, so the compiler can pass on what a transformer writes to the same pipe.</summary>
    private const byte Marker = 0xFF;

    private const long Idle = long.MaxValue;

    private readonly Device input = StandardDevice.Open(StandardDevice.Input);
    private readonly Device output = StandardDevice.Open(StandardDevice.Output);
    private bool isConfined;
    private string compilerPath = "";
    private long deadline = Idle;

    /// <summary>The first message has the settings. It returns when its input closes.</summary>
    public void Serve()
    {
        new Thread(Watch) { IsBackground = true }.Start();
        var settings = new WireReader(Receive() ?? [0, 0, 0]);
        long milliseconds = settings.Wide();
        isConfined = settings.Flag();
        compilerPath = settings.Text();
        while (Receive() is { } task)
        {
            Volatile.Write(ref deadline, Environment.TickCount64 + milliseconds);
            byte[] report = Perform(task);
            Volatile.Write(ref deadline, Idle);
            Send(report);
        }
    }

    public override object Call(Procedure procedure, object[] arguments) => Machine.ForHost().Run(procedure, arguments);

    public override bool IsFailureOfMacro(Exception exception) => true;

    /// <summary>The whole task runs in the sandbox, and so do the libraries that it starts.</summary>
    protected override byte[] Perform(Expansion expansion, WireReader task)
    {
        MacroSandbox sandbox = expansion.Session.Sandbox!;
        Machine machine = new(Limits.HostBudget) { HasHost = true, Sandbox = sandbox, Evaluator = sandbox.Evaluator };
        object report = machine.Run(new Work(_ => expansion.Perform(task)), []);
        sandbox.FlushFiles();
        return (byte[])report;
    }

    protected override MacroSession NewSession(string name)
    {
        var libraries = new LibraryContext(null);
        var compiler = new CompilerSession(compilerPath, ["engine"]);
        return new(libraries, name.Substring(0, 6)) { Sandbox = new MacroSandbox(isConfined, compiler, libraries) };
    }

    protected override byte[] Exchange(byte[] report)
    {
        Send(report);
        return Receive() ?? throw new MacroExit();
    }

    /// <summary>The console's own streams belong to the compiler.</summary>
    protected override void ExpectDotNet()
    {
        ConsolePorts.YieldToDotNet();
        Console.SetOut(Console.Error);
        Console.SetIn(TextReader.Null);
    }

    /// <summary>Has another core compile what a task needs last, while this one compiles what it needs first.</summary>
    private static void WarmUp()
    {
        const BindingFlags Own = BindingFlags.DeclaredOnly | BindingFlags.Public | BindingFlags.NonPublic
            | BindingFlags.Static | BindingFlags.Instance;
        Type[] types =
        [
            typeof(SyntaxDecoder), typeof(Syntax), typeof(Pattern), typeof(Template),
            .. typeof(Template).GetNestedTypes(Own), typeof(SyntaxEncoder), typeof(SyntaxPrimitives),
        ];
        foreach (Type type in types)
        {
            foreach (MethodBase method in (MethodBase[])[.. type.GetConstructors(Own), .. type.GetMethods(Own)])
            {
                RuntimeHelpers.PrepareMethod(method.MethodHandle);
            }
        }
    }

    /// <summary>The process ends itself, so that a loop doesn't outlive a compiler that is killed.</summary>
    private void Watch()
    {
        WarmUp();
        while (Environment.TickCount64 < Volatile.Read(ref deadline))
        {
            Thread.Sleep(100);
        }

        Environment.Exit(TimeoutExitCode);
    }

    private void Send(byte[] message)
    {
        byte[] framed = new byte[5 + message.Length];
        framed[0] = Marker;
        BitConverter.GetBytes(message.Length).CopyTo(framed, 1);
        message.CopyTo(framed, 5);
        output.Write(framed, Site.None);
    }

    private byte[]? Receive() => Read(4) is { } length ? Read(BitConverter.ToInt32(length, 0)) : null;

    private byte[]? Read(int length)
    {
        byte[] bytes = new byte[length];
        for (int done = 0, count; done < length; done += count)
        {
            if ((count = input.Receive(new Span<byte>(bytes, done, length - done), Site.None)) == 0)
            {
                return null;
            }
        }

        return bytes;
    }
}
