using System.Runtime.CompilerServices;
using System.Text;

namespace Feersum.CompilerServices;

/// <summary>
/// Checks of arguments. For a primitive's parameter of type <c>T</c>, the compiler calls the
/// method here that returns <c>T</c>.
/// </summary>
public static partial class Expect
{
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static long Fixnum(object value, Site site)
    {
        if (!Is.Fixnum(value))
        {
            Fail("an exact integer of at most 64 bits", value, site);
        }

        return Unbox.Fixnum(value);
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static Pair Pair(object value, Site site)
    {
        if (!Is.Pair(value))
        {
            Fail("a pair", value, site);
        }

        return Unsafe.As<Pair>(value);
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static Symbol Symbol(object value, Site site)
    {
        if (!Is.Symbol(value))
        {
            Fail("a symbol", value, site);
        }

        return Unsafe.As<Symbol>(value);
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static Rune Character(object value, Site site)
    {
        if (!Is.Character(value))
        {
            Fail("a character", value, site);
        }

        return Unbox.Character(value);
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static SchemeString String(object value, Site site)
    {
        if (!Is.String(value))
        {
            Fail("a string", value, site);
        }

        return Unsafe.As<SchemeString>(value);
    }

    /// <summary>
    /// The result may be a shared array, which is no <c>object[]</c> at all. Only <see cref="Vectors"/> may look inside
    /// it.
    /// </summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static object[] Vector(object value, Site site)
    {
        if (!Is.AnyVector(value))
        {
            Fail("a vector", value, site);
        }

        return Unsafe.As<object[]>(value);
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static byte[] Bytevector(object value, Site site)
    {
        if (!Is.Bytevector(value))
        {
            Fail("a bytevector", value, site);
        }

        return Unsafe.As<byte[]>(value);
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static Procedure Procedure(object value, Site site)
    {
        if (!Is.Procedure(value))
        {
            Fail("a procedure", value, site);
        }

        return Unsafe.As<Procedure>(value);
    }

    // The JIT sees that this never returns, and moves its calls out of line.
    private static void Fail(string expected, object value, Site site) => throw site.WrongType(expected, value);
}
