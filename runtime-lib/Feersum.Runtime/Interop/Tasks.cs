using System;
using System.Threading;
using System.Threading.Tasks;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>Between .NET's tasks and Scheme's calls, which all wait for their results.</summary>
internal static class Tasks
{
    /// <summary>How long a wait goes without looking for an interrupt.</summary>
    private const int PatienceMilliseconds = 20;

    public static bool IsTask(Type type) =>
        Definition(type) == typeof(Task) || Definition(type) == typeof(Task<>) || IsValueTask(type);

    public static object Await(object awaited, Site site)
    {
        Task task = AsTask(awaited) ?? throw site.WrongType("a Task", awaited);
        ConsolePorts.YieldToDotNet();
        while (Task.WaitAny([task], PatienceMilliseconds) < 0)
        {
            Interrupts.Current?.Check();
        }

        try
        {
            task.GetAwaiter().GetResult();
        }
        catch (Exception exception) when (MemberFailure.IsForeign(exception))
        {
            throw new MemberFailure(exception, site);
        }

        return ResultOf(task);
    }

    /// <summary>A task of <paramref name="type"/> for what a procedure returned: any task, or else a result.</summary>
    public static object Of(object value, Type type)
    {
        if (type.IsInstanceOfType(value))
        {
            return value;
        }

        return As(
            type,
            type.GenericTypeArguments is [Type result]
                ? WithResult(value, result)
                : AsTask(value) ?? Task.CompletedTask);
    }

    /// <summary>
    /// A task of <paramref name="type"/> that ends as <paramref name="pending"/> does, but only after
    /// <paramref name="action"/>.
    /// </summary>
    public static object Finally(object pending, Type type, Action action)
    {
        Task task = AsTask(pending)!;
        Func<Task<object>, Action, Task<object>> withResult = Finally;
        return As(type, task.IsCompleted ? task
            : type.GenericTypeArguments is [Type result]
                ? withResult.Method.GetGenericMethodDefinition().MakeGenericMethod(result).Invoke(null, [task, action])!
            : Then(task, action).Unwrap());
    }

    private static Task<T> Finally<T>(Task<T> task, Action action) => Then(task, action).Unwrap();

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

    /// <summary>The task, or a <c>ValueTask</c> of it if that is what <paramref name="type"/> is.</summary>
    private static object As(Type type, object task) => IsValueTask(type)
        ? type
            .GetConstructor([
                type.GenericTypeArguments is [Type result] ? typeof(Task<>).MakeGenericType(result) : typeof(Task)
            ])!
            .Invoke([task])
        : task;

    private static object WithResult(object value, Type result)
    {
        Func<Task, Task<object>> convert = Converted<object>;
        return AsTask(value) is { } task
            ? convert.Method.GetGenericMethodDefinition().MakeGenericMethod(result).Invoke(null, [task])!
            : typeof(Task)
                .GetMethod(nameof(Task.FromResult))!
                .MakeGenericMethod(result)
                .Invoke(null, [Conversions.ToDotNet(value, result)])!;
    }

    private static async Task<T> Converted<T>(Task task)
    {
        await task.ConfigureAwait(false);
        return task is Task<T> same
            ? await same.ConfigureAwait(false)
            : (T)Conversions.ToDotNet(ResultOf(task), typeof(T))!;
    }

    private static Task? AsTask(object value) =>
        (IsValueTask(value.GetType())
            ? value.GetType().GetMethod(nameof(ValueTask.AsTask))!.Invoke(value, null)
            : value) as Task;

    /// <summary>
    /// A task with no result may still be a <c>Task&lt;T&gt;</c>, of a placeholder that is private to .NET.
    /// </summary>
    private static object ResultOf(Task finished) =>
        finished.GetType().GetProperty(nameof(Task<>.Result)) is { PropertyType.Name: not "VoidTaskResult" } result
            ? Conversions.ToScheme(result.GetValue(finished), result.PropertyType)
            : Box.Unspecified;

    private static bool IsValueTask(Type type) =>
        Definition(type) == typeof(ValueTask) || Definition(type) == typeof(ValueTask<>);

    private static Type Definition(Type type) => type.IsGenericType ? type.GetGenericTypeDefinition() : type;
}
