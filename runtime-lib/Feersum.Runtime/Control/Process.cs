using System;
using System.Threading;

namespace Feersum.CompilerServices;

/// <summary>How a program starts, and the primitives that end it.</summary>
public static unsafe class Process
{
    /// <summary>Whether the process is a Scheme program, and not a host that calls Scheme.</summary>
    internal static bool IsProgram => MainThread is not null;

    /// <summary>The thread that runs the program's top level.</summary>
    internal static Thread? MainThread { get; private set; }

    /// <summary>The body of a program's <c>Main</c>. Returns the exit code.</summary>
    public static int Run(Procedure main, bool exitWithValue)
    {
        if (AppContext.GetData(Globalization.InvariantSetting) is null)
        {
            Globalization.UseInvariantIfThereIsNoIcu();
        }

        int code = 0;
        Thread thread = MainThread = new(() => code = Ending.RunToEnd(main, exitWithValue), Limits.ProgramStackBytes);
        AppDomain.CurrentDomain.UnhandledException += Ending.EndForOtherThread;
        if (!Reach.IsOnlyScheme)
        {
            AppDomain.CurrentDomain.ProcessExit += Shutdown.OnExit;
        }

        thread.Start();

        // This thread has nothing else to do.
        ConsolePorts.WarmUp();
        if (Limits.IsHeapLimited)
        {
            MemoryReserve.KeepFor(thread);
        }

        thread.Join();
        return code;
    }

    /// <summary>
    /// Runs a standard library's body. Nothing interrupts or cancels it, since a library that fails to start is lost
    /// for good.
    /// </summary>
    public static void StartStandardLibrary(Procedure body) =>
        new Machine(Limits.HostBudget) { Interrupts = null, EntryState = DynamicState.Empty }.Run(body, []);

    /// <summary>Runs a compiled library's body, which nothing cancels, for the same reason.</summary>
    public static void StartLibrary(Procedure body)
    {
        Machine? importer = Machine.Running;
        DynamicState? state = importer?.State;
        importer?.State = state!.Shielded;
        try
        {
            _ = body.Invoke();
        }
        finally
        {
            importer?.State = state!;
        }
    }

    [Primitive("command-line", Effect.World, BuildTime.NeedsWorld)]
    public static object CommandLine(Site site)
    {
        Sandbox.Demand(Access.Environment, site);
        return Lists.FromArray(
            Array.ConvertAll(Environment.GetCommandLineArgs(), object (argument) => new SchemeString(argument)));
    }

    [Primitive("exit", Effect.Escapes, BuildTime.NeedsWorld)]
    public static object? Exit(Site site, int budget) => Exit(Box.True, site, budget);

    [Primitive("exit", Effect.Escapes, BuildTime.NeedsWorld)]
    public static object? Exit(object status, Site site, int budget)
    {
        Sandbox.Demand(Access.Exit, site);
        return new Continuation(Machine.Current, null, 0, DynamicState.Empty).Enter(&ExitAfterWinds, status);
    }

    [Primitive("emergency-exit", Effect.Escapes, BuildTime.NeedsWorld)]
    public static void EmergencyExit(Site site) => EmergencyExit(Box.True, site);

    [Primitive("emergency-exit", Effect.Escapes, BuildTime.NeedsWorld)]
    public static void EmergencyExit(object status, Site site)
    {
        Sandbox.Demand(Access.Exit, site);
        int code = ExitCodes.OfStatus(status);
        Ending.Exit(Sandbox.Current is { } sandbox ? throw sandbox.Exit(code) : code);
    }

    private static object? ExitAfterWinds(Frame frame, object _, int budget)
    {
        EmergencyExit(((Frame2)frame).B, Site.None);
        return null;
    }
}
