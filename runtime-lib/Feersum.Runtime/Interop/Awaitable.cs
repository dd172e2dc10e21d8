using System;
using System.Runtime.CompilerServices;
using System.Threading.Tasks;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>
/// Awaits the objects of one type, which may be any that has a <c>GetAwaiter</c> method as C# wants it.
/// </summary>
internal abstract class Awaitable
{
    private static readonly ConditionalWeakTable<Type, Awaitable?> Known = [];

    /// <summary>The last to be used. A loop seldom awaits more than one type.</summary>
    private static Awaitable recent = new OfYield();

    /// <summary>
    /// A control primitive's result. The commonest tasks that are over cost only a test of their type.
    /// </summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static object? Await(object awaited, Site site, int budget) =>
        awaited == Task.CompletedTask ? Box.Unspecified
        : IsOver<int>(awaited) ? Box.Fixnum(Unsafe.As<Task<int>>(awaited).Result)
        : IsOver<long>(awaited) ? Box.Fixnum(Unsafe.As<Task<long>>(awaited).Result)
        : IsOver<bool>(awaited) ? Box.Boolean(Unsafe.As<Task<bool>>(awaited).Result)
        : AwaitOther(awaited, site, budget);

    /// <summary>The task that a <c>Task</c> or a <c>ValueTask</c> is, and null for anything else.</summary>
    public static Task? AsTask(object value) =>
        value as Task ?? (value is ValueType and not (long or double or bool) ? Of(value)?.ToTask(value) : null);

    /// <summary>The Scheme value of a task that has succeeded.</summary>
    public static object ResultOf(Task finished) => ((OfTask)Of(finished)!).Result(finished);

    /// <summary>Whether this serves for the value. It may say no where it would.</summary>
    protected abstract bool Covers(object value);

    protected abstract object? Perform(object awaited, Site site, int budget);

    protected virtual Task? ToTask(object awaited) => null;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static bool IsOver<T>(object value) =>
        value.GetType() == typeof(Task<T>) && Unsafe.As<Task>(value).IsCompletedSuccessfully;

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static object? AwaitOther(object awaited, Site site, int budget) =>
        (Of(awaited) ?? throw site.WrongType("a Task or another awaitable", awaited)).Perform(awaited, site, budget);

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static Awaitable? Of(object value) =>
        recent is var last && last.Covers(value) ? last : Lookup(value.GetType());

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static Awaitable? Lookup(Type type)
    {
        Awaitable? found = Known.GetValue(type, Find);
        recent = type.IsCollectible || found is null ? recent : found;
        return found;
    }

    private static Awaitable? Find(Type type)
    {
        Awaitable Make(Type definition, Type result) =>
            (Awaitable)Activator.CreateInstance(definition.MakeGenericType(result))!;

        for (Type? super = type; super is not null; super = super.BaseType)
        {
            // A task with no result may still be a Task<T>, of a placeholder.
            if (super.IsGenericType && super.GenericTypeArguments[0] is var result
                && result.Name != "VoidTaskResult" && result != typeof(TaskType.NoResult)
                && super.GetGenericTypeDefinition() is var definition
                && (definition == typeof(Task<>) || definition == typeof(ValueTask<>)))
            {
                return Make(definition == typeof(Task<>) ? typeof(OfTask<>) : typeof(OfValueTask<>), result);
            }
        }

        return type.IsAssignableTo(typeof(Task)) ? new OfPlainTask(type)
            : type == typeof(ValueTask) ? new OfValueTask()
            : type == typeof(YieldAwaitable) ? new OfYield()
            : AwaiterMethods.Of(type) is { } methods ? new OfPattern(type, methods)
            : null;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static object ToScheme<T>(T result) => result switch
    {
        int number => Box.Fixnum(number),
        long number when typeof(T) == typeof(long) => Box.Fixnum(number),
        bool truth => Box.Boolean(truth),
        _ => Conversions.ToScheme(result, typeof(T)),
    };

    private abstract class OfTask : Awaitable
    {
        public abstract object Result(Task finished);
    }

    private sealed class OfPlainTask(Type type) : OfTask
    {
        public override object Result(Task finished) => Box.Unspecified;

        protected override bool Covers(object value) => ReferenceEquals(value.GetType(), type);

        protected override object? Perform(object awaited, Site site, int budget) =>
            Unsafe.As<Task>(awaited) is { IsCompletedSuccessfully: false } task
                ? TaskWait.Await(task, site, budget)
                : Box.Unspecified;
    }

    private sealed class OfTask<T> : OfTask
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public override object Result(Task finished) =>
            (typeof(T) == typeof(object) ? SpawnedFiber.Of(finished)?.Result : null)
            ?? ToScheme(Unsafe.As<Task<T>>(finished).Result);

        protected override bool Covers(object value) => value is Task<T>;

        protected override object? Perform(object awaited, Site site, int budget) =>
            Unsafe.As<Task>(awaited) is var task && task.IsCompletedSuccessfully
                ? Result(task)
                : TaskWait.Await(task, site, budget);
    }

    private sealed class OfValueTask : Awaitable
    {
        protected override bool Covers(object value) => value is ValueTask;

        protected override object? Perform(object awaited, Site site, int budget) =>
            ToTask(awaited) is { IsCompletedSuccessfully: false } task
                ? TaskWait.Await(task, site, budget)
                : Box.Unspecified;

        protected override Task ToTask(object awaited) => ((ValueTask)awaited).AsTask();
    }

    private sealed class OfValueTask<T> : Awaitable
    {
        protected override bool Covers(object value) => value is ValueTask<T>;

        protected override object? Perform(object awaited, Site site, int budget) =>
            (ValueTask<T>)awaited is { IsCompletedSuccessfully: true } finished
                ? ToScheme(finished.Result)
                : TaskWait.Await(ToTask(awaited), site, budget);

        protected override Task ToTask(object awaited) => ((ValueTask<T>)awaited).AsTask();
    }

    /// <summary>It would queue a delegate just where a fiber queues itself.</summary>
    private sealed class OfYield : Awaitable
    {
        protected override bool Covers(object value) => value is YieldAwaitable;

        protected override object? Perform(object awaited, Site site, int budget) =>
            new Yielding().Perform(site, budget);
    }

    private sealed class OfPattern(Type type, AwaiterMethods methods) : Awaitable
    {
        protected override bool Covers(object value) => ReferenceEquals(value.GetType(), type);

        protected override object? Perform(object awaited, Site site, int budget) =>
            Grants.Current is { } grants && grants.Offer(type, "GetAwaiter") is null
                ? throw site.Error(Grants.Refusal(type, "GetAwaiter"))
                : AwaiterWait.Await(methods, awaited, site, budget);
    }
}
