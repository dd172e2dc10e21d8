using System;
using System.Threading;
using System.Threading.Tasks;

namespace Feersum.Hosting;

// Calls that hold no thread while the script waits.
public sealed partial class Engine
{
    /// <summary>
    /// As <see cref="Eval"/>, but it returns as soon as the script has to wait, or has been busy for a moment. It holds
    /// no thread while the script waits.
    /// </summary>
    public Task<object> EvalAsync(string source, CancellationToken cancellation = default) =>
        Start(Evaluating(source), Conversions.ToHost, cancellation);

    /// <summary>As <see cref="EvalAsync"/>, with the result converted as <see cref="Eval{T}"/> does.</summary>
    public Task<T> EvalAsync<T>(string source, CancellationToken cancellation = default) =>
        Start(Evaluating(source), Convert<T>, cancellation);

    /// <summary>As <see cref="Run"/>, in the manner of <see cref="EvalAsync"/>.</summary>
    public Task<object> RunAsync(Script script, CancellationToken cancellation = default) =>
        Start(Running(script), Conversions.ToHost, cancellation);

    /// <summary>As <see cref="Run{T}"/>, in the manner of <see cref="EvalAsync"/>.</summary>
    public Task<T> RunAsync<T>(Script script, CancellationToken cancellation = default) =>
        Start(Running(script), Convert<T>, cancellation);

    /// <summary>As <see cref="Call(string, object[])"/>, in the manner of <see cref="EvalAsync"/>.</summary>
    public Task<object> CallAsync(string name, params object?[] arguments) =>
        CallAsync(name, arguments, CancellationToken.None);

    /// <inheritdoc cref="CallAsync(string, object[])"/>
    public Task<object> CallAsync(string name, object?[] arguments, CancellationToken cancellation) =>
        Start(Calling(name, arguments), Conversions.ToHost, cancellation);

    /// <summary>As <see cref="Call{T}(string, object[])"/>, in the manner of <see cref="EvalAsync"/>.</summary>
    public Task<T> CallAsync<T>(string name, params object?[] arguments) =>
        CallAsync<T>(name, arguments, CancellationToken.None);

    /// <inheritdoc cref="CallAsync{T}(string, object[])"/>
    public Task<T> CallAsync<T>(string name, object?[] arguments, CancellationToken cancellation) =>
        Start(Calling(name, arguments), Convert<T>, cancellation);

    private async Task<T> Start<T>(Procedure thunk, Func<object, T> convert, CancellationToken cancellation)
    {
        cancellation.ThrowIfCancellationRequested();
        PatientCall call = new(new SandboxedProcedure(thunk, sandbox));
        ((Allowance)call.Machine.Interrupts!).StopWith(cancellation);
        return convert(await call.Run().ConfigureAwait(false));
    }

    /// <summary>A script may never wait, and its caller must still get the task, if only to cancel it.</summary>
    private sealed class PatientCall(Procedure thunk) : AsyncCall(thunk, [], origin: null, isCallback: false)
    {
        private const int SliceMilliseconds = 20;

        private long sliceEnds = long.MaxValue;

        public override bool MustGiveWay => Environment.TickCount64 > Volatile.Read(ref sliceEnds);

        protected override void BeforeRunning() => sliceEnds = Environment.TickCount64 + SliceMilliseconds;
    }
}
