using System;
using System.Threading;
using System.Threading.Tasks;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>
/// A call from .NET code that takes a task. Like an <c>async</c> method, it runs on its caller's thread until it first
/// has to wait.
/// </summary>
internal class AsyncCall : Suspendable
{
    private readonly bool isCallback;

    /// <summary>Made only if the call has to wait, or fails.</summary>
    private TaskCompletionSource<object>? completion;
    private object? result;

    /// <param name="isCallback">Whether a .NET exception that it raises is to reach its caller as itself.</param>
    public AsyncCall(Procedure procedure, object[] arguments, CallbackOrigin? origin, bool isCallback)
        : base(procedure, arguments, origin ?? CallbackOrigin.Current, InterruptsFor(origin)) =>
        this.isCallback = isCallback;

    public override string Name => "a call from .NET";

    /// <summary>Calls a procedure for a caller that wants its result as an untyped call gives it.</summary>
    public static async Task<object> ForHost(Procedure procedure, object[] arguments, CancellationToken cancellation)
    {
        cancellation.ThrowIfCancellationRequested();
        AsyncCall call = new(procedure, arguments, origin: null, isCallback: false);
        using CancellationTokenRegistration registration = call.CancelWith(cancellation);
        try
        {
            return Conversions.ToHost(await call.Run().ConfigureAwait(false));
        }
        catch (OperationCanceledException) when (cancellation.IsCancellationRequested)
        {
            throw new OperationCanceledException(cancellation);
        }
    }

    /// <summary>Starts the call, whose result is a Scheme value.</summary>
    public ValueTask<object> Run()
    {
        ContinueHere();
        return completion is null ? new(result!) : new(completion.Task);
    }

    /// <summary>The caller is about to go on, and may use the console.</summary>
    public override void BeforeSuspending() => ConsolePorts.YieldToDotNet();

    protected override void BeforeParking(Wait wait)
    {
        if (completion is null)
        {
            completion = new();
            Deadlock.Watch(this);
        }
    }

    protected override void KeepResult(object exported) => result = exported;

    protected override void Finish(object outcome, bool isCancellation)
    {
        try
        {
            ConsolePorts.YieldToDotNet();
        }
        catch (Exception failure) when (failure is PrimitiveFailure or ClosedPipe)
        {
            outcome = outcome as Thrown ?? new Thrown(failure);
        }

        if (outcome is Thrown { Exception: var exception })
        {
            Exception own = SchemeException.ForDotNet(exception);
            exception = isCallback || own is OperationCanceledException ? own : exception;
            Machine.Sandbox?.NoteFailure(exception);
            (completion ??= new()).SetException(exception);
        }
        else
        {
            completion?.SetResult(result!);
        }
    }

    private static Interrupts? InterruptsFor(CallbackOrigin? origin)
    {
        Machine.RequireRoom();
        return Interrupts.Current ?? origin?.Interrupts;
    }
}
