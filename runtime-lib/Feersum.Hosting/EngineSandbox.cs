using System;
using System.Collections.Generic;
using System.IO;
using System.Runtime.CompilerServices;
using System.Runtime.ExceptionServices;
using System.Threading;
using Feersum.CompilerServices;

namespace Feersum.Hosting;

/// <summary>An engine's state, and the one way in: every call is given its limits here.</summary>
internal sealed class EngineSandbox : Sandbox, IDisposable
{
    private const int SpareCalls = 32;

    /// <summary>How far to look in a standard procedure for the script's procedure that it wraps.</summary>
    private const int MostObjectsSearched = 10_000;

    private readonly HashSet<FiberAllowance> fibers = [];

    /// <summary>The allowance of each thread's last call, by the thread's number.</summary>
    private readonly CallAllowance?[] spares = new CallAllowance?[SpareCalls];

    private readonly bool mayHaveFiles;

    /// <summary>A standard procedure lives for ever, and so would this if its entry held anything strongly.</summary>
    private ConditionalWeakTable<Procedure, WeakReference<SandboxedProcedure?>>? exported;
    private volatile bool isDisposed;
    private volatile bool isAbandoned;

    static EngineSandbox() => Ownership.OfStandardProcedure = procedure =>
        ObjectWalk.OwnerWithin(procedure, MostObjectsSearched) ?? new EngineSandbox(new());

    public EngineSandbox(EngineOptions options)
    {
        (Options, Memory) = (options, new(this));
        Grants = options.Permissions.HasFlag(Permissions.Clr) ? null : new Grants();
        mayHaveFiles = (options.Permissions & (Permissions.WriteFiles | Permissions.Clr)) != 0;
        string compiler = options.CompilerPath ?? CompilerSession.ExecutableBesideProgram;
        Evaluator = new Evaluator(new CompilerSession(compiler, [.. options.CompilerSettings()]), this);
    }

    public EngineOptions Options { get; }

    public MemoryMeter Memory { get; }

    public bool IsDisposed => isDisposed;

    public override Evaluator Evaluator { get; }

    // A port that one script has closed is replaced, or no later script could use it.
    public override TextualInputPort Input =>
        KeepOpen(
            ref field,
            () => new(new ReaderDevice("the engine's input", Options.Input ?? TextReader.Null), isConsole: true));

    public override TextualOutputPort Output =>
        KeepOpen(ref field, () => PortOver("the engine's output", () => Options.Output ?? Console.Out));

    public override TextualOutputPort Error =>
        KeepOpen(ref field, () => PortOver("the engine's error output", () => Options.Error ?? Console.Error));

    public override object Call(Procedure procedure, object[] arguments, CallbackOrigin? origin)
    {
        FirstCall first = new((Procedure)Import(procedure), Array.ConvertAll(arguments, Import));
        return Export(Enter(ref first, origin, CancellationToken.None));
    }

    /// <summary>Calls a thunk, and exports its result.</summary>
    public object Run(Procedure thunk, CancellationToken cancellation)
    {
        FirstCall first = new(thunk, []);
        return Export(Enter(ref first, null, cancellation));
    }

    /// <summary>Makes one call, which is part of a script's own if that is waiting for the caller.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public object Enter<T>(ref T first, CallbackOrigin? origin, CancellationToken cancellation)
        where T : IFirstCall, allows ref struct
    {
        if (Machine.Running is { } caller)
        {
            return EnterFrom(caller, ref first, origin, cancellation);
        }

        RequireUsable();
        Lookout lookout = Lookout.OfThread;
        ref CallAllowance? spare = ref spares[(uint)lookout.ThreadId % SpareCalls];
        CallAllowance call = spare is { } known && known.Lookout == lookout ? known : spare = new(this, lookout);
        return call.Run(ref first, origin, cancellation);
    }

    /// <summary>For the host's own work, in which no code of a script's runs.</summary>
    public void RunUnlimited(Action action)
    {
        RequireUsable();
        NewMachine(null).Run(new Work(action), []);
    }

    /// <summary>The outermost machine of a call.</summary>
    public Machine NewMachine(Allowance? allowance) => new(Limits.HostBudget)
    {
        HasHost = true,
        Sandbox = this,
        Evaluator = Evaluator,
        Interrupts = allowance,
        EntryState = DynamicState.Empty,
    };

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public void RequireUsable()
    {
        if (isDisposed || Memory.IsSpent)
        {
            Refuse();
        }
    }

    /// <summary>The host's own delegates, and typed lambdas, need no sandbox or have one already.</summary>
    public override object Export(object value) => value switch
    {
        Procedure procedure and not (SandboxedProcedure or DelegateProcedure or TypedProcedure) => Wrap(procedure),
        MultipleValues values when BytesOfCopies(values) > Options.MemoryLimit =>
            throw Noted(MemoryMeter.Excess(Options.MemoryLimit)),
        MultipleValues values => values.ConvertAll(Export),
        _ => value,
    };

    /// <summary>The conversion of a value that has parts is a call, with a call's limits.</summary>
    public override object? Convert(object value, Func<object, object?> convert)
    {
        if (value is not (Pair or HashTable) && !Is.Vector(value))
        {
            return convert(Export(value));
        }

        (object? converted, ExceptionDispatchInfo? failure) = (null, null);
        Run(new Work(ConvertOrFail), CancellationToken.None);
        failure?.Throw();
        return converted;

        void ConvertOrFail()
        {
            try
            {
                converted = convert(value);
            }
            catch (Exception exception) when (Interrupts.Current?.Pending is null)
            {
                failure = ExceptionDispatchInfo.Capture(exception);
            }
        }
    }

    public override Delegate? QuickDelegate(SandboxedProcedure procedure, Type type) =>
        TypedCallback.TryCreate(this, procedure, type);

    public override void NoteFailure(Exception exception) => UnhandledFailures.Note(exception, Options);

    public override void NoteMemoryOutsideHeap(long bytes) => Memory.AddOutsideHeap(bytes);

    public override Interrupts BeginFiber(Suspendable fiber, Interrupts? maker)
    {
        FiberAllowance allowance;
        lock (fibers)
        {
            RequireUsable();
            fibers.Add(allowance = new(this, fiber, maker));
        }

        return allowance;
    }

    public override Exception? EndFiber(Interrupts? interrupts)
    {
        using (var allowance = (FiberAllowance)interrupts!)
        {
            lock (fibers)
            {
                fibers.Remove(allowance);
            }
        }

        NoteEnded((Allowance)interrupts!);
        Exception? failure = FlushFiles();
        return interrupts!.Pending ?? failure;
    }

    /// <summary>Told of an allowance that will not be used again.</summary>
    public void NoteEnded(Allowance allowance)
    {
        allowance.Family?.Remove(allowance);
        allowance.IsEndingKnown |= isDisposed;
        if (Array.IndexOf(spares, allowance) is var index and >= 0)
        {
            spares[index] = null;
        }

        if (allowance is not FiberAllowance { IsSpawned: true })
        {
            allowance.Account.IsClosed = true;
            if (isAbandoned && allowance.Family is not null)
            {
                Abandon();
            }
        }
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public IOException? FlushFiles() => mayHaveFiles && Files.Flush() is { } failure ? new(failure.Message) : null;

    public override Exception Exit(int code)
    {
        Interrupts call = Interrupts.Current!;
        call.Request(new ExitException(code));
        return call.Pending!;
    }

    /// <summary>
    /// Told that the host has dropped the engine. Its delegates go on working, but fibers that have outlived their
    /// calls would keep it for ever.
    /// </summary>
    public void Abandon()
    {
        isAbandoned = true;
        StopFibers(fiber => fiber.Account.IsClosed);
    }

    /// <summary>Running calls stop at their next check.</summary>
    public void Dispose()
    {
        if (Interlocked.Exchange(ref isDisposed, true))
        {
            return;
        }

        StopFibers(_ => true);
        Array.Clear(spares);
        _ = Files.Close();
        Overrides.Clear();
        Values!.Clear();
        Array.Clear(ChosenPorts);
        Evaluator.Dispose();
    }

    protected override void Admit(Access access, Site site, SchemeString? subject)
    {
        Interrupts.Current?.Check();
        if (((Access)(Options.Permissions & Permissions.All) & access) == 0)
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

    /// <summary>The host gets a copy of each string, though they may all be the same one.</summary>
    private static long BytesOfCopies(MultipleValues values)
    {
        long bytes = 0;
        foreach (object value in values.Items)
        {
            bytes += (value as SchemeString)?.Scalars.Length * (long)sizeof(char) ?? 0;
        }

        return bytes;
    }

    /// <summary>It is the same object for as long as the host has it.</summary>
    private SandboxedProcedure Wrap(Procedure procedure)
    {
        var last = LazyInitializer.EnsureInitialized(ref exported, static () => [])
            .GetValue(procedure, static _ => new(null));
        lock (last)
        {
            if (!last.TryGetTarget(out SandboxedProcedure? given))
            {
                last.SetTarget(given = new(procedure, this));
            }

            return given;
        }
    }

    private object EnterFrom<T>(Machine caller, ref T first, CallbackOrigin? origin, CancellationToken cancellation)
        where T : IFirstCall, allows ref struct
    {
        if (caller.Sandbox != this || caller.Interrupts is not Allowance outer)
        {
            RequireUsable();
            Machine.RequireRoom();
            return new CallAllowance(this, lookout: null).Run(ref first, origin, cancellation);
        }

        if (cancellation.CanBeCanceled)
        {
            outer.NoteKept();
        }

        using CancellationTokenRegistration registration = cancellation.UnsafeRegister(
            static (call, token) => ((Interrupts)call!).Request(new OperationCanceledException(token)), outer);
        try
        {
            outer.Check();
            object result = Machine.ForHost().Run(ref first, origin);
            outer.Check();
            return result;
        }
        catch (Exception exception) when (outer.Pending is { } ending && ending != exception)
        {
            throw ending;
        }
    }

    private void StopFibers(Predicate<FiberAllowance> isMeant)
    {
        List<FiberAllowance> all;
        lock (fibers)
        {
            all = [.. fibers];
        }

        foreach (FiberAllowance fiber in all.FindAll(isMeant))
        {
            fiber.IsEndingKnown = true;
            fiber.Request(new ObjectDisposedException(nameof(Engine)));
        }
    }

    private void Refuse() =>
        throw Noted(isDisposed ? new ObjectDisposedException(nameof(Engine)) : MemoryMeter.Refusal());

    private Exception Noted(Exception failure)
    {
        NoteFailure(failure);
        return failure;
    }
}
