using System.Runtime.CompilerServices;

namespace Feersum.CompilerServices;

/// <summary>
/// The convention of <see cref="Procedure.CallWithFlonums0"/> and its kin. Each argument is an object and a
/// <c>double</c>, which is the value if the object is null. The caller puts <see cref="Unboxed"/> in a slot, and the
/// callee leaves it there if its result is the <c>double</c> that it returns. Otherwise the slot gets the result,
/// or null if the stack is unwinding.
/// </summary>
public static class FlonumCalls
{
    public static readonly object Unboxed = new();

    [Primitive("%unboxed-result?", Effect.Pure)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool IsUnboxed(object result) => result == Unboxed;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool IsFlonum(object? part) => part is null || Is.PlainFlonum(part);

    /// <summary>For an argument that <see cref="IsFlonum"/>.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static double Flonum(object? part, double flonum) => part is null ? flonum : Unbox.Flonum(part);

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static double Give(object? result, ref object? slot)
    {
        if (result is not null && Is.PlainFlonum(result))
        {
            return Unbox.Flonum(result);
        }

        slot = result;
        return 0;
    }

    /// <summary>For the result of a method that signals unwinding with a NaN.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static double GiveFlonum(double result, ref object? slot)
    {
        if (double.IsNaN(result) && Unwinding.IsActive())
        {
            slot = null;
        }

        return result;
    }

    /// <summary>For the result of a method that signals unwinding with the least <c>long</c>.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static double GiveFixnum(long result, ref object? slot)
    {
        slot = result == long.MinValue && Unwinding.IsActive() ? null : Box.Fixnum(result);
        return 0;
    }
}
