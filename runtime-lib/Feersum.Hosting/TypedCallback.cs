using System;
using System.Reflection;
using System.Runtime.CompilerServices;
using Feersum.CompilerServices;

namespace Feersum.Hosting;

/// <summary>Makes the delegates that call an engine's procedures with no allocation.</summary>
internal static class TypedCallback
{
    private const int MostParameters = 4;

    /// <summary>Null unless the delegate has a few plain parameters, and gives no task.</summary>
    public static Delegate? TryCreate(EngineSandbox sandbox, SandboxedProcedure procedure, Type type)
    {
        MethodInfo invoke = type.GetMethod("Invoke")!;
        bool isAction = invoke.ReturnType == typeof(void);
        Type[] parameters = Array.ConvertAll(invoke.GetParameters(), each => each.ParameterType);
        Type none = typeof(None);
        Type[] arguments = [none, none, none, none, isAction ? none : invoke.ReturnType];
        if (parameters.Length > MostParameters || TaskType.Of(invoke.ReturnType) is not null)
        {
            return null;
        }

        parameters.CopyTo(arguments, 0);
        if (Array.Exists(arguments, each => each.IsByRef || each.IsByRefLike || each.IsPointer))
        {
            return null;
        }

        Runners.NoteSeveral();
        Type closed = typeof(TypedCallback<,,,,>).MakeGenericType(arguments);
        object target = Activator.CreateInstance(closed, sandbox, procedure)!;
        return closed.GetMethod(isAction ? "Perform" : "Compute", parameters)!.CreateDelegate(type, target);
    }

    /// <summary>Stands for a parameter or a result that the delegate lacks.</summary>
    internal struct None;
}

/// <summary>The JIT compiles this for each signature, and keeps only the tests of types that pass.</summary>
internal sealed class TypedCallback<T1, T2, T3, T4, TResult>(EngineSandbox sandbox, SandboxedProcedure procedure)
    : Callback(procedure, CallbackOrigin.Current)
{
    private readonly Procedure inner = procedure.Inner;

    public TResult Compute() => Call(default!, default!, default!, default!);

    public TResult Compute(T1 a) => Call(a, default!, default!, default!);

    public TResult Compute(T1 a, T2 b) => Call(a, b, default!, default!);

    public TResult Compute(T1 a, T2 b, T3 c) => Call(a, b, c, default!);

    public TResult Compute(T1 a, T2 b, T3 c, T4 d) => Call(a, b, c, d);

    public void Perform() => Compute();

    public void Perform(T1 a) => Compute(a);

    public void Perform(T1 a, T2 b) => Compute(a, b);

    public void Perform(T1 a, T2 b, T3 c) => Compute(a, b, c);

    public void Perform(T1 a, T2 b, T3 c, T4 d) => Compute(a, b, c, d);

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static bool Is<T, TOther>() => typeof(T) == typeof(TOther);

    /// <summary>An argument as <see cref="NumberCalls"/> has it.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static object PartOf<T>(T value) =>
        Is<T, long>() || Is<T, int>() ? NumberCalls.Fixnum
        : Is<T, double>() || Is<T, float>() ? NumberCalls.Flonum
        : Is<T, bool>() ? Box.Boolean((bool)(object)value!)
        : Conversions.ToScheme(value, typeof(T));

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static long BitsOf<T>(T value) =>
        Is<T, long>() ? (long)(object)value!
        : Is<T, int>() ? (int)(object)value!
        : Is<T, double>() ? BitConverter.DoubleToInt64Bits((double)(object)value!)
        : Is<T, float>() ? BitConverter.DoubleToInt64Bits((float)(object)value!)
        : 0;

    /// <summary>Whether it passes with no conversion that could fail, or that the usual call would repeat.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static bool IsPlain<T>() =>
        Is<T, TypedCallback.None>() || Is<T, long>() || Is<T, int>() || Is<T, double>() || Is<T, float>()
        || Is<T, bool>();

    private TResult Call(T1 a, T2 b, T3 c, T4 d)
    {
        object? part = null;
        long bits = 0;
        if (IsPlain<T1>() && IsPlain<T2>() && IsPlain<T3>() && IsPlain<T4>() && Machine.Running is null)
        {
            sandbox.RequireUsable();
            try
            {
                bits = CallFormula(a, b, c, d, out part);
            }
            catch (Exception)
            {
                // The usual call fails in the same way, with a machine to report it.
                part = null;
            }
        }

        return part is null ? CallOnMachine(a, b, c, d) : ToResult(part, bits);
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private long CallFormula(T1 a, T2 b, T3 c, T4 d, out object? part) =>
        Is<T1, TypedCallback.None>() ? inner.CallFormula0(out part, Limits.HostBudget)
        : Is<T2, TypedCallback.None>() ? inner.CallFormula1(PartOf(a), BitsOf(a), out part, Limits.HostBudget)
        : Is<T3, TypedCallback.None>()
            ? inner.CallFormula2(PartOf(a), BitsOf(a), PartOf(b), BitsOf(b), out part, Limits.HostBudget)
        : Is<T4, TypedCallback.None>()
            ? inner.CallFormula3(
                PartOf(a), BitsOf(a), PartOf(b), BitsOf(b), PartOf(c), BitsOf(c), out part, Limits.HostBudget)
        : inner.CallFormula4(
            PartOf(a), BitsOf(a), PartOf(b), BitsOf(b), PartOf(c), BitsOf(c), PartOf(d), BitsOf(d),
            out part, Limits.HostBudget);

    private TResult CallOnMachine(T1 a, T2 b, T3 c, T4 d)
    {
        Arguments call = new(inner, a, b, c, d);
        object part;
        try
        {
            part = sandbox.Enter(ref call, Origin, default);
        }
        catch (SchemeException uncaught) when (uncaught.Raised is Exception)
        {
            ThrowIfOfDotNet(uncaught);
            throw;
        }

        return ToResult(part, call.ResultBits);
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private TResult ToResult(object part, long bits) =>
        Is<TResult, TypedCallback.None>() ? default!
        : Is<TResult, bool>() ? (TResult)(object)(part != Box.False)
        : Is<TResult, long>() && NumberCalls.IsFixnum(part) ? (TResult)(object)bits
        : Is<TResult, int>() && NumberCalls.IsFixnum(part) && bits == (int)bits ? (TResult)(object)(int)bits
        : Is<TResult, double>() && NumberCalls.IsFlonum(part) ? (TResult)(object)NumberCalls.FlonumOf(bits)
        : Is<TResult, double>() && NumberCalls.IsFixnum(part) ? (TResult)(object)(double)bits
        : Is<TResult, int>() ? (TResult)(object)ToInt32(NumberCalls.Join(part, bits))
        : (TResult)Convert(NumberCalls.Join(part, bits), typeof(TResult))!;

    private struct Arguments(Procedure procedure, T1 a, T2 b, T3 c, T4 d) : IFirstCall
    {
        public long ResultBits;

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public object? Make(int budget)
        {
            object? part;
            ResultBits =
                Is<T1, TypedCallback.None>() ? procedure.CallWithNumbers0(out part, budget)
                : Is<T2, TypedCallback.None>() ? procedure.CallWithNumbers1(PartOf(a), BitsOf(a), out part, budget)
                : Is<T3, TypedCallback.None>()
                    ? procedure.CallWithNumbers2(PartOf(a), BitsOf(a), PartOf(b), BitsOf(b), out part, budget)
                : Is<T4, TypedCallback.None>()
                    ? procedure.CallWithNumbers3(
                        PartOf(a), BitsOf(a), PartOf(b), BitsOf(b), PartOf(c), BitsOf(c), out part, budget)
                : procedure.CallWithNumbers4(
                    PartOf(a), BitsOf(a), PartOf(b), BitsOf(b), PartOf(c), BitsOf(c), PartOf(d), BitsOf(d),
                    out part, budget);
            return part;
        }
    }
}
