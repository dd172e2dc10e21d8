using System;
using System.Runtime.CompilerServices;

namespace Feersum.CompilerServices;

/// <summary>Primitives and variants that are one IL instruction each.</summary>
public static class Instructions
{
    /// <summary><c>eq?</c>, where one operand is known not to be a number.</summary>
    [Primitive("%same?", Effect.Pure, BuildTime.Runs)]
    [Instruction(Instruction.Equal)]
    public static bool Same(object left, object right) => left == right;

    /// <summary>As <c>%same?</c>, and the optimizer takes it to be almost always true.</summary>
    [Primitive("%still?", Effect.Pure, BuildTime.Runs)]
    [Instruction(Instruction.Equal)]
    public static bool Still(object left, object right) => left == right;

    [Variant("+", nameof(SumFits))]
    [Instruction(Instruction.Add)]
    public static long Add(long left, long right) => left + right;

    [Variant("-", nameof(DifferenceFits))]
    [Instruction(Instruction.Subtract)]
    public static long Subtract(long left, long right) => left - right;

    [Variant("*", nameof(ProductFits))]
    [Instruction(Instruction.Multiply)]
    public static long Multiply(long left, long right) => left * right;

    [Variant("+")]
    [Instruction(Instruction.Add)]
    public static double Add(double left, double right) => left + right;

    [Variant("-")]
    [Instruction(Instruction.Subtract)]
    public static double Subtract(double left, double right) => left - right;

    [Variant("*")]
    [Instruction(Instruction.Multiply)]
    public static double Multiply(double left, double right) => left * right;

    [Variant("/")]
    [Instruction(Instruction.Divide)]
    public static double Divide(double left, double right) => left / right;

    [Variant("=")]
    [Variant("eq?")]
    [Variant("eqv?")]
    [Variant("equal?")]
    [Instruction(Instruction.Equal)]
    public static bool Equal(long left, long right) => left == right;

    [Variant("<")]
    [Instruction(Instruction.Less)]
    public static bool Less(long left, long right) => left < right;

    [Variant("<=")]
    [Instruction(Instruction.LessOrEqual)]
    public static bool LessOrEqual(long left, long right) => left <= right;

    [Variant(">")]
    [Instruction(Instruction.Greater)]
    public static bool Greater(long left, long right) => left > right;

    [Variant(">=")]
    [Instruction(Instruction.GreaterOrEqual)]
    public static bool GreaterOrEqual(long left, long right) => left >= right;

    [Variant("=")]
    [Instruction(Instruction.Equal)]
    public static bool Equal(double left, double right) => left == right;

    [Variant("<")]
    [Instruction(Instruction.Less)]
    public static bool Less(double left, double right) => left < right;

    [Variant("<=")]
    [Instruction(Instruction.LessOrEqual)]
    public static bool LessOrEqual(double left, double right) => left <= right;

    [Variant(">")]
    [Instruction(Instruction.Greater)]
    public static bool Greater(double left, double right) => left > right;

    [Variant(">=")]
    [Instruction(Instruction.GreaterOrEqual)]
    public static bool GreaterOrEqual(double left, double right) => left >= right;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool SumFits(long left, long right) => left + right < left == right < 0;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool DifferenceFits(long left, long right) => left - right > left == right < 0;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool ProductFits(long left, long right) =>
        (left == (int)left && right == (int)right) || WideProductFits(left, right);

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static bool WideProductFits(long left, long right) => Math.BigMul(left, right, out long low) == low >> 63;
}
