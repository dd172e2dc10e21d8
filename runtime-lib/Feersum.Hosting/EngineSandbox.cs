using System;
using System.Collections.Generic;
using System.Diagnostics.CodeAnalysis;
using System.IO;
using System.Runtime.CompilerServices;
using System.Threading;
using Feersum.CompilerServices;

namespace Feersum.Hosting;

/// <summary>An engine's state, and the one way in: every call is given its limits here.</summary>
internal sealed class EngineSandbox : Sandbox, IDisposable
{
    private static readonly EngineOptions Unlimited = new();

    private readonly EngineOptions options;
    private readonly HashSet<Allowance> running = [];
    private bool isDisposed;

    public EngineSandbox(EngineOptions options)
    {
        this.options = options;
        Grants = options.Permissions.HasFlag(Permissions.Clr) ? null : new Grants();
        var compiler = new CompilerService(
            options.CompilerPath ?? CompilerService.ExecutableBesideProgram, [.. options.CompilerArguments()]);
        Evaluator = new Evaluator(compiler, this);
    }

    public override Evaluator Evaluator { get; }

    // A port that one script has closed is replaced, or no later script could use it.
    public override TextualInputPort Input =>
        KeepOpen(
            ref field,
            () => new(new ReaderDevice("the engine's input", options.Input ?? TextReader.Null), isConsole: true));

    public override TextualOutputPort Output =>
        KeepOpen(ref field, () => PortOver("the engine's output", () => options.Output ?? Console.Out));

    public override TextualOutputPort Error =>
        KeepOpen(ref field, () => PortOver("the engine's error output", () => options.Error ?? Console.Error));

    /// <summary>
    /// A callback on another thread is a call of its own. While the call that made it is running, what stops either
    /// stops both.
    /// </summary>
    public override object Call(Procedure procedure, object[] arguments, CallbackOrigin? origin) =>
        Enter(
            machine => machine.Run(procedure, arguments, origin),
            options,
            origin?.Interrupts as Allowance,
            CancellationToken.None);

    /// <summary>
    /// Makes one call, of which <paramref name="body"/> may run several parts on the machine that it is given.
    /// </summary>
    public object Enter(Func<Machine, object> body, CancellationToken cancellation) =>
        Enter(body, options, maker: null, cancellation);

    /// <summary>For the host's own work, in which no code of a script's runs.</summary>
    public void EnterUnlimited(Func<Machine, object> body) =>
        Enter(body, Unlimited, maker: null, CancellationToken.None);

    /// <summary>A fiber is a call of its own, as a callback on another thread is.</summary>
    public override Interrupts BeginFiber(Interrupts? maker) => Begin(options, maker as Allowance);

    public override Exception? EndFiber(Interrupts? interrupts)
    {
        Exception? failure = FlushFiles();
        End((Allowance)interrupts!);
        return interrupts!.Pending ?? failure;
    }

    public override Exception Exit(int code)
    {
        Interrupts call = Interrupts.Current!;
        call.Request(new ExitException(code));
        return call.Pending!;
    }

    /// <summary>The last call to end does the rest, because its code mustn't be unloaded before then.</summary>
    public void Dispose()
    {
        lock (running)
        {
            if (isDisposed)
            {
                return;
            }

            isDisposed = true;
            foreach (Allowance call in running)
            {
                call.Request(new ObjectDisposedException(nameof(Engine)));
            }

            ReleaseIfIdle();
        }
    }

    protected override void Admit(Access access, Site site, SchemeString? subject)
    {
        Interrupts.Current?.Check();
        if (((Access)(options.Permissions & Permissions.All) & access) == 0)
        {
            throw site.Error(
                access == Access.Terminal
                    ? "not available in an engine"
                    : $"the host has not granted the permission {access}");
        }
    }

    /// <summary>Nothing is held back, so what the script and the host write stays in order.</summary>
    private static TextualOutputPort PortOver(string name, Func<TextWriter> writer) =>
        new(new WriterDevice(name, writer), Buffering.None, isConsole: true);

    private static T KeepOpen<T>(ref T? port, Func<T> open)
        where T : Port
    {
        if (port is { IsOpen: false } closed)
        {
            Interlocked.CompareExchange(ref port, null, closed);
        }

        return LazyInitializer.EnsureInitialized(ref port, open);
    }

    /// <summary>Throws what ended the call, however .NET code inside it may have swallowed or wrapped that.</summary>
    private static object RunUnder(
        Interrupts call,
        Machine machine,
        Func<Machine, object> body,
        CancellationToken cancellation)
    {
        using CancellationTokenRegistration registration = cancellation.UnsafeRegister(
            static (call, token) => ((Interrupts)call!).Request(new OperationCanceledException(token)), call);
        try
        {
            call.Check();
            object result = body(machine);
            call.Check();
            return result;
        }
        catch (Exception exception) when (call.Pending is { } ending && ending != exception)
        {
            throw ending;
        }
    }

    private object Enter(
        Func<Machine, object> body,
        EngineOptions limits,
        Allowance? maker,
        CancellationToken cancellation)
    {
        // A call that a host's delegate makes back into the engine is part of the call that is waiting for it.
        if (Current == this && Interrupts.Current is { } outer)
        {
            return RunUnder(outer, Machine.ForHost(), body, cancellation);
        }

        RuntimeHelpers.EnsureSufficientExecutionStack();
        Allowance call = Begin(limits, maker);
        try
        {
            var machine = new Machine(Limits.HostBudget)
            {
                HasHost = true,
                Sandbox = this,
                Evaluator = Evaluator,
                Interrupts = call,
                EntryState = DynamicState.Empty,
            };
            object result = RunUnder(call, machine, body, cancellation);
            return FlushFiles() is { } failure ? throw failure : result;
        }
        finally
        {
            End(call);
        }
    }

    private IOException? FlushFiles() => Files.Flush() is { } failure ? new(failure.Message) : null;

    private Allowance Begin(EngineOptions limits, Allowance? maker)
    {
        // To replace a compiler that an earlier call killed can take longer than a call may.
        Evaluator.Recover();
        lock (running)
        {
            ObjectDisposedException.ThrowIf(isDisposed, typeof(Engine));
            var call = new Allowance(limits, IsRunning(maker) ? maker : null);
            running.Add(call);
            return call;
        }
    }

    private void End(Allowance call)
    {
        lock (running)
        {
            running.Remove(call);
            Watchdog.Forget(call);
            if (call.Pending is { } ending && IsRunning(call.Maker))
            {
                call.Maker.Request(ending);
            }

            call.IsEndingKnown = call.Pending is not null && (isDisposed || call.Maker?.Pending is not null);
            ReleaseIfIdle();
        }
    }

    private bool IsRunning([NotNullWhen(true)] Allowance? call) => call is not null && running.Contains(call);

    private void ReleaseIfIdle()
    {
        if (isDisposed && running.Count == 0)
        {
            _ = Files.Close();
            Overrides.Clear();
            Threads.Clear();
            Evaluator.Dispose();
        }
    }
}
