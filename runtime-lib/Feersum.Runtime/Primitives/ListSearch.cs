using System.Runtime.CompilerServices;

namespace Feersum.CompilerServices;

/// <summary>Searching lists. A key that only its own object can match is compared by reference alone.</summary>
public static class ListSearch
{
    private enum Test
    {
        Reference,
        Eqv,
        Equal,
    }

    [Primitive("memq", Effect.Reads, BuildTime.Runs, traits: Trait.ReturnsTail)]
    public static object Memq(object key, [List] object list, Site site) =>
        Is.Fixnum(key) || Is.Flonum(key) ? Memv(key, list, site) : FindTail(key, list, Test.Reference, site);

    [Primitive("memv", Effect.Reads, BuildTime.Runs, traits: Trait.ReturnsTail)]
    public static object Memv(object key, [List] object list, Site site) =>
        IsUnique(key) ? Memq(key, list, site) : FindTail(key, list, Test.Eqv, site);

    [Primitive("%member", Effect.Reads, BuildTime.Runs, traits: Trait.ReturnsTail)]
    public static object Member(object key, [List] object list, Site site) =>
        IsUnique(key) || Is.Fixnum(key) ? Memq(key, list, site) : FindTail(key, list, Test.Equal, site);

    [Primitive("assq", Effect.Reads, BuildTime.Runs)]
    public static object Assq(object key, [List] object list, Site site) =>
        Is.Fixnum(key) || Is.Flonum(key) ? Assv(key, list, site) : FindEntry(key, list, Test.Reference, site);

    [Primitive("assv", Effect.Reads, BuildTime.Runs)]
    public static object Assv(object key, [List] object list, Site site) =>
        IsUnique(key) ? Assq(key, list, site) : FindEntry(key, list, Test.Eqv, site);

    [Primitive("%assoc", Effect.Reads, BuildTime.Runs)]
    public static object Assoc(object key, [List] object list, Site site) =>
        IsUnique(key) || Is.Fixnum(key) ? Assq(key, list, site) : FindEntry(key, list, Test.Equal, site);

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static bool IsUnique(object key) => Is.Symbol(key) || Is.Character(key);

    // Inlining the two loops gives each caller a copy with its test decided.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static object FindTail(object key, object list, Test test, Site site)
    {
        var cursor = new ListCursor(list);
        while (cursor.Next(out Pair? pair))
        {
            if (Matches(key, pair.Car, test))
            {
                return pair;
            }
        }

        cursor.ExpectEnd(list, site);
        return Box.False;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static object FindEntry(object key, object list, Test test, Site site)
    {
        var cursor = new ListCursor(list);
        while (cursor.Next(out Pair? pair))
        {
            Pair entry = Expect.Pair(pair.Car, site);
            if (Matches(key, entry.Car, test))
            {
                return entry;
            }
        }

        cursor.ExpectEnd(list, site);
        return Box.False;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static bool Matches(object key, object item, Test test) =>
        test == Test.Reference ? key == item
        : test == Test.Eqv ? Equivalence.Eqv(key, item)
        : Equivalence.Equal(key, item);
}
