using System;
using System.Globalization;
using System.Text;

namespace Feersum;

/// <summary>
/// The derived properties of UAX #44: each is some general categories and a table of other characters.
/// </summary>
internal static class UnicodeProperties
{
    public static bool IsAlphabetic(Rune character) =>
        Rune.IsLetter(character)
        || Rune.GetUnicodeCategory(character) == UnicodeCategory.LetterNumber
        || Contains(UnicodeTables.OtherAlphabetic, character);

    public static bool IsUppercase(Rune character) =>
        Rune.IsUpper(character) || Contains(UnicodeTables.OtherUppercase, character);

    public static bool IsLowercase(Rune character) =>
        Rune.IsLower(character) || Contains(UnicodeTables.OtherLowercase, character);

    public static bool IsCased(Rune character) =>
        IsLowercase(character)
        || IsUppercase(character)
        || Rune.GetUnicodeCategory(character) == UnicodeCategory.TitlecaseLetter;

    public static bool IsCaseIgnorable(Rune character) =>
        Rune.GetUnicodeCategory(character) is UnicodeCategory.NonSpacingMark or UnicodeCategory.EnclosingMark
            or UnicodeCategory.Format or UnicodeCategory.ModifierLetter or UnicodeCategory.ModifierSymbol
        || Contains(UnicodeTables.OtherCaseIgnorable, character);

    /// <summary>A character is in the set if an odd number of boundaries are at or below it.</summary>
    public static bool Contains(ReadOnlySpan<int> boundaries, Rune character) =>
        int.IsOddInteger(CountUpTo(boundaries, character.Value));

    public static int CountUpTo(ReadOnlySpan<int> boundaries, int scalar)
    {
        int index = boundaries.BinarySearch(scalar);
        return index >= 0 ? index + 1 : ~index;
    }
}
