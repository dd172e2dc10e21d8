using System.Runtime.CompilerServices;

namespace Feersum.CompilerServices;

/// <summary>The primitives on symbols.</summary>
public static class Symbols
{
    [Primitive("symbol?", Effect.Pure, BuildTime.Runs, trueOf: Types.Symbol)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool IsSymbol(object value) => Is.Symbol(value);

    [Primitive("symbol=?", Effect.Pure, BuildTime.Runs, Arguments.Chain)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool Equal(Symbol left, Symbol right) => left == right;

    [Primitive("symbol->string", Effect.Allocates, BuildTime.Runs)]
    public static SchemeString Name(Symbol symbol) => new(symbol.Name);

    [Primitive("string->symbol", Effect.Reads, BuildTime.Runs)]
    public static Symbol FromString(SchemeString name) => Symbol.Intern(name.ToString());
}
