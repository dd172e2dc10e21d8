using System;
using System.Runtime.CompilerServices;

namespace Feersum.CompilerServices;

/// <summary>Application, continuations, multiple values and the dynamic state.</summary>
public static class ControlPrimitives
{
    /// <summary>What a control primitive's own frames take from the stack budget.</summary>
    internal const int FrameCost = 2;

    private const int MostListTurns = 32;
    private const int DeepBytes = 256 << 10;

    [Primitive("apply", Effect.World, BuildTime.Runs)]
    public static object? Apply(Procedure procedure, [List] object arguments, Site site, int budget)
    {
        // The usual counts need no array.
        budget -= FrameCost;
        if (arguments is Pair first)
        {
            if (first.Cdr == Box.Null)
            {
                return procedure.Call1(first.Car, budget);
            }

            if (first.Cdr is Pair second)
            {
                if (second.Cdr == Box.Null)
                {
                    return procedure.Call2(first.Car, second.Car, budget);
                }

                if (second.Cdr is Pair third && third.Cdr == Box.Null)
                {
                    return procedure.Call3(first.Car, second.Car, third.Car, budget);
                }
            }
        }

        return procedure.Apply(Lists.ToArray(arguments, site), budget);
    }

    [Primitive("apply", Effect.World, BuildTime.Runs)]
    public static object? Apply(Procedure procedure, object first, [List] object rest, Site site, int budget) =>
        rest == Box.Null ? procedure.Call1(first, budget - FrameCost)
        : rest is Pair only && only.Cdr == Box.Null ? procedure.Call2(first, only.Car, budget - FrameCost)
        : Apply(procedure, first, [rest], site, budget);

    [Primitive("apply", Effect.World, BuildTime.Runs, Arguments.Rest)]
    public static object? Apply(Procedure procedure, object first, object[] rest, Site site, int budget)
    {
        object[] last = Lists.ToArray(rest[^1], site);
        object[] arguments = new object[rest.Length + last.Length];
        arguments[0] = first;
        Array.Copy(rest, 0, arguments, 1, rest.Length - 1);
        Array.Copy(last, 0, arguments, rest.Length, last.Length);
        return procedure.Apply(arguments, budget - FrameCost);
    }

    [Primitive("call/cc", Effect.World, BuildTime.Runs, traits: Trait.CapturesContinuation)]
    [Primitive("call-with-current-continuation", Effect.World, BuildTime.Runs, traits: Trait.CapturesContinuation)]
    public static object? CallWithCurrentContinuation(Procedure receiver, int budget) =>
        Machine.Current.Capture(receiver);

    [Primitive("%graft", Effect.Escapes, BuildTime.Runs)]
    public static object? Graft(object continuation, Procedure thunk, int budget) =>
        ((Continuation)continuation).Graft(thunk);

    [Primitive("values", Effect.Pure, BuildTime.Runs)]
    public static object Values(object value) => value;

    [Primitive("values", Effect.Pure, BuildTime.Runs, Arguments.Rest)]
    public static object Values(object[] values) => new MultipleValues(values);

    [Primitive("call-with-values", Effect.World, BuildTime.Runs)]
    public static unsafe object? CallWithValues(Procedure producer, Procedure consumer, Site site, int budget) =>
        producer.Call0(budget - FrameCost) is { } values
            ? Consume(consumer, values, budget - FrameCost)
            : Unwinding.Save1((nint)(delegate*<Frame, object, int, object?>)&ResumeConsumer, site, consumer);

    /// <summary>Checks that there are <paramref name="count"/> values, or with 1 that there are not several.</summary>
    [Primitive("%expect-values", Effect.Pure, BuildTime.Runs, traits: Trait.Projects, standsFor: "values")]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static void ExpectValues(object values, long count, Site site)
    {
        long given = values is MultipleValues several ? several.Items.Length : 1;
        if (given != count)
        {
            WrongValueCount(count, given, site);
        }
    }

    [Primitive("%values-ref", Effect.Pure, BuildTime.Runs, traits: Trait.Projects)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static object ValuesRef(object values, long index) => Unsafe.As<MultipleValues>(values).Items[index];

    /// <summary>
    /// How many pairs a recursion that has become a loop may make before it takes a frame. A deep one gets none, so
    /// that one that has run away reaches the limit on frames as soon as ever.
    /// </summary>
    [Primitive("%list-turns", Effect.Reads, largest: MostListTurns)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static long ListTurns() => Machine.Current.Stack.Bytes < DeepBytes ? MostListTurns : 0;

    [Primitive("%dynamic-state", Effect.Reads, BuildTime.Runs)]
    public static object GetDynamicState() => Machine.Current.State;

    [Primitive("%set-dynamic-state!", Effect.Writes, BuildTime.Runs)]
    public static void SetDynamicState(object state) => Machine.Current.State = (DynamicState)state;

    [Primitive("%shielded-state", Effect.Allocates, BuildTime.Runs)]
    public static object ShieldedState(object state) => ((DynamicState)state).Shielded;

    [Primitive("%current-handler", Effect.Reads)]
    public static object CurrentHandler() => Machine.Current.State.Handlers?.Procedure ?? Box.False;

    [Primitive("%state-with-wind", Effect.Allocates, BuildTime.Runs)]
    public static object StateWithWind(object state, Procedure before, Procedure after) =>
        ((DynamicState)state).WithWind(before, after);

    [Primitive("%state-with-handler", Effect.Allocates, BuildTime.Runs)]
    public static object StateWithHandler(object state, Procedure handler)
    {
        var outside = (DynamicState)state;
        return outside.WithHandlers(new Handler(handler, outside.Handlers));
    }

    [Primitive("%state-with-binding", Effect.Allocates, BuildTime.Runs)]
    public static object StateWithBinding(object state, object parameter, object value) =>
        ((DynamicState)state).WithBinding((Parameter)parameter, value);

    [Primitive("%make-parameter", Effect.Allocates, BuildTime.Runs)]
    public static Procedure MakeParameter(object value, object converter) =>
        new Parameter(value, converter as Procedure);

    [Primitive("%parameter?", Effect.Pure, BuildTime.Runs)]
    public static bool IsParameter(object value) => value is Parameter;

    [Primitive("%parameter-converter", Effect.Pure, BuildTime.Runs)]
    public static object ParameterConverter(object parameter) => ((Parameter)parameter).Converter ?? Box.False;

    private static object? ResumeConsumer(Frame frame, object values, int budget) =>
        Consume((Procedure)((Frame1)frame).A, values, budget);

    private static object? Consume(Procedure consumer, object values, int budget) =>
        values is MultipleValues several ? consumer.Apply(several.Items, budget) : consumer.Call1(values, budget);

    private static void WrongValueCount(long expected, long given, Site site) =>
        throw site.Error($"expected {expected} {(expected == 1 ? "value" : "values")}, given", given);
}
