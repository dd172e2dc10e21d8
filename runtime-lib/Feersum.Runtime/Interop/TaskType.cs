using System;
using System.Runtime.CompilerServices;
using System.Threading;
using System.Threading.Tasks;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>Makes tasks of one type: <c>Task</c>, <c>ValueTask</c>, or either with a result.</summary>
internal abstract class TaskType
{
    private static readonly ConditionalWeakTable<Type, TaskType?> Known = [];

    /// <summary>Null unless it is such a type.</summary>
    public static TaskType? Of(Type type) => Known.GetValue(type, Find);

    /// <summary>The task for what a procedure returned: any task, or else a result.</summary>
    public abstract object FromResult(object value);

    /// <summary>The same, for a call of <paramref name="procedure"/> that may not have returned yet.</summary>
    public abstract object From(ValueTask<object> call, Procedure procedure);

    /// <summary>A task that ends as <paramref name="pending"/> does, but only after the action.</summary>
    public abstract object Finally(object pending, Action action);

    private static TaskType? Find(Type type)
    {
        Type definition = type.IsGenericType ? type.GetGenericTypeDefinition() : type;
        bool isValueTask = definition == typeof(ValueTask) || definition == typeof(ValueTask<>);
        return !isValueTask && definition != typeof(Task) && definition != typeof(Task<>) ? null
            : type.GenericTypeArguments is not [Type result] ? new WithResult<NoResult>(type, isValueTask)
            : type.ContainsGenericParameters ? null
            : (TaskType?)Activator.CreateInstance(typeof(WithResult<>).MakeGenericType(result), type, isValueTask);
    }

    /// <summary>What a task has that has no result.</summary>
    internal readonly struct NoResult;

    private sealed class WithResult<T>(Type type, bool isValueTask) : TaskType
    {
        private static bool HasResult => typeof(T) != typeof(NoResult);

        public override object FromResult(object value) =>
            IsAsWanted(value) ? value : Wrap(Settle(value, Operators.Limit));

        public override object From(ValueTask<object> call, Procedure procedure) =>
            call.IsCompletedSuccessfully && IsAsWanted(call.Result)
                ? call.Result
                : Wrap(Settle(call, procedure, Operators.Limit));

        public override object Finally(object pending, Action action)
        {
            Task task = Awaitable.AsTask(pending)!;
            return Wrap(
                task.IsCompleted ? task
                : task is Task<T> typed ? Then(typed, action).Unwrap()
                : Then(task, action).Unwrap());
        }

        private static Task<TTask> Then<TTask>(TTask task, Action action)
            where TTask : Task
        {
            TTask Run(Task finished)
            {
                action();
                return task;
            }

            return task.ContinueWith(
                Run, CancellationToken.None, TaskContinuationOptions.ExecuteSynchronously, TaskScheduler.Default);
        }

        private static async Task<T> Settle(ValueTask<object> call, Procedure procedure, Grants? grants)
        {
            object value = await call.ConfigureAwait(false);
            try
            {
                return Awaitable.AsTask(value) is { } task
                    ? await Follow(task, grants).ConfigureAwait(false)
                    : Convert(value, grants);
            }
            catch (ConversionFailure failure)
            {
                throw failure.InResultOf(procedure);
            }
        }

        private static Task<T> Settle(object value, Grants? grants) =>
            Awaitable.AsTask(value) is { } task ? Follow(task, grants) : Task.FromResult(Convert(value, grants));

        private static async Task<T> Follow(Task task, Grants? grants)
        {
            await task.ConfigureAwait(false);
            return task is Task<T> same ? await same.ConfigureAwait(false) : Convert(Awaitable.ResultOf(task), grants);
        }

        private static T Convert(object value, Grants? grants)
        {
            using Operators.Limitation limitation = Operators.LimitTo(grants);
            return HasResult ? (T)Conversions.ToResult(value, typeof(T))! : default!;
        }

        private bool IsAsWanted(object value) => type.IsInstanceOfType(value);

        private object Wrap(Task task) =>
            !isValueTask ? task : HasResult ? new ValueTask<T>((Task<T>)task) : new ValueTask(task);
    }
}
