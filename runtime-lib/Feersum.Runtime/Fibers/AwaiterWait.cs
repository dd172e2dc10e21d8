using System;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Threading.Tasks;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>The members by which C# would await a type. Each takes an array of its object.</summary>
internal sealed record AwaiterMethods(
    Func<object?[], object?> GetAwaiter,
    Func<object?[], object?> IsCompleted,
    Func<object?[], object?> GetResult,
    Type Result)
{
    /// <summary>Null unless the type has them all.</summary>
    public static AwaiterMethods? Of(Type type) =>
        Find(type, "GetAwaiter") is { ReturnType: { IsByRefLike: false } awaiter } start
        && awaiter.IsAssignableTo(typeof(INotifyCompletion))
        && Find(awaiter, "get_IsCompleted") is { } test
        && Find(awaiter, "GetResult") is { ReturnType.IsByRefLike: false } end
            ? new(Forwarders.To(start), Forwarders.To(test), Forwarders.To(end), end.ReturnType)
            : null;

    private static MethodInfo? Find(Type type, string name) =>
        type.GetMethod(name, 0, BindingFlags.Public | BindingFlags.Instance, Type.EmptyTypes);
}

/// <summary>A wait for an awaiter, which chooses where the fiber goes on.</summary>
/// <param name="awaiter">Holds just the awaiter.</param>
internal sealed class AwaiterWait(AwaiterMethods methods, object?[] awaiter) : Wait
{
    /// <summary>A control primitive's result.</summary>
    public static object? Await(AwaiterMethods methods, object awaited, Site site, int budget)
    {
        ConsolePorts.YieldToDotNet();
        object?[] awaiter = [awaited];
        awaiter[0] = methods.GetAwaiter(awaiter);
        return (bool)methods.IsCompleted(awaiter)!
            ? Outcome(methods, awaiter, site)
            : new AwaiterWait(methods, awaiter).Perform(site, budget);
    }

    protected override void Begin(Suspendable? suspended)
    {
        if (suspended is not null || Suspendable.CurrentHome() is null)
        {
            Register();
        }
        else
        {
            // The blocked thread couldn't run what the awaiter posted to its context.
            _ = Task.Run(Register);
        }
    }

    protected override object? Conclude(object outcome, int budget) =>
        outcome is Exception refusal ? TaskWait.Fail(refusal, Site) : Outcome(methods, awaiter, Site);

    private static object? Outcome(AwaiterMethods methods, object?[] awaiter, Site site)
    {
        object? result;
        try
        {
            result = methods.GetResult(awaiter);
        }
        catch (Exception exception) when (exception is not OutOfMemoryException)
        {
            return TaskWait.Fail(exception, site);
        }

        return methods.Result == typeof(void) ? Box.Unspecified : Conversions.ToScheme(result, methods.Result);
    }

    private void Register()
    {
        try
        {
            if (awaiter[0] is ICriticalNotifyCompletion critical)
            {
                critical.UnsafeOnCompleted(OnCompleted);
            }
            else
            {
                ((INotifyCompletion)awaiter[0]!).OnCompleted(OnCompleted);
            }
        }
        catch (Exception refusal)
        {
            TryEnd(refusal);
        }
    }

    private void OnCompleted() => EndHere(Box.Unspecified);
}
