using System;
using System.Runtime.CompilerServices;

namespace Feersum.CompilerServices;

/// <summary>The primitives on symbols.</summary>
public static class Symbols
{
    /// <summary>A name of up to this many characters is looked up without making a .NET string.</summary>
    private const int ShortName = 32;

    [Primitive("symbol?", Effect.Pure, BuildTime.Runs, trueOf: Types.Symbol)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool IsSymbol(object value) => Is.Symbol(value);

    [Primitive("symbol=?", Effect.Pure, BuildTime.Runs, Arguments.Chain)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool Equal(Symbol left, Symbol right) => left == right;

    [Primitive("symbol->string", Effect.Allocates, BuildTime.Runs)]
    public static SchemeString Name(Symbol symbol) => new(symbol.Name);

    /// <summary>The same, for a primitive that only reads the string and doesn't keep it.</summary>
    [Primitive("%symbol-name", Effect.Pure, standsFor: "symbol->string")]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static SchemeString SharedName(Symbol symbol) => symbol.SharedName;

    [Primitive("string->symbol", Effect.Reads, BuildTime.Runs)]
    public static Symbol FromString(SchemeString name)
    {
        if (name.Scalars.Length > ShortName)
        {
            return Symbol.Intern(name.ToString());
        }

        Span<char> units = stackalloc char[2 * ShortName];
        return Symbol.InternCharacters(units[..Utf16Codec.Encode(name.Scalars, units)]);
    }
}
