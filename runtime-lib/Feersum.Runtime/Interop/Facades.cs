using System;
using System.Runtime.ExceptionServices;

namespace Feersum.CompilerServices;

/// <summary>What the static class of a compiled library calls.</summary>
public static unsafe class Facades
{
    /// <summary>Runs a library's body unless it has run, and throws what the body threw.</summary>
    public static void Start(nint initialise)
    {
        try
        {
            ((delegate*<void>)initialise)();
        }
        catch (TypeInitializationException wrapper) when (wrapper.InnerException is { } cause)
        {
            ExceptionDispatchInfo.Throw(cause);
        }
    }

    public static object[] Append(object[] required, object[] rest)
    {
        ArgumentNullException.ThrowIfNull(rest);
        return [.. required, .. rest];
    }

    /// <summary>What the property of an exported variable gives for its value.</summary>
    public static object Read(object value) => Conversions.ToHost(value);

    /// <summary>Calls the value of an exported variable, which the library may have assigned anything.</summary>
    public static object Call(object callee, object[] arguments) => ExpectProcedure(callee).Invoke(arguments);

    /// <summary>The same for a method whose name ends in <c>Async</c>, which gives a task of an object.</summary>
    public static object CallAsync(object callee, object[] arguments) => ExpectProcedure(callee).InvokeAsync(arguments);

    /// <summary>The same for a typed method, with the result ready to be cast to its <see cref="Type"/>.</summary>
    public static object? CallTyped(object callee, object[] arguments, object type)
    {
        Procedure procedure = ExpectProcedure(callee);
        arguments = Conversions.ToArguments(arguments);
        if (TaskType.Of((Type)type) is not { } task)
        {
            return Conversions.ToResult(Machine.CallFromHost(procedure, arguments), (Type)type);
        }

        AsyncCall call = new(procedure, arguments, origin: null, isCallback: false);
        return task.From(call.Run(), procedure);
    }

    private static Procedure ExpectProcedure(object callee) => callee as Procedure
        ?? throw new InvalidOperationException(
            $"The exported variable now holds {ErrorObject.Abbreviate(callee)}, which is not a procedure.");
}
