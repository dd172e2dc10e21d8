using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text;

namespace Feersum.CompilerServices;

/// <summary>Turns .NET values into Scheme values.</summary>
public static class Box
{
    /// <summary>The only true boolean.</summary>
    public static readonly object True = true;

    /// <summary>The only false value.</summary>
    public static readonly object False = false;

    /// <summary>The empty list.</summary>
    public static readonly object Null = new EmptyList();

    /// <summary>The result of a procedure that has no useful one.</summary>
    public static readonly object Unspecified = new Unspecified();

    /// <summary>The end-of-file object.</summary>
    public static readonly object Eof = new EndOfFile();

    private const int LeastShared = -1024;
    private const int SharedCount = 1 << 16;

    // Filled on demand, so that start-up pays only for the numbers that a program uses.
    private static readonly object?[] SharedFixnums = new object?[SharedCount];

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static object Fixnum(long value)
    {
        ulong index = (ulong)(value - LeastShared);
        return index < SharedCount
            ? Unsafe.Add(ref MemoryMarshal.GetArrayDataReference(SharedFixnums), (nuint)index) ?? Share(value)
            : value;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static object Flonum(double value) => value;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static object Complex(UnboxedComplex value) => new InexactComplex(value.Real, value.Imaginary);

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static object Boolean(bool value) => value ? True : False;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static object Character(Rune value) => Feersum.Character.Of(value);

    /// <summary>Whether boxing the number again would allocate nothing.</summary>
    internal static bool IsShared(object number) =>
        Is.Fixnum(number) && (ulong)(Unbox.Fixnum(number) - LeastShared) < SharedCount;

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static object Share(long value) => SharedFixnums[value - LeastShared] = value;
}
