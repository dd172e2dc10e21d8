using System;
using System.Diagnostics.CodeAnalysis;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>
/// What a program does when it is over: it reports a failure, leaves its winds and flushes its ports.
/// </summary>
internal static class Ending
{
    /// <summary>The exit code that takes the place of success, once something has failed.</summary>
    private static int failureCode;

    [ThreadStatic]
    private static bool hasBegun;

    /// <summary>Whether the running thread is ending the process.</summary>
    public static bool HasBegun => hasBegun;

    /// <summary>Runs a program, on a thread whose stack is known to be large, and returns its exit code.</summary>
    public static int RunToEnd(Procedure main, bool exitWithValue)
    {
        var machine = new Machine(Limits.ProgramBudget);
        object? last = RunOrReport(machine, main);
        if (last is null)
        {
            ExitAfterWinds(machine);
        }

        return Finish(exitWithValue ? ExitCodes.OfLastValue(last) : Environment.ExitCode);
    }

    /// <summary>Ends the process without waiting for other threads. The caller holds no output port's lock.</summary>
    [DoesNotReturn]
    public static void Exit(int code) => Environment.Exit(Finish(code));

    /// <summary>An error that ends any thread ends the program, as one on its first thread does.</summary>
    public static void EndForOtherThread(object sender, UnhandledExceptionEventArgs failure)
    {
        Report(failure.ExceptionObject);
        Exit(ExitCodes.UncaughtError);
    }

    /// <summary>
    /// Told that nothing reads standard output or error any more. If it returns, the output is to be dropped.
    /// </summary>
    public static void NoteClosedPipe()
    {
        failureCode = failureCode == ExitCodes.Success ? ExitCodes.ClosedPipe : failureCode;
        if (!hasBegun && !Shutdown.IsNear)
        {
            throw new ClosedPipe();
        }
    }

    /// <summary>The driver's answer to <see cref="ClosedPipe"/>. It never returns.</summary>
    public static object? EndForClosedPipe()
    {
        ExitAfterWinds(Machine.Current);
        return null;
    }

    /// <summary>
    /// Writes what the ports still hold, and gives <paramref name="code"/> unless that would hide a failure.
    /// </summary>
    public static int Finish(int code)
    {
        hasBegun = true;
        if (!Reach.IsOnlyScheme)
        {
            UnjoinedFailure.ReportAll();
        }

        if (OpenPorts.FlushFiles() is { } failure)
        {
            Report(failure);
        }

        FlushConsole();
        return code == ExitCodes.Success ? failureCode : code;
    }

    /// <summary>Keeps a program that goes on from ending with success.</summary>
    public static void NoteFailure() => failureCode = ExitCodes.UncaughtError;

    /// <summary>Tells of an error that has ended the program, after the output that came before it.</summary>
    public static void Report(object failure)
    {
        (hasBegun, failureCode) = (true, ExitCodes.UncaughtError);
        MemoryReserve.SpendAll();
        FlushConsole();
        try
        {
            ConsolePorts.WriteError(failure switch
            {
                SchemeException uncaught => uncaught.Report,
                PrimitiveFailure primitive => $"error: {primitive.Message}\n",
                _ => $"error: {SchemeException.Describe(failure)}\n",
            });
        }
        catch (PrimitiveFailure)
        {
            // Standard error is the last place to report to; the exit code still tells.
        }
    }

    private static void FlushConsole()
    {
        try
        {
            ConsolePorts.ProcessOutput?.Flush(Site.None);
        }
        catch (PrimitiveFailure failure)
        {
            Report(failure);
        }
    }

    /// <summary>
    /// Each after thunk has a machine of its own, so that one which fails or escapes can't keep the rest from running.
    /// </summary>
    [DoesNotReturn]
    private static void ExitAfterWinds(Machine machine)
    {
        hasBegun = true;
        while (machine.TakeWinds() is { } wind)
        {
            DynamicState state = wind.Outside.Shielded.WithHandlers(null);
            machine = new Machine(machine.Budget) { EntryState = state, IsAfterFailure = true };
            _ = RunOrReport(machine, wind.After);
        }

        Exit(failureCode);
    }

    private static object? RunOrReport(Machine machine, Procedure thunk)
    {
        try
        {
            return machine.Run(thunk, []);
        }
        catch (Exception failure)
        {
            Report(failure);
            return null;
        }
    }
}

/// <summary>Takes the news of a closed pipe to the driver, out of the port's lock. No handler sees it.</summary>
internal sealed class ClosedPipe() : Exception("The program's output has been closed; don't catch this exception.");
