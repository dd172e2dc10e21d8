using System;

namespace Feersum.CompilerServices;

/// <summary>The primitives that order strings, by scalar value and never by locale.</summary>
public static class StringComparisons
{
    [Primitive("string=?", Effect.Reads, BuildTime.Runs, Arguments.Chain)]
    public static bool Equal(SchemeString left, SchemeString right) =>
        left.Scalars.AsSpan().SequenceEqual(right.Scalars);

    [Primitive("string<?", Effect.Reads, BuildTime.Runs, Arguments.Chain)]
    public static bool Less(SchemeString left, SchemeString right) => Compare(left, right) < 0;

    [Primitive("string>?", Effect.Reads, BuildTime.Runs, Arguments.Chain)]
    public static bool Greater(SchemeString left, SchemeString right) => Compare(left, right) > 0;

    [Primitive("string<=?", Effect.Reads, BuildTime.Runs, Arguments.Chain)]
    public static bool LessOrEqual(SchemeString left, SchemeString right) => Compare(left, right) <= 0;

    [Primitive("string>=?", Effect.Reads, BuildTime.Runs, Arguments.Chain)]
    public static bool GreaterOrEqual(SchemeString left, SchemeString right) => Compare(left, right) >= 0;

    [Primitive("string-ci=?", Effect.Reads, BuildTime.Runs, Arguments.Chain)]
    public static bool FoldedEqual(SchemeString left, SchemeString right) => CompareFolded(left, right) == 0;

    [Primitive("string-ci<?", Effect.Reads, BuildTime.Runs, Arguments.Chain)]
    public static bool FoldedLess(SchemeString left, SchemeString right) => CompareFolded(left, right) < 0;

    [Primitive("string-ci>?", Effect.Reads, BuildTime.Runs, Arguments.Chain)]
    public static bool FoldedGreater(SchemeString left, SchemeString right) => CompareFolded(left, right) > 0;

    [Primitive("string-ci<=?", Effect.Reads, BuildTime.Runs, Arguments.Chain)]
    public static bool FoldedLessOrEqual(SchemeString left, SchemeString right) => CompareFolded(left, right) <= 0;

    [Primitive("string-ci>=?", Effect.Reads, BuildTime.Runs, Arguments.Chain)]
    public static bool FoldedGreaterOrEqual(SchemeString left, SchemeString right) => CompareFolded(left, right) >= 0;

    private static int Compare(SchemeString left, SchemeString right) =>
        left.Scalars.AsSpan().SequenceCompareTo(right.Scalars);

    private static int CompareFolded(SchemeString left, SchemeString right) =>
        Compare(Strings.Foldcase(left), Strings.Foldcase(right));
}
