using System;
using System.Diagnostics.CodeAnalysis;
using System.Runtime.CompilerServices;
using System.Threading;

namespace Feersum.CompilerServices;

/// <summary>
/// What compiled code calls as it leaves the CLR's stack. Each <c>Save</c> method adds a frame
/// beneath those saved so far, and returns the null that its caller returns in turn.
/// </summary>
public static class Unwinding
{
    /// <summary>
    /// In code that can be interrupted, a call unwinds if its budget is below this, and a loop if its fuel is. It is 0
    /// until the <see cref="Watchdog"/> raises it, which brings to the driver even a recursion that is never deep.
    /// </summary>
    [SuppressMessage("Usage", "CA2211", Justification = "Compiled code reads it on every call.")]
    public static int LeastBudget;

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static object? Save0(nint resume, Site site) => Machine.Saving?.Save(new Frame(), resume, site);

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static object? Save1(nint resume, Site site, object a) => Machine.Saving?.Save(new Frame1(a), resume, site);

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static object? Save2(nint resume, Site site, object a, object b) =>
        Machine.Saving?.Save(new Frame2(a, b), resume, site);

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static object? Save3(nint resume, Site site, object a, object b, object c) =>
        Machine.Saving?.Save(new Frame3(a, b, c), resume, site);

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static object? Save4(nint resume, Site site, object a, object b, object c, object d) =>
        Machine.Saving?.Save(new Frame4(a, b, c, d), resume, site);

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static object? Save5(
        nint resume, Site site, object a, object b, object c, object d, object e) =>
        Machine.Saving?.Save(new Frame5(a, b, c, d, e), resume, site);

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static object? Save6(
        nint resume, Site site, object a, object b, object c, object d, object e, object f) =>
        Machine.Saving?.Save(new Frame6(a, b, c, d, e, f), resume, site);

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static object? Save7(
        nint resume, Site site, object a, object b, object c, object d, object e, object f, object g) =>
        Machine.Saving?.Save(new Frame7(a, b, c, d, e, f, g), resume, site);

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static object? Save8(
        nint resume, Site site, object a, object b, object c, object d, object e, object f, object g, object h) =>
        Machine.Saving?.Save(new Frame8(a, b, c, d, e, f, g, h), resume, site);

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static object? SaveMany(nint resume, Site site, object[] variables) =>
        Machine.Saving?.Save(new FrameMany(variables), resume, site);

    /// <summary>
    /// Follows a <c>Save</c>, for a jump to cold code. While the budget lasts it calls the resume method from here,
    /// so that the callers needn't leave the stack.
    /// </summary>
    [MethodImpl(MethodImplOptions.NoInlining)]
    public static object? ResumeAtOnce(int budget) =>
        budget < 0 ? null : Machine.Current?.Stack.TakeOnlySaved().Continue(Box.Unspecified, budget);

    /// <summary>
    /// Whether the stack is unwinding. A method with an unboxed result signals that with the least
    /// <c>long</c> or a NaN, and this tells its caller whether that was meant as a number.
    /// </summary>
    [MethodImpl(MethodImplOptions.NoInlining)]
    public static bool IsActive() => Machine.Current?.IsUnwinding != false;

    /// <summary>Boxes a variable for a frame, in a call that keeps its caller small.</summary>
    [MethodImpl(MethodImplOptions.NoInlining)]
    public static object BoxFixnum(long value) => Box.Fixnum(value);

    /// <summary>Takes a variable out of its register, with a write that the JIT can't move past a later call.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static long FlonumBits(double value)
    {
        Unsafe.SkipInit(out long bits);
        Volatile.Write(ref bits, BitConverter.DoubleToInt64Bits(value));
        return bits;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static object BoxFlonumBits(long bits) => BitConverter.Int64BitsToDouble(bits);

    /// <summary>How many times a function's loops may go round before they go by way of the driver.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static int Fuel(int budget) => budget > 0 ? 20_000 : 0;

    /// <summary>In a program, how many more times they may go round after that.</summary>
    [MethodImpl(MethodImplOptions.NoInlining)]
    public static int Refuel(int budget) => LeastBudget > 0 || HeapGrowth.IsNotable() ? 0 : Fuel(budget);

    /// <summary>A resumed procedure's own copy of its spilled variables, since it may be resumed again.</summary>
    public static object CopySpilled(object spilled) => ((object[])spilled).Clone();
}
