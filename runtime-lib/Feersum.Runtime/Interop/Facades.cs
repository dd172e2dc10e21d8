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
    public static object Call(object callee, object[] arguments) => callee is Procedure procedure
        ? procedure.Invoke(arguments)
        : throw new InvalidOperationException(
            $"The exported variable now holds {ErrorObject.Abbreviate(callee)}, which is not a procedure.");
}
