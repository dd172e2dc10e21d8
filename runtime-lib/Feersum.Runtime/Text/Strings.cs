using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text;

namespace Feersum.CompilerServices;

/// <summary>The primitives that make, read and change strings.</summary>
public static class Strings
{
    [Primitive("string?", Effect.Pure, BuildTime.Runs, trueOf: Types.String)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool IsString(object value) => Is.String(value);

    [Primitive("make-string", Effect.Allocates, BuildTime.Runs, traits: Trait.AlwaysFresh)]
    public static SchemeString Make(long length, Site site) => Make(length, new Rune(' '), site);

    [Primitive("make-string", Effect.Allocates, BuildTime.Runs, traits: Trait.AlwaysFresh)]
    public static SchemeString Make(long length, Rune fill, Site site)
    {
        int[] scalars = Allocate(length, site);
        Polling.Fill(scalars, fill.Value);
        return new SchemeString(scalars);
    }

    [Primitive("string", Effect.Allocates, BuildTime.Runs)]
    public static SchemeString FromCharacter(Rune character) => new([character.Value]);

    [Primitive("string", Effect.Allocates, BuildTime.Runs, Arguments.Rest)]
    public static SchemeString FromCharacters(object[] characters, Site site) =>
        StringConversions.FromVector(characters, site);

    [Primitive("string-length", Effect.Pure, BuildTime.Runs, largest: int.MaxValue)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static long Length(SchemeString text) => text.Scalars.Length;

    [Primitive("string-ref", Effect.Reads, BuildTime.Runs, traits: Trait.ChecksIndex)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static Rune Ref(SchemeString text, long index, Site site) =>
        Characters.FromValidScalar(Element(text.Scalars, index, site));

    [Primitive("string-set!", Effect.Writes, BuildTime.ChangesString, traits: Trait.ChecksIndex)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static void Set(SchemeString text, long index, Rune character, Site site) =>
        Element(text.Scalars, index, site) = character.Value;

    [Primitive("string-copy", Effect.Allocates, BuildTime.Runs)]
    public static SchemeString Copy(SchemeString text) => new(text.Scalars.AsSpan().ToArray());

    [Primitive("string-copy", Effect.Allocates, BuildTime.Runs)]
    public static SchemeString Copy(SchemeString text, long start, Site site) => Copy(text, start, Length(text), site);

    [Primitive("string-copy", Effect.Allocates, BuildTime.Runs)]
    [Primitive("substring", Effect.Allocates, BuildTime.Runs)]
    public static SchemeString Copy(SchemeString text, long start, long end, Site site) =>
        new(Bounds.Slice(text.Scalars, start, end, site).ToArray());

    [Primitive("string-append", Effect.Allocates, BuildTime.Runs)]
    public static SchemeString Append(SchemeString first, SchemeString second, Site site)
    {
        int[] scalars = Allocate(Length(first) + Length(second), site);
        first.Scalars.AsSpan().CopyTo(scalars);
        second.Scalars.AsSpan().CopyTo(scalars.AsSpan(first.Scalars.Length));
        return new SchemeString(scalars);
    }

    [Primitive("string-append", Effect.Allocates, BuildTime.Runs, Arguments.Rest)]
    public static SchemeString Append(object[] texts, Site site)
    {
        long length = 0;
        foreach (object text in texts)
        {
            length += Length(Expect.String(text, site));
        }

        int[] scalars = Allocate(length, site);
        Span<int> rest = scalars;
        foreach (object text in texts)
        {
            ReadOnlySpan<int> part = ((SchemeString)text).Scalars;
            Polling.Poll();
            part.CopyTo(rest);
            rest = rest[part.Length..];
        }

        return new SchemeString(scalars);
    }

    [Primitive("string-copy!", Effect.Writes, BuildTime.ChangesString)]
    public static void CopyInto(SchemeString to, long at, SchemeString from, Site site) =>
        CopyInto(to, at, from, 0, Length(from), site);

    [Primitive("string-copy!", Effect.Writes, BuildTime.ChangesString)]
    public static void CopyInto(SchemeString to, long at, SchemeString from, long start, Site site) =>
        CopyInto(to, at, from, start, Length(from), site);

    [Primitive("string-copy!", Effect.Writes, BuildTime.ChangesString)]
    public static void CopyInto(SchemeString to, long at, SchemeString from, long start, long end, Site site) =>
        Bounds.Copy(Bounds.Slice(from.Scalars, start, end, site), to.Scalars, at, site);

    [Primitive("string-fill!", Effect.Writes, BuildTime.ChangesString)]
    public static void Fill(SchemeString text, Rune fill) => text.Scalars.AsSpan().Fill(fill.Value);

    [Primitive("string-fill!", Effect.Writes, BuildTime.ChangesString)]
    public static void Fill(SchemeString text, Rune fill, long start, Site site) =>
        Fill(text, fill, start, Length(text), site);

    [Primitive("string-fill!", Effect.Writes, BuildTime.ChangesString)]
    public static void Fill(SchemeString text, Rune fill, long start, long end, Site site) =>
        Bounds.Slice(text.Scalars, start, end, site).Fill(fill.Value);

    [Primitive("string-upcase", Effect.Allocates, BuildTime.Runs)]
    public static SchemeString Upcase(SchemeString text) => new(CaseMapping.Upper(text.Scalars));

    [Primitive("string-upcase", Effect.Allocates, BuildTime.Runs)]
    public static SchemeString Upcase(SchemeString text, long start, Site site) =>
        Upcase(text, start, Length(text), site);

    [Primitive("string-upcase", Effect.Allocates, BuildTime.Runs)]
    public static SchemeString Upcase(SchemeString text, long start, long end, Site site) =>
        new(CaseMapping.Upper(Bounds.Slice(text.Scalars, start, end, site)));

    [Primitive("string-downcase", Effect.Allocates, BuildTime.Runs)]
    public static SchemeString Downcase(SchemeString text) => new(CaseMapping.Lower(text.Scalars));

    [Primitive("string-downcase", Effect.Allocates, BuildTime.Runs)]
    public static SchemeString Downcase(SchemeString text, long start, Site site) =>
        Downcase(text, start, Length(text), site);

    [Primitive("string-downcase", Effect.Allocates, BuildTime.Runs)]
    public static SchemeString Downcase(SchemeString text, long start, long end, Site site) =>
        new(CaseMapping.Lower(Bounds.Slice(text.Scalars, start, end, site)));

    [Primitive("string-foldcase", Effect.Allocates, BuildTime.Runs)]
    public static SchemeString Foldcase(SchemeString text) => new(CaseMapping.Fold(text.Scalars));

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static ref int Element(int[] scalars, long index, Site site) =>
        ref Unsafe.Add(ref MemoryMarshal.GetArrayDataReference(scalars), Bounds.Index(index, scalars.Length, site));

    /// <summary>The caller has to set every element.</summary>
    private static int[] Allocate(long length, Site site) =>
        GC.AllocateUninitializedArray<int>(Bounds.Size(length, sizeof(int), site));
}
