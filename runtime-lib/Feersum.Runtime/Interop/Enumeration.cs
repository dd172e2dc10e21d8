using System;
using System.Collections;
using System.Collections.Generic;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Threading.Tasks;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>
/// A walk over a sequence, which gives its items as Scheme values. It is disposed of as any resource is.
/// </summary>
internal abstract class Enumeration
{
    /// <summary>For each type that is an <see cref="IAsyncEnumerable{T}"/>, what makes its walks.</summary>
    private static readonly ConditionalWeakTable<Type, ConstructorInfo?> AsynchronousWalks = [];

    public abstract object Current { get; }

    /// <summary>
    /// Null unless it is a sequence. One that is of both kinds is walked in the way that holds no thread.
    /// </summary>
    public static Enumeration? Of(object? sequence) =>
        sequence is null ? null
        : AsynchronousWalks.GetValue(sequence.GetType(), AsynchronousWalk) is { } walk
            ? (Enumeration)walk.Invoke(BindingFlags.DoNotWrapExceptions, null, [sequence], null)
        : sequence is IEnumerable items ? new Synchronous(items)
        : null;

    /// <summary>A control primitive's result: whether there is another item.</summary>
    public abstract object? MoveNext(Site site, int budget);

    private static ConstructorInfo? AsynchronousWalk(Type type) =>
        ItemType(type, typeof(IAsyncEnumerable<>)) is { } item
            ? typeof(Asynchronous<>).MakeGenericType(item).GetConstructors()[0]
            : null;

    private static Type? ItemType(Type sequence, Type contract) =>
        Array.Find(sequence.GetInterfaces(), type => type.IsGenericType && type.GetGenericTypeDefinition() == contract)
            ?.GenericTypeArguments[0];

    private sealed class Synchronous(IEnumerable sequence) : Enumeration, IDisposable
    {
        private readonly IEnumerator items = sequence.GetEnumerator();

        /// <summary>Found only for a struct, whose box is shared if the sequence holds it as an interface.</summary>
        private Type? itemType;

        public override object Current => items.Current is var item && item is ValueType and not (long or double or int)
            ? Conversions.ToScheme(item, itemType ??= DeclaredType())
            : Conversions.ToScheme(item);

        public override object MoveNext(Site site, int budget) => Box.Boolean(items.MoveNext());

        public void Dispose() => (items as IDisposable)?.Dispose();

        private Type DeclaredType() =>
            sequence is IEnumerable<object> ? ItemType(sequence.GetType(), typeof(IEnumerable<>))! : typeof(object);
    }

    private sealed class Asynchronous<T>(IAsyncEnumerable<T> sequence) : Enumeration, IAsyncDisposable
    {
        private readonly IAsyncEnumerator<T> items = sequence.GetAsyncEnumerator(Scope.CurrentToken);

        /// <summary>The last move.</summary>
        private Task<bool>? move;

        public override object Current => Conversions.ToScheme(items.Current, typeof(T));

        /// <summary>A move that is over at once has one of .NET's two shared tasks, and so allocates nothing.</summary>
        public override object? MoveNext(Site site, int budget)
        {
            move = Machine.Current.CanSuspend
                ? items.MoveNextAsync().AsTask()
                : Blocking.Start(() => items.MoveNextAsync().AsTask());
            return Awaitable.Await(move, site, budget);
        }

        /// <summary>
        /// A walk that was cancelled leaves a move under way, which must end first. The sequence may be ignoring its
        /// token, so the caller waits only a while for that.
        /// </summary>
        public async ValueTask DisposeAsync()
        {
            if (move is not { IsCompleted: false })
            {
                await items.DisposeAsync().ConfigureAwait(false);
                return;
            }

            Task disposal = DisposeAfter(move);
            if (await Task.WhenAny(move, Task.Delay(TimeSpan.FromSeconds(1))).ConfigureAwait(false) == move)
            {
                await disposal.ConfigureAwait(false);
            }
        }

        private async Task DisposeAfter(Task pending)
        {
            await pending.ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
            await items.DisposeAsync().ConfigureAwait(false);
        }
    }
}
