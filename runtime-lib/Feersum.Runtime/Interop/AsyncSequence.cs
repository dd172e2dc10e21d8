using System;
using System.Collections.Generic;
using System.Threading;
using System.Threading.Tasks;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>Makes an <see cref="IAsyncEnumerable{T}"/> of a procedure that passes each item to its argument.</summary>
internal static class AsyncSequence
{
    public static object Of(Type itemType, Procedure producer, Site site)
    {
        if (itemType == typeof(void) || itemType.IsByRefLike || itemType.ContainsGenericParameters)
        {
            throw site.WrongType("a type that items can have", itemType);
        }

        object sequence = Activator.CreateInstance(typeof(Items<>).MakeGenericType(itemType), producer)!;
        Deadlock.NoteEntrance(sequence);
        return sequence;
    }

    private sealed class Items<T>(Procedure producer) : IAsyncEnumerable<T>
    {
        private readonly CallbackOrigin? origin = CallbackOrigin.Current;

        public IAsyncEnumerator<T> GetAsyncEnumerator(CancellationToken cancellationToken) =>
            new Walk<T>(this, yield => new(producer, [yield], origin, isCallback: true), cancellationToken);

        public override string ToString() => "#<async-sequence>";
    }

    /// <summary>One run of the producer, which goes no further than it is asked to. It is also its argument.</summary>
    /// <param name="sequence">
    /// Kept alive, so that a program that waits for the walk is not taken to be deadlocked.
    /// </param>
    private sealed class Walk<T>(object sequence, Func<Procedure, AsyncCall> make, CancellationToken cancellation)
        : Procedure, IAsyncEnumerator<T>
    {
        private AsyncCall? producer;
        private Task? end;
        private CancellationTokenRegistration registration;
        private TaskCompletionSource? yielded;
        private Pause? pause;

        public T Current { get; private set; } = default!;

        public async ValueTask<bool> MoveNextAsync()
        {
            Task next = (yielded = new()).Task;
            if (producer is null)
            {
                cancellation.ThrowIfCancellationRequested();
                producer = make(this);
                registration = producer.CancelWith(cancellation);
                end = producer.Run().AsTask();
            }
            else
            {
                pause?.EndHere(Box.Unspecified);
            }

            if (next.IsCompleted || await Task.WhenAny(next, end!).ConfigureAwait(false) == next)
            {
                return true;
            }

            try
            {
                await end!.ConfigureAwait(false);
                return false;
            }
            catch (OperationCanceledException) when (cancellation.IsCancellationRequested)
            {
                throw new OperationCanceledException(cancellation);
            }
        }

        /// <summary>As in C#, a producer that is left early runs only its after thunks.</summary>
        public async ValueTask DisposeAsync()
        {
            _ = registration.Unregister();
            if (end is { IsCompleted: false })
            {
                producer!.Cancel(skipsHandlers: true);
                try
                {
                    await end.ConfigureAwait(false);
                }
                catch (OperationCanceledException)
                {
                    // That was asked for.
                }
            }

            GC.KeepAlive(sequence);
        }

        public override object? Call1(object a, int budget)
        {
            if (Machine.Current is not { CanSuspend: true } machine || machine.Fiber != producer)
            {
                throw Site.None.ErrorOf(
                    "yield", ErrorKind.Assertion, "only its producer can call it, and not inside a callback from .NET");
            }

            try
            {
                Current = (T)Conversions.ToResult(a, typeof(T))!;
            }
            catch (ConversionFailure failure)
            {
                throw Site.None.ErrorOf("yield", ErrorKind.Assertion, failure.Message);
            }

            // If a scope inside the producer could end the pause, the next item would come unasked.
            return (pause = new(yielded!)).Suspend(machine, producer, Site.None);
        }

        public override object? CallMany(object[] arguments, int budget) =>
            throw Failures.WrongCount("yield", 1, arguments.Length);

        public override string ToString() => "#<procedure yield>";
    }

    /// <summary>The consumer hears of an item only once the producer can be resumed.</summary>
    private sealed class Pause(TaskCompletionSource yielded) : Wait
    {
        protected override void Begin(Suspendable? suspended) => yielded.TrySetResult();
    }
}
