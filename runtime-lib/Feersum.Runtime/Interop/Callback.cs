using System;
using System.Runtime.CompilerServices;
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

    /// <summary>Whether it can run on the machine of the Scheme code that is waiting for its caller.</summary>
    private readonly bool canBorrowMachine;

    private readonly Sandbox? sandbox;

    /// <summary>How the last result was converted, if its class alone decided that.</summary>
    private KnownRoute? lastRoute;

    internal Callback(Procedure procedure, CallbackOrigin? origin)
    {
        (Procedure, Origin, sandbox) = (procedure, origin, Ownership.ForCall(procedure, origin));
        canBorrowMachine = sandbox is null && !procedure.NeedsDriver();
    }

    /// <summary>For the class of a <c>lambda</c> that is passed as a delegate.</summary>
    protected Callback(object procedure)
        : this((Procedure)procedure, CallbackOrigin.Current)
    {
    }

    internal Procedure Procedure { get; }

    /// <summary>Without one, it sees the parameters of the Scheme code that is waiting for its caller.</summary>
    internal CallbackOrigin? Origin { get; set; }

    /// <summary>The argument for a parameter that is marked <c>nullable</c>.</summary>
    public static object ReceiveNullable(object? value, object type) =>
        value is null ? NullReference.Value : Conversions.ToScheme(value, (Type)type);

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
        using Operators.Limitation limitation = Operators.LimitTo(sandbox?.Grants);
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
            : throw Noted(
                new ConversionFailure($"expected {count} values, given {values.Length}").InResultOf(Procedure));
    }

    /// <summary>A result, ready to be cast to its <see cref="Type"/>.</summary>
    public object? Convert(object value, object type)
    {
        try
        {
            return ReferenceEquals(type, typeof(string)) && value is SchemeString text ? text.ToString()
                : value is long or double && ReferenceEquals(type, value.GetType()) ? value
                : lastRoute is { } known && known.Class == value.GetType() && ReferenceEquals(known.Type, type)
                    ? Conversions.ToDotNet(value, known.Type, known.Fit, loans: null)
                : ConvertAfresh(value, (Type)type);
        }
        catch (ConversionFailure failure)
        {
            throw Noted(failure.InResultOf(Procedure));
        }
    }

    /// <summary>Lets an exception that was raised in Scheme reach .NET as itself.</summary>
    private protected void ThrowIfOfDotNet(SchemeException uncaught)
    {
        if (SchemeException.ForDotNet(uncaught) is var own && own != uncaught)
        {
            ExceptionDispatchInfo.Throw(Noted(own));
        }
    }

    private Exception Noted(Exception exception)
    {
        sandbox?.NoteFailure(exception);
        return exception;
    }

    private object? ConvertAfresh(object value, Type type)
    {
        using Operators.Limitation limitation = Operators.LimitTo(sandbox?.Grants);
        if (type != typeof(void) && type != typeof(bool) && TaskType.Of(type) is null
            && ArgumentShape.Of(value, 0, Guise.DotNet) is { IsPlainObject: true } shape
            && Fit.Of(shape, type) is { Exists: true, Operator: null } fit)
        {
            lastRoute = new(shape.Type, type, fit);
            return Conversions.ToDotNet(value, type, fit, loans: null);
        }

        return sandbox is null || type == typeof(void) ? Conversions.ToResult(value, type) : ConvertInside(value, type);
    }

    private object? ConvertInside(object value, Type type) =>
        sandbox!.Convert(value, each => Conversions.ToResult(each, type));

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private object Run(ReadOnlySpan<object> arguments) =>
        canBorrowMachine && Machine.ToLend(Origin) is { } machine
            ? RunOn(machine, arguments)
            : Drive(Procedure, arguments);

    private object RunOn(Machine borrowed, ReadOnlySpan<object> arguments)
    {
        ExceptionDispatchInfo failure;
        borrowed.IsLent = true;
        try
        {
            object result = (arguments switch
            {
                [var a] => Procedure.Call1(a, Limits.HostBudget),
                [var a, var b] => Procedure.Call2(a, b, Limits.HostBudget),
                _ => Procedure.Apply(arguments, Limits.HostBudget),
            })!;
            borrowed.IsLent = false;
            ConsolePorts.YieldToDotNet();
            return result;
        }
        catch (Exception exception)
        {
            borrowed.IsLent = false;
            failure = ExceptionDispatchInfo.Capture(exception);
        }

        // The native frames are lost to a driver too, so it makes the same of this.
        return Drive(new Work(failure.Throw), []);
    }

    private object Drive(Procedure procedure, ReadOnlySpan<object> arguments)
    {
        try
        {
            return Machine.CallFromHost(procedure, arguments, Origin);
        }
        catch (SchemeException uncaught) when (uncaught.Raised is Exception)
        {
            ThrowIfOfDotNet(uncaught);
            throw;
        }
        finally
        {
            GC.KeepAlive(entrance);
        }
    }

    private sealed record KnownRoute(Type Class, Type Type, Fit Fit);
}
