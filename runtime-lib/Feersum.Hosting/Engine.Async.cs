using System;
using System.Threading;
using System.Threading.Tasks;

namespace Feersum.Hosting;

// Calls that hold no thread while the script waits.
public sealed partial class Engine
{
    /// <summary>
    /// As <see cref="Eval"/>, but it returns at once, and holds no thread while the script waits.
    /// </summary>
    public Task<object> EvalAsync(string source, CancellationToken cancellation = default) =>
        StartEvaluating(source, Conversions.ToHost, cancellation);

    /// <summary>As <see cref="EvalAsync"/>, with the result converted as <see cref="Eval{T}"/> does.</summary>
    public Task<T> EvalAsync<T>(string source, CancellationToken cancellation = default) =>
        StartEvaluating(source, Convert<T>, cancellation);

    /// <summary>
    /// As <see cref="Run"/>, but it returns as soon as the script has to wait, or has been busy for a moment. It holds
    /// no thread while the script waits.
    /// </summary>
    public Task<object> RunAsync(Script script, CancellationToken cancellation = default) =>
        Start(Running(script), Conversions.ToHost, cancellation);

    /// <summary>As <see cref="Run{T}"/>, in the manner of <see cref="RunAsync"/>.</summary>
    public Task<T> RunAsync<T>(Script script, CancellationToken cancellation = default) =>
        Start(Running(script), Convert<T>, cancellation);

    /// <summary>As <see cref="Call(string, object[])"/>, in the manner of <see cref="RunAsync"/>.</summary>
    public Task<object> CallAsync(string name, params object?[] arguments) =>
        CallAsync(name, arguments, CancellationToken.None);

    /// <inheritdoc cref="CallAsync(string, object[])"/>
    public Task<object> CallAsync(string name, object?[] arguments, CancellationToken cancellation) =>
        StartCalling(name, arguments, Conversions.ToHost, cancellation);

    /// <summary>As <see cref="Call{T}(string, object[])"/>, in the manner of <see cref="RunAsync"/>.</summary>
    public Task<T> CallAsync<T>(string name, params object?[] arguments) =>
        CallAsync<T>(name, arguments, CancellationToken.None);

    /// <inheritdoc cref="CallAsync{T}(string, object[])"/>
    public Task<T> CallAsync<T>(string name, object?[] arguments, CancellationToken cancellation) =>
        StartCalling(name, arguments, Convert<T>, cancellation);

    private Task<T> StartEvaluating<T>(string source, Func<object, T> convert, CancellationToken cancellation)
    {
        ArgumentNullException.ThrowIfNull(source);
        return StartLater(() => Evaluating(source), convert, cancellation);
    }

    private Task<T> StartCalling<T>(
        string name, object?[] arguments, Func<object, T> convert, CancellationToken cancellation)
    {
        ArgumentNullException.ThrowIfNull(name);
        if (Evaluator.OwnVariable(name)?.Value is not null)
        {
            return Start(Calling(name, arguments, cancellation), convert, cancellation);
        }

        object?[] kept = [.. arguments];
        return StartLater(() => Calling(name, kept, cancellation), convert, cancellation);
    }

    /// <summary>For a call that needs the compiler, which its caller is not to wait for.</summary>
    private async Task<T> StartLater<T>(
        Func<Procedure> prepare, Func<object, T> convert, CancellationToken cancellation)
    {
        await Task.Yield();
        return await Start(prepare(), convert, cancellation).ConfigureAwait(false);
    }

    private async Task<T> Start<T>(Procedure thunk, Func<object, T> convert, CancellationToken cancellation)
    {
        cancellation.ThrowIfCancellationRequested();
        EngineCall call = new(new(thunk, sandbox));
        ((Allowance)call.Machine.Interrupts!).StopWith(cancellation);
        return convert(await call.Run().ConfigureAwait(false));
    }
}
