using System;
using System.Collections.Generic;
using System.ComponentModel;
using System.IO;
using System.Reflection;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>
/// One evaluator's state in the compiler. It begins with the first request, and moves to a new process if the old one
/// dies. One thread uses it at a time.
/// </summary>
/// <param name="settings">What <c>src/eval/settings.rs</c> reads.</param>
internal sealed class CompilerSession(string executable, string[] settings) : IDisposable
{
    /// <summary>A request that ends the process does so each time, and may take others' with it.</summary>
    private const int MostAttempts = 3;

    /// <summary>
    /// The requests that changed the compiler's state, from which a new process recovers it. They have what their
    /// transformers reported, so that none runs again.
    /// </summary>
    private readonly List<Transcript> journal = [];

    private CompilerProcess.Line? line;

    /// <summary>The outermost request, while it is under way.</summary>
    private Transcript? current;

    /// <summary>A request that was given up, until the compiler has said that it has stopped.</summary>
    private Transcript? abandoned;

    private bool isDisposed;

    /// <summary>The compiler that the program's <c>runtimeconfig.json</c> names.</summary>
    public static string ExecutableBesideProgram =>
        Path.Combine(AppContext.BaseDirectory, AppContext.GetData("Feersum.Compiler") as string ?? "feersum-compiler");

    /// <summary>Hears of every reply, even of one to a request that was given up.</summary>
    public Action<Reply>? Listener { get; set; }

    /// <summary>Whether a request is under way. Its transformers may make requests of their own.</summary>
    public bool IsBusy => current is not null;

    /// <summary>Whether the compiler may have changed in ways that no reply has told yet.</summary>
    public bool IsUnsettled => abandoned is not null;

    public bool IsConnected => line is { IsBroken: false };

    /// <summary>That compiler, with the program's <c>NAME.eval.json</c>, which need not exist.</summary>
    public static CompilerSession BesideProgram()
    {
        string folder = AppContext.BaseDirectory;
        string file = Path.Combine(folder, $"{Assembly.GetEntryAssembly()?.GetName().Name}.eval.json");
        file = File.Exists(file) ? file : Path.Combine(folder, "*.eval.json");
        return new(ExecutableBesideProgram, ["program", file]);
    }

    /// <param name="perform">Gives the report on the task in a reply that has a <see cref="Part.Macro"/>.</param>
    /// <param name="text">What the request is about, if anything.</param>
    public Reply Ask(string[] request, Func<Reply, byte[]> perform, SourceText? text)
    {
        bool isOutermost = current is null;
        if (isOutermost)
        {
            Settle();
            current = new();
        }

        Transcript transcript = current!;
        try
        {
            Reply reply = Exchange(new(request, text));
            while (reply.Has(Part.Macro))
            {
                reply = Report(perform(reply));
            }

            if (isOutermost && reply.Has(Part.Changed))
            {
                journal.Add(transcript);
            }

            return reply;
        }
        catch when (abandoned is null)
        {
            abandoned = transcript;
            line?.Send("stop");
            throw;
        }
        finally
        {
            current = isOutermost ? null : current;
        }
    }

    /// <summary>Sends a transformer's report, and returns the compiler's next message.</summary>
    public Reply Report(byte[] report) => Exchange(new(["macro", Convert.ToBase64String(report)], null));

    /// <summary>Connects, and waits until the compiler is ready for a request.</summary>
    public void Settle()
    {
        while (abandoned is not null && line?.Receive() is { } reply && !reply.Has(Part.Stopped))
        {
            Listener?.Invoke(reply);
            if (reply.Has(Part.Changed))
            {
                journal.Add(abandoned);
            }
        }

        abandoned = null;
        if (!IsConnected)
        {
            Reconnect();
        }
    }

    public void Dispose()
    {
        isDisposed = true;
        journal.Clear();
        line?.Dispose();
        line = null;
    }

    /// <summary>Null if the process has ended.</summary>
    private static Reply? Exchange(CompilerProcess.Line line, Message message)
    {
        line.Send(message.Request);
        Reply? reply = line.Receive();
        if (reply?.Has(Part.Unopened) != true)
        {
            return reply;
        }

        line.Send(message.Text!.Opening);
        line.Send(message.Request);
        return line.Receive();
    }

    /// <summary>If a source has changed, the compiler may ask for more. An empty report makes it give up.</summary>
    private static void Repeat(CompilerProcess.Line line, Transcript transcript, bool isWhole)
    {
        Reply? reply = null;
        transcript.ForEach(message => reply = Exchange(line, message));
        while (isWhole && reply?.Has(Part.Macro) == true)
        {
            reply = Exchange(line, new(["macro", ""], null));
        }
    }

    private Reply Exchange(Message message)
    {
        Interrupts.Current?.Check();
        if (abandoned is not null || line is null)
        {
            throw Site.None.Error("eval: a macro has left an evaluation of its own unfinished");
        }

        if (message.Text?.TryOpen() == true)
        {
            line.Send(message.Text.Opening);
        }

        // The reply may come after this has given up.
        current!.Add(message);
        Reply? reply = Exchange(line, message);
        for (int attempts = 1; reply is null; attempts++)
        {
            current.RemoveAt(current.Count - 1);
            if (attempts == MostAttempts)
            {
                throw Site.None.Error("eval: the compiler process has ended, perhaps for want of memory");
            }

            Reconnect();
            current.Add(message);
            reply = Exchange(line, message);
        }

        Listener?.Invoke(reply);
        return reply;
    }

    private void Reconnect()
    {
        ObjectDisposedException.ThrowIf(isDisposed, this);
        line?.Dispose();
        line = null;
        CompilerProcess.Line fresh;
        try
        {
            fresh = CompilerProcess.Connect(executable);
        }
        catch (Win32Exception failure)
        {
            throw Site.None.Error(
                $"eval: cannot start the compiler {executable}: {new Win32Exception(failure.NativeErrorCode).Message}");
        }

        try
        {
            fresh.Send(["begin", .. settings]);
            foreach (Transcript transcript in journal)
            {
                Repeat(fresh, transcript, isWhole: true);
            }

            if (current is not null)
            {
                Repeat(fresh, current, isWhole: false);
            }

            line = fresh;
        }
        catch
        {
            fresh.Dispose();
            throw;
        }
    }

    private sealed record Message(string[] Request, SourceText? Text);

    /// <summary>A request, and all that was sent until its last reply.</summary>
    private sealed class Transcript : List<Message>;
}
