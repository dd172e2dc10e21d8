using System;
using System.ComponentModel;
using System.Threading;
using System.Threading.Tasks;
using Feersum.CompilerServices;
using static Feersum.CompilerServices.NumberCalls;

namespace Feersum;

/// <summary>A Scheme procedure.</summary>
/// <remarks>
/// Compiled code calls the entry for its argument count, with a stack budget, and gets null if the
/// stack is unwinding. A procedure overrides the entries for the counts that it takes.
/// </remarks>
public abstract class Procedure
{
    /// <summary>
    /// Calls the procedure from .NET code, converting each argument by <see cref="Conversions.ToScheme(object)"/>.
    /// </summary>
    /// <exception cref="SchemeException">It raised something that no Scheme handler took.</exception>
    public object Invoke(params object[] arguments) =>
        Conversions.ToHost(Machine.CallFromHost(this, Conversions.ToArguments(arguments)));

    /// <summary>
    /// As <see cref="Invoke"/>, but it returns as soon as the procedure has to wait, and holds no thread meanwhile.
    /// </summary>
    public Task<object> InvokeAsync(params object[] arguments) => InvokeAsync(arguments, CancellationToken.None);

    /// <inheritdoc cref="InvokeAsync(object[])"/>
    /// <param name="cancellation">Cancels the call, as <c>cancel!</c> does a fiber.</param>
    public Task<object> InvokeAsync(object[] arguments, CancellationToken cancellation) =>
        AsyncCall.ForHost(this, Conversions.ToArguments(arguments), cancellation);

    /// <summary>The procedure as a delegate that does what <see cref="Invoke"/> does.</summary>
    public Func<object[], object> ToThunk() => Invoke;

    public override string ToString() =>
        SiteTable.Find(Definition())?.Operation is { } name ? $"#<procedure {name}>" : "#<procedure>";

    [EditorBrowsable(EditorBrowsableState.Never)]
    public virtual object? Call0(int budget) => CallMany([], budget);

    [EditorBrowsable(EditorBrowsableState.Never)]
    public virtual object? Call1(object a, int budget) => CallMany([a], budget);

    [EditorBrowsable(EditorBrowsableState.Never)]
    public virtual object? Call2(object a, object b, int budget) => CallMany([a, b], budget);

    [EditorBrowsable(EditorBrowsableState.Never)]
    public virtual object? Call3(object a, object b, object c, int budget) => CallMany([a, b, c], budget);

    [EditorBrowsable(EditorBrowsableState.Never)]
    public virtual object? Call4(object a, object b, object c, object d, int budget) => CallMany([a, b, c, d], budget);

    [EditorBrowsable(EditorBrowsableState.Never)]
    public virtual object? Call5(object a, object b, object c, object d, object e, int budget) =>
        CallMany([a, b, c, d, e], budget);

    [EditorBrowsable(EditorBrowsableState.Never)]
    public virtual object? Call6(object a, object b, object c, object d, object e, object f, int budget) =>
        CallMany([a, b, c, d, e, f], budget);

    /// <summary>The entry for every count that has none of its own.</summary>
    [EditorBrowsable(EditorBrowsableState.Never)]
    public virtual object? CallMany(object[] arguments, int budget)
    {
        SourcePlace? definition = SiteTable.Find(Definition());
        string name =
            definition?.Operation ?? (definition?.File is null ? ToString() : $"lambda at {definition.Position}");
        string message = $"expected {definition?.Detail ?? "no arguments"}, given";
        throw Site.None.ErrorOf(name, ErrorKind.Assertion, message, (long)arguments.Length);
    }

    /// <summary>These entries pass flonums without boxes, as <see cref="FlonumCalls"/> describes.</summary>
    [EditorBrowsable(EditorBrowsableState.Never)]
    public virtual double CallWithFlonums0(ref object? slot, int budget) =>
        FlonumCalls.Give(Call0(budget), ref slot);

    [EditorBrowsable(EditorBrowsableState.Never)]
    public virtual double CallWithFlonums1(object? a, double w, ref object? slot, int budget) =>
        FlonumCalls.Give(Call1(a ?? w, budget), ref slot);

    [EditorBrowsable(EditorBrowsableState.Never)]
    public virtual double CallWithFlonums2(object? a, double w, object? b, double x, ref object? slot, int budget) =>
        FlonumCalls.Give(Call2(a ?? w, b ?? x, budget), ref slot);

    [EditorBrowsable(EditorBrowsableState.Never)]
    public virtual double CallWithFlonums3(
        object? a, double w, object? b, double x, object? c, double y, ref object? slot, int budget) =>
        FlonumCalls.Give(Call3(a ?? w, b ?? x, c ?? y, budget), ref slot);

    [EditorBrowsable(EditorBrowsableState.Never)]
    public virtual double CallWithFlonums4(
        object? a, double w, object? b, double x, object? c, double y, object? d, double z,
        ref object? slot, int budget) =>
        FlonumCalls.Give(Call4(a ?? w, b ?? x, c ?? y, d ?? z, budget), ref slot);

    /// <summary>These entries pass fixnums too without boxes, as <see cref="NumberCalls"/> describes.</summary>
    [EditorBrowsable(EditorBrowsableState.Never)]
    public virtual long CallWithNumbers0(out object? result, int budget)
    {
        result = FlonumCalls.Unboxed;
        double flonum = CallWithFlonums0(ref result, budget);
        return FromFlonumEntry(flonum, ref result);
    }

    [EditorBrowsable(EditorBrowsableState.Never)]
    public virtual long CallWithNumbers1(object a, long w, out object? result, int budget)
    {
        result = FlonumCalls.Unboxed;
        double flonum = CallWithFlonums1(ForFlonumEntry(a, w), FlonumOf(w), ref result, budget);
        return FromFlonumEntry(flonum, ref result);
    }

    [EditorBrowsable(EditorBrowsableState.Never)]
    public virtual long CallWithNumbers2(object a, long w, object b, long x, out object? result, int budget)
    {
        result = FlonumCalls.Unboxed;
        double flonum = CallWithFlonums2(
            ForFlonumEntry(a, w), FlonumOf(w),
            ForFlonumEntry(b, x), FlonumOf(x),
            ref result, budget);
        return FromFlonumEntry(flonum, ref result);
    }

    [EditorBrowsable(EditorBrowsableState.Never)]
    public virtual long CallWithNumbers3(
        object a, long w, object b, long x, object c, long y, out object? result, int budget)
    {
        result = FlonumCalls.Unboxed;
        double flonum = CallWithFlonums3(
            ForFlonumEntry(a, w), FlonumOf(w),
            ForFlonumEntry(b, x), FlonumOf(x),
            ForFlonumEntry(c, y), FlonumOf(y),
            ref result, budget);
        return FromFlonumEntry(flonum, ref result);
    }

    [EditorBrowsable(EditorBrowsableState.Never)]
    public virtual long CallWithNumbers4(
        object a, long w, object b, long x, object c, long y, object d, long z, out object? result, int budget)
    {
        result = FlonumCalls.Unboxed;
        double flonum = CallWithFlonums4(
            ForFlonumEntry(a, w), FlonumOf(w),
            ForFlonumEntry(b, x), FlonumOf(x),
            ForFlonumEntry(c, y), FlonumOf(y),
            ForFlonumEntry(d, z), FlonumOf(z),
            ref result, budget);
        return FromFlonumEntry(flonum, ref result);
    }

    /// <summary>The site that holds the procedure's name and says how many arguments it takes.</summary>
    [EditorBrowsable(EditorBrowsableState.Never)]
    public virtual Site Definition() => Site.None;

    /// <summary>False only if no call of it can unwind the stack or change the dynamic state.</summary>
    [EditorBrowsable(EditorBrowsableState.Never)]
    public virtual bool NeedsDriver() => true;

    /// <summary>
    /// As <see cref="CallWithNumbers0"/>, for a caller that has no machine. The result is null unless the procedure is
    /// a formula for the arguments, as <c>src/5-lower/formulas.rs</c> defines that, and needs no cold code for them.
    /// </summary>
    [EditorBrowsable(EditorBrowsableState.Never)]
    public virtual long CallFormula0(out object? result, int budget) => NoFormula(out result);

    [EditorBrowsable(EditorBrowsableState.Never)]
    public virtual long CallFormula1(object a, long w, out object? result, int budget) => NoFormula(out result);

    [EditorBrowsable(EditorBrowsableState.Never)]
    public virtual long CallFormula2(object a, long w, object b, long x, out object? result, int budget) =>
        NoFormula(out result);

    [EditorBrowsable(EditorBrowsableState.Never)]
    public virtual long CallFormula3(
        object a, long w, object b, long x, object c, long y, out object? result, int budget) => NoFormula(out result);

    [EditorBrowsable(EditorBrowsableState.Never)]
    public virtual long CallFormula4(
        object a, long w, object b, long x, object c, long y, object d, long z, out object? result, int budget) =>
        NoFormula(out result);

    /// <summary>If <see cref="SharedCode"/> made it, the vector of that run of the code.</summary>
    [EditorBrowsable(EditorBrowsableState.Never)]
    public virtual object? SharedRun() => null;

    /// <summary>Stores the one object of a procedure without captures, unless another thread just did.</summary>
    [EditorBrowsable(EditorBrowsableState.Never)]
    public static object Share(Procedure procedure, ref object? slot) =>
        Interlocked.CompareExchange(ref slot, procedure, null) ?? procedure;

    /// <summary>The procedure may keep the array.</summary>
    internal object? Apply(object[] a, int budget) => a.Length > 6 ? CallMany(a, budget) : Apply(a.AsSpan(), budget);

    internal object? Apply(ReadOnlySpan<object> a, int budget) => a.Length switch
    {
        0 => Call0(budget),
        1 => Call1(a[0], budget),
        2 => Call2(a[0], a[1], budget),
        3 => Call3(a[0], a[1], a[2], budget),
        4 => Call4(a[0], a[1], a[2], a[3], budget),
        5 => Call5(a[0], a[1], a[2], a[3], a[4], budget),
        6 => Call6(a[0], a[1], a[2], a[3], a[4], a[5], budget),
        _ => CallMany(a.ToArray(), budget),
    };
}
