using System.Runtime.CompilerServices;

namespace Feersum.CompilerServices;

/// <summary>
/// The location of a local variable that is assigned, which closures and continuations share.
/// Only the compiler writes these operations, and only ever on cells, so they check nothing.
/// </summary>
public static class Cells
{
    [Primitive("%cell", Effect.Allocates, BuildTime.Runs, traits: Trait.AlwaysFresh)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static object New(object value) => new Cell { Value = value };

    /// <summary>The cell of a <c>letrec</c> variable that might be used before it has a value.</summary>
    [Primitive("%empty-cell", Effect.Allocates, BuildTime.Runs, traits: Trait.AlwaysFresh)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static object NewEmpty() => new Cell();

    [Primitive("%cell-ref", Effect.Reads, BuildTime.Runs)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static object Read(object cell) => Unsafe.As<Cell>(cell).Value!;

    [Primitive("%checked-cell-ref", Effect.Reads, BuildTime.Runs)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static object ReadChecked(object cell, object name, Site site)
    {
        object? value = Unsafe.As<Cell>(cell).Value;
        if (value is null)
        {
            ErrorPrimitives.FailUndefined(name, site);
        }

        return value!;
    }

    [Primitive("%cell-set!", Effect.Writes, BuildTime.ChangesCell)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static void Write(object cell, object value) => Unsafe.As<Cell>(cell).Value = value;

    internal sealed class Cell
    {
        public object? Value;
    }
}
