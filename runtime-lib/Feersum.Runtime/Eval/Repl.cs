using System;
using System.Diagnostics;
using System.Globalization;
using System.Runtime.InteropServices;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>Reads, evaluates and prints. On a terminal, the compiler process edits the input.</summary>
internal sealed class Repl
{
    private const string Help = """
        ,expand FORM     Show the form with its macros expanded
        ,il FORM         Show the IL that it compiles to
        ,time FORM       Evaluate it, and show the time and memory that it takes
        ,reload LIBRARY  Compile a library again from its source, and import it again
        ,help            Show this list
        ,quit            Leave, as Ctrl-D does

        """;

    private readonly Evaluator evaluator;
    private readonly Interrupts interrupts = new();
    private readonly bool isInteractive = ConsolePorts.Input.Device?.IsTerminal == true;

    /// <summary>One for every input, so that a later one can call an earlier one's continuation.</summary>
    private readonly Machine machine;

    private volatile bool isEvaluating;
    private bool hasQuit;

    private Repl(Evaluator evaluator)
    {
        this.evaluator = evaluator;
        machine = new Machine(Machine.Current.Budget)
        {
            HasHost = true,
            Evaluator = evaluator,
            Interrupts = interrupts,
            Reporter = uncaught => Report(uncaught.Report),
        };
    }

    public static void Run(Evaluator evaluator)
    {
        var repl = new Repl(evaluator);
        using var controlC = PosixSignalRegistration.Create(PosixSignal.SIGINT, repl.Interrupt);
        if (!repl.isInteractive)
        {
            repl.EvaluateAll(ConsolePorts.Input);
            return;
        }

        Print($"Feersum {typeof(Repl).Assembly.GetName().Version!.ToString(3)}. Type ,help for the commands.\n");
        while (!repl.hasQuit && evaluator.ReadFromTerminal() is { } input)
        {
            repl.EvaluateAll(new TextualInputPort(new SchemeString(input)));

            // The editor clears the line that it puts its prompt on.
            ConsolePorts.Output.EndLine();
            ConsolePorts.Error.EndLine();
        }
    }

    private static void Print(string text)
    {
        ConsolePorts.Output.EndLine();
        ConsolePorts.Output.Write(text, Site.None);
        ConsolePorts.Flush();
    }

    private static void PrintValues(object result)
    {
        foreach (object value in result is MultipleValues several ? several.Items : [result])
        {
            if (value != Box.Unspecified)
            {
                Print($"{Printer.Write(value)}\n");
            }
        }
    }

    private static object ReadOperand(Symbol command, TextualInputPort input) =>
        Reader.ReadOrSkip(input, Site.None) is var operand && operand != Box.Eof
            ? operand
            : throw Site.None.Error($",{command} needs something after it; ,help lists the commands");

    private void Report(string text)
    {
        if (isInteractive)
        {
            ConsolePorts.Output.EndLine();
        }

        ConsolePorts.Flush();
        ConsolePorts.Error.EndLine();
        ConsolePorts.WriteError(text);
    }

    /// <summary>While it waits for piped input, Ctrl-C ends the process as it would any other.</summary>
    private void Interrupt(PosixSignalContext signal)
    {
        signal.Cancel = isInteractive || isEvaluating;
        interrupts.Request(new Interruption("interrupted"));
    }

    private void EvaluateAll(TextualInputPort input)
    {
        while (!hasQuit && input.IsOpen)
        {
            try
            {
                object datum = Reader.ReadOrSkip(input, Site.None);
                if (datum == Box.Eof)
                {
                    return;
                }

                Respond(datum, input);
            }
            catch (SchemeException uncaught)
            {
                if (uncaught.Origin != machine)
                {
                    Report(uncaught.Report);
                }
            }
            catch (PrimitiveFailure failure) when (failure.Error.Kind != ErrorKind.File)
            {
                // A file error here is the console's own, which would only happen again.
                Report($"error: {failure.Message}\n");
                if (isInteractive)
                {
                    return;
                }
            }
            catch (Exception exception) when (exception.GetBaseException() is Interruption interruption)
            {
                Report($"{interruption.Message}\n");
                if (isInteractive)
                {
                    return;
                }
            }
        }
    }

    private void Respond(object datum, TextualInputPort input)
    {
        if (datum is not Pair { Car: Symbol { Name: "unquote" }, Cdr: Pair { Car: Symbol command } })
        {
            PrintValues(Call(Compile(datum)));
            return;
        }

        switch (command.Name)
        {
            case "expand" or "il":
                object operand = ReadOperand(command, input);
                Print(Interruptibly(() => evaluator.List(command.Name, operand)));
                break;
            case "time":
                Time(Compile(ReadOperand(command, input)));
                break;
            case "reload":
                Call(evaluator.Reload(ReadOperand(command, input)));
                break;
            case "help":
                Print(Help);
                break;
            case "quit":
                hasQuit = true;
                break;
            default:
                throw Site.None.Error($",{command} is not a command; ,help lists them");
        }
    }

    private void Time(Procedure thunk)
    {
        (long start, long allocated) = (Stopwatch.GetTimestamp(), GC.GetAllocatedBytesForCurrentThread());
        object result = Call(thunk);
        TimeSpan elapsed = Stopwatch.GetElapsedTime(start);
        allocated = GC.GetAllocatedBytesForCurrentThread() - allocated;
        PrintValues(result);
        Print(string.Create(
            CultureInfo.InvariantCulture, $"; {elapsed.TotalMilliseconds:F1} ms, {allocated:N0} bytes allocated\n"));
    }

    private Procedure Compile(object datum) => Interruptibly(() => evaluator.Compile(datum, evaluator.Interaction));

    /// <summary>Compiling may run a transformer that never ends.</summary>
    private T Interruptibly<T>(Func<T> compile)
        where T : class => (T)Call(new Work(_ => compile()));

    private object Call(Procedure thunk)
    {
        interrupts.Withdraw();
        isEvaluating = true;
        try
        {
            return machine.Run(thunk, []);
        }
        finally
        {
            isEvaluating = false;
            interrupts.Withdraw();
            ConsolePorts.Flush();
        }
    }
}
