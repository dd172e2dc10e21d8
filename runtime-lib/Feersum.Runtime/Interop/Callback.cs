using System;
using System.Runtime.ExceptionServices;

namespace Feersum.CompilerServices;

/// <summary>
/// A Scheme procedure that .NET code calls, on any thread, as a delegate or a method. The method that .NET sees
/// converts the arguments, and has this convert the results. <c>src/7-emit/classes</c> writes such methods.
/// </summary>
public class Callback
{
    /// <summary>While it lives, a program that waits for this call is not taken to be deadlocked.</summary>
    private readonly object? entrance = Deadlock.SharedEntrance();

    internal Callback(Procedure procedure, CallbackOrigin? origin) => (Procedure, Origin) = (procedure, origin);

    /// <summary>For the class of a <c>lambda</c> that is passed as a delegate.</summary>
    protected Callback(object procedure)
        : this((Procedure)procedure, CallbackOrigin.Current)
    {
    }

    internal Procedure Procedure { get; }

    /// <summary>Without one, it sees the parameters of the Scheme code that is waiting for its caller.</summary>
    internal CallbackOrigin? Origin { get; set; }

    public Callback BodyAt(int index) => index == 0 ? this : throw new ArgumentOutOfRangeException(nameof(index));

    /// <summary>These take and give Scheme values.</summary>
    public object Call0() => Run([]);

    public object Call1(object a) => Run([a]);

    public object Call2(object a, object b) => Run([a, b]);

    public object Call3(object a, object b, object c) => Run([a, b, c]);

    public object CallMany(object[] arguments) => Run(arguments);

    public int ToInt32(object value) =>
        value is long number && number == (int)number ? (int)number : (int)Convert(value, typeof(int))!;

    /// <summary>Gives a task of the <see cref="Type"/> as soon as the procedure has to wait.</summary>
    public object Start(object[] arguments, object type)
    {
        object task = TaskType.Of((Type)type)!
            .From(new AsyncCall(Procedure, arguments, Origin, isCallback: true).Run(), Procedure);
        GC.KeepAlive(entrance);
        return task;
    }

    /// <summary>One of the values that the procedure returned, of which there must be so many.</summary>
    public object ValueAt(object returned, int index, int count)
    {
        object[] values = (returned as MultipleValues)?.Items ?? [returned];
        return values.Length == count
            ? values[index]
            : throw new ConversionFailure($"expected {count} values, given {values.Length}").InResultOf(Procedure);
    }

    /// <summary>A result, ready to be cast to its <see cref="Type"/>.</summary>
    public object? Convert(object value, object type)
    {
        try
        {
            return ReferenceEquals(type, typeof(string)) && value is SchemeString text ? text.ToString()
                : value is long or double && ReferenceEquals(type, value.GetType()) ? value
                : Conversions.ToResult(value, (Type)type);
        }
        catch (ConversionFailure failure)
        {
            throw failure.InResultOf(Procedure);
        }
    }

    private object Run(ReadOnlySpan<object> arguments)
    {
        try
        {
            return Machine.CallFromHost(Procedure, arguments, Origin);
        }
        catch (SchemeException uncaught) when (SchemeException.ForDotNet(uncaught) is var own && own != uncaught)
        {
            ExceptionDispatchInfo.Throw(own);
            throw;
        }
        finally
        {
            GC.KeepAlive(entrance);
        }
    }
}
