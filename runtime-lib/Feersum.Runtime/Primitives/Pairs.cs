using System.Runtime.CompilerServices;

namespace Feersum.CompilerServices;

/// <summary>Pairs, and the compositions of <c>car</c> and <c>cdr</c>.</summary>
public static class Pairs
{
    [Primitive("pair?", Effect.Pure, BuildTime.Runs, trueOf: Types.Pair)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool IsPair(object value) => Is.Pair(value);

    [Primitive("cons", Effect.Allocates, BuildTime.Runs, traits: Trait.AlwaysFresh)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static Pair Cons(object car, object cdr) => new(car, cdr);

    /// <summary>A pair whose <c>cdr</c> compiled code will set before anything else can see it.</summary>
    [Primitive("%open-pair", Effect.Allocates, traits: Trait.AlwaysFresh)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static Pair Open(object car) => new(car, null!);

    [Primitive("car", Effect.Reads, BuildTime.Runs, traits: Trait.Projects | Trait.KeepsListPrivate)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static object Car(Pair pair) => pair.Car;

    [Primitive("cdr", Effect.Reads, BuildTime.Runs, traits: Trait.Projects)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static object Cdr(Pair pair) => pair.Cdr;

    [Primitive("set-car!", Effect.Writes, BuildTime.ChangesPair)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static void SetCar(Pair pair, object value) => pair.Car = value;

    [Primitive("set-cdr!", Effect.Writes, BuildTime.ChangesPair)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static void SetCdr(Pair pair, object value) => pair.Cdr = value;

    [Primitive("caar", Effect.Reads, BuildTime.Runs)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static object Caar(Pair pair, Site site) => Expect.Pair(pair.Car, site).Car;

    [Primitive("cadr", Effect.Reads, BuildTime.Runs)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static object Cadr(Pair pair, Site site) => Expect.Pair(pair.Cdr, site).Car;

    [Primitive("cdar", Effect.Reads, BuildTime.Runs)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static object Cdar(Pair pair, Site site) => Expect.Pair(pair.Car, site).Cdr;

    [Primitive("cddr", Effect.Reads, BuildTime.Runs)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static object Cddr(Pair pair, Site site) => Expect.Pair(pair.Cdr, site).Cdr;

    [Primitive("caaar", Effect.Reads, BuildTime.Runs)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static object Caaar(Pair pair, Site site) => Expect.Pair(Caar(pair, site), site).Car;

    [Primitive("caadr", Effect.Reads, BuildTime.Runs)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static object Caadr(Pair pair, Site site) => Expect.Pair(Cadr(pair, site), site).Car;

    [Primitive("cadar", Effect.Reads, BuildTime.Runs)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static object Cadar(Pair pair, Site site) => Expect.Pair(Cdar(pair, site), site).Car;

    [Primitive("caddr", Effect.Reads, BuildTime.Runs)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static object Caddr(Pair pair, Site site) => Expect.Pair(Cddr(pair, site), site).Car;

    [Primitive("cdaar", Effect.Reads, BuildTime.Runs)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static object Cdaar(Pair pair, Site site) => Expect.Pair(Caar(pair, site), site).Cdr;

    [Primitive("cdadr", Effect.Reads, BuildTime.Runs)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static object Cdadr(Pair pair, Site site) => Expect.Pair(Cadr(pair, site), site).Cdr;

    [Primitive("cddar", Effect.Reads, BuildTime.Runs)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static object Cddar(Pair pair, Site site) => Expect.Pair(Cdar(pair, site), site).Cdr;

    [Primitive("cdddr", Effect.Reads, BuildTime.Runs)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static object Cdddr(Pair pair, Site site) => Expect.Pair(Cddr(pair, site), site).Cdr;

    [Primitive("caaaar", Effect.Reads, BuildTime.Runs)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static object Caaaar(Pair pair, Site site) => Expect.Pair(Caaar(pair, site), site).Car;

    [Primitive("caaadr", Effect.Reads, BuildTime.Runs)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static object Caaadr(Pair pair, Site site) => Expect.Pair(Caadr(pair, site), site).Car;

    [Primitive("caadar", Effect.Reads, BuildTime.Runs)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static object Caadar(Pair pair, Site site) => Expect.Pair(Cadar(pair, site), site).Car;

    [Primitive("caaddr", Effect.Reads, BuildTime.Runs)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static object Caaddr(Pair pair, Site site) => Expect.Pair(Caddr(pair, site), site).Car;

    [Primitive("cadaar", Effect.Reads, BuildTime.Runs)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static object Cadaar(Pair pair, Site site) => Expect.Pair(Cdaar(pair, site), site).Car;

    [Primitive("cadadr", Effect.Reads, BuildTime.Runs)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static object Cadadr(Pair pair, Site site) => Expect.Pair(Cdadr(pair, site), site).Car;

    [Primitive("caddar", Effect.Reads, BuildTime.Runs)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static object Caddar(Pair pair, Site site) => Expect.Pair(Cddar(pair, site), site).Car;

    [Primitive("cadddr", Effect.Reads, BuildTime.Runs)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static object Cadddr(Pair pair, Site site) => Expect.Pair(Cdddr(pair, site), site).Car;

    [Primitive("cdaaar", Effect.Reads, BuildTime.Runs)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static object Cdaaar(Pair pair, Site site) => Expect.Pair(Caaar(pair, site), site).Cdr;

    [Primitive("cdaadr", Effect.Reads, BuildTime.Runs)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static object Cdaadr(Pair pair, Site site) => Expect.Pair(Caadr(pair, site), site).Cdr;

    [Primitive("cdadar", Effect.Reads, BuildTime.Runs)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static object Cdadar(Pair pair, Site site) => Expect.Pair(Cadar(pair, site), site).Cdr;

    [Primitive("cdaddr", Effect.Reads, BuildTime.Runs)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static object Cdaddr(Pair pair, Site site) => Expect.Pair(Caddr(pair, site), site).Cdr;

    [Primitive("cddaar", Effect.Reads, BuildTime.Runs)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static object Cddaar(Pair pair, Site site) => Expect.Pair(Cdaar(pair, site), site).Cdr;

    [Primitive("cddadr", Effect.Reads, BuildTime.Runs)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static object Cddadr(Pair pair, Site site) => Expect.Pair(Cdadr(pair, site), site).Cdr;

    [Primitive("cdddar", Effect.Reads, BuildTime.Runs)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static object Cdddar(Pair pair, Site site) => Expect.Pair(Cddar(pair, site), site).Cdr;

    [Primitive("cddddr", Effect.Reads, BuildTime.Runs)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static object Cddddr(Pair pair, Site site) => Expect.Pair(Cdddr(pair, site), site).Cdr;
}
