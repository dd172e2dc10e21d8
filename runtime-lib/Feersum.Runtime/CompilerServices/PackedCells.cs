using System;
using System.Runtime.CompilerServices;

namespace Feersum.CompilerServices;

/// <summary>
/// As <see cref="Cells"/>, for a variable that is expected to hold numbers, which it keeps as <see cref="Words"/>.
/// It can still hold any value.
/// </summary>
public static class PackedCells
{
    [Primitive("%packed-cell", Effect.Allocates, traits: Trait.AlwaysFresh)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static object NewPacked(object value) => new PackedCell { Word = Words.OfAny(value), Box = value };

    [Primitive("%packed-cell-ref", Effect.Reads)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static object ReadPacked(object cell) => Unsafe.As<PackedCell>(cell).Box ?? MakeBox(cell);

    /// <summary>The value if it is a fixnum that fits a word, and otherwise one that doesn't fit.</summary>
    [Primitive("%packed-cell-fixnum", Effect.Reads)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static long PeekFixnum(object cell) => Words.ToFixnum(Unsafe.As<PackedCell>(cell).Word);

    /// <summary>The value if it is a flonum, and otherwise a NaN.</summary>
    [Primitive("%packed-cell-flonum", Effect.Reads)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static double PeekFlonum(object cell) => BitConverter.Int64BitsToDouble(Unsafe.As<PackedCell>(cell).Word);

    [Primitive("%packed-cell-set!", Effect.Writes)]
    [MethodImpl(MethodImplOptions.NoInlining)]
    public static void WritePacked(object cell, object value)
    {
        Unsafe.As<PackedCell>(cell).Box = value;
        Unsafe.As<PackedCell>(cell).Word = Words.OfAny(value);
    }

    [Variant("%packed-cell-set!")]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static void WriteFixnum(object cell, long value)
    {
        if (Words.Fits(value))
        {
            WriteWord(cell, Words.Of(value));
        }
        else
        {
            WritePacked(cell, value);
        }
    }

    [Variant("%packed-cell-set!")]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static void WriteFlonum(object cell, double value)
    {
        if (Words.Fits(value))
        {
            WriteWord(cell, Words.Of(value));
        }
        else
        {
            WritePacked(cell, value);
        }
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static void WriteWord(object cell, long word)
    {
        Unsafe.As<PackedCell>(cell).Word = word;
        Unsafe.As<PackedCell>(cell).Box = null;
    }

    private static object MakeBox(object cell) =>
        Unsafe.As<PackedCell>(cell).Box = Words.ToObject(Unsafe.As<PackedCell>(cell).Word);

    private sealed class PackedCell
    {
        public long Word;

        /// <summary>The value, unless no code has yet needed a box for this word.</summary>
        public object? Box;
    }
}
