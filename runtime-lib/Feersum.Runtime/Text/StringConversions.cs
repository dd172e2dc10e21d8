using System;
using System.Runtime.CompilerServices;
using System.Text;

namespace Feersum.CompilerServices;

/// <summary>The primitives that convert strings to and from lists, vectors and UTF-8.</summary>
public static class StringConversions
{
    [Primitive("string->list", Effect.Allocates, BuildTime.Runs)]
    public static object ToList(SchemeString text) => ListOf(text.Scalars);

    [Primitive("string->list", Effect.Allocates, BuildTime.Runs)]
    public static object ToList(SchemeString text, long start, Site site) =>
        ToList(text, start, text.Scalars.Length, site);

    [Primitive("string->list", Effect.Allocates, BuildTime.Runs)]
    public static object ToList(SchemeString text, long start, long end, Site site) =>
        ListOf(Bounds.Slice(text.Scalars, start, end, site));

    [Primitive("list->string", Effect.Allocates, BuildTime.Runs)]
    public static SchemeString FromList([List] object characters, Site site)
    {
        int[] scalars = new int[Lists.Length(characters, site)];
        (object rest, int count) = (characters, 0);
        for (; count < scalars.Length && Is.Pair(rest); count++)
        {
            Pair pair = Unsafe.As<Pair>(rest);
            scalars[count] = Expect.Character(pair.Car, site).Value;
            rest = pair.Cdr;
        }

        // Another thread may have changed the length since it was measured, but can't reach a copy.
        return count == scalars.Length && rest == Box.Null
            ? new SchemeString(scalars)
            : FromList(Lists.Copy(characters, site), site);
    }

    [Primitive("string->vector", Effect.Allocates, BuildTime.Runs)]
    public static object[] ToVector(SchemeString text, Site site) => ToVector(text, 0, site);

    [Primitive("string->vector", Effect.Allocates, BuildTime.Runs)]
    public static object[] ToVector(SchemeString text, long start, Site site) =>
        ToVector(text, start, text.Scalars.Length, site);

    [Primitive("string->vector", Effect.Allocates, BuildTime.Runs)]
    public static object[] ToVector(SchemeString text, long start, long end, Site site)
    {
        ReadOnlySpan<int> scalars = Bounds.Slice(text.Scalars, start, end, site);
        object[] characters = new object[scalars.Length];
        for (int i = 0; i < characters.Length; i++)
        {
            characters[i] = Box.Character(Characters.FromValidScalar(scalars[i]));
        }

        return characters;
    }

    [Primitive("vector->string", Effect.Allocates, BuildTime.Runs)]
    public static SchemeString FromVector(object[] characters, Site site) => FromVector(characters, 0, site);

    [Primitive("vector->string", Effect.Allocates, BuildTime.Runs)]
    public static SchemeString FromVector(object[] characters, long start, Site site) =>
        FromVector(characters, start, Vectors.Length(characters), site);

    [Primitive("vector->string", Effect.Allocates, BuildTime.Runs)]
    public static SchemeString FromVector(object[] characters, long start, long end, Site site)
    {
        ReadOnlySpan<object> slice = Vectors.Slice(characters, start, end, site);
        int[] scalars = new int[slice.Length];
        for (int i = 0; i < scalars.Length; i++)
        {
            scalars[i] = Expect.Character(slice[i], site).Value;
        }

        return new SchemeString(scalars);
    }

    [Primitive("string->utf8", Effect.Allocates, BuildTime.Runs)]
    public static byte[] ToUtf8(SchemeString text, Site site) => ToUtf8(text, 0, site);

    [Primitive("string->utf8", Effect.Allocates, BuildTime.Runs)]
    public static byte[] ToUtf8(SchemeString text, long start, Site site) =>
        ToUtf8(text, start, text.Scalars.Length, site);

    [Primitive("string->utf8", Effect.Allocates, BuildTime.Runs)]
    public static byte[] ToUtf8(SchemeString text, long start, long end, Site site)
    {
        ReadOnlySpan<int> scalars = Bounds.Slice(text.Scalars, start, end, site);
        byte[] bytes = new byte[Bounds.Size(Utf8Codec.EncodedLength(scalars), sizeof(byte), site)];

        // Another thread may have changed the text since it was measured, but can't reach a copy.
        return Utf8Codec.Encode(scalars, bytes) == bytes.Length
            ? bytes
            : ToUtf8(Strings.Copy(text, start, end, site), site);
    }

    [Primitive("utf8->string", Effect.Allocates, BuildTime.Runs)]
    public static SchemeString FromUtf8(byte[] bytes, Site site) => FromUtf8(bytes, 0, site);

    [Primitive("utf8->string", Effect.Allocates, BuildTime.Runs)]
    public static SchemeString FromUtf8(byte[] bytes, long start, Site site) =>
        FromUtf8(bytes, start, bytes.Length, site);

    [Primitive("utf8->string", Effect.Allocates, BuildTime.Runs)]
    public static SchemeString FromUtf8(byte[] bytes, long start, long end, Site site)
    {
        ReadOnlySpan<byte> slice = Bounds.Slice(bytes, start, end, site);
        int[] scalars = GC.AllocateUninitializedArray<int>(slice.Length);
        int used = Utf8Codec.Decode(slice, scalars, out int count);
        return used == slice.Length
            ? new SchemeString(count == scalars.Length ? scalars : scalars[..count])
            : throw site.Error("the bytes are not UTF-8 at index", start + used);
    }

    /// <summary>R6RS's <c>utf8-&gt;string</c>, which puts U+FFFD in place of bad bytes.</summary>
    [Primitive("%utf8->string", Effect.Allocates, BuildTime.Runs)]
    public static SchemeString FromAnyUtf8(byte[] bytes) => SchemeString.Decode(bytes, Encoding.UTF8);

    private static object ListOf(ReadOnlySpan<int> scalars)
    {
        object list = Box.Null;
        for (int i = scalars.Length - 1; i >= 0; i--)
        {
            list = new Pair(Box.Character(Characters.FromValidScalar(scalars[i])), list);
        }

        return list;
    }
}
