using System;
using System.Text;

namespace Feersum;

/// <summary>Converts between .NET's text and scalar values.</summary>
internal static class Utf16Codec
{
    public static unsafe string ToString(ReadOnlySpan<int> scalars)
    {
        int length = scalars.Length;
        foreach (int scalar in scalars)
        {
            length += scalar > char.MaxValue ? 1 : 0;
        }

        // Nothing else has seen the new string, so it may still be written.
        string text = new('\0', length);
        fixed (char* units = text)
        {
            Encode(scalars, new Span<char>(units, length));
        }

        return text;
    }

    /// <summary>Returns the number of units written, for which there must be room.</summary>
    public static int Encode(ReadOnlySpan<int> scalars, Span<char> units)
    {
        int length = 0;
        foreach (int scalar in scalars)
        {
            if (scalar <= char.MaxValue)
            {
                units[length++] = (char)scalar;
            }
            else
            {
                length += new Rune(scalar).EncodeToUtf16(units[length..]);
            }
        }

        return length;
    }

    /// <summary>
    /// Returns the number of scalars written. There must be room for one for each unit. Half of a surrogate pair
    /// becomes U+FFFD.
    /// </summary>
    public static int Decode(ReadOnlySpan<char> units, Span<int> scalars)
    {
        int count = 0;
        for (int index = 0; index < units.Length; index++)
        {
            int scalar = units[index];
            if (scalar is >= 0xD800 and <= 0xDFFF)
            {
                Rune.DecodeFromUtf16(units[index..], out Rune rune, out int length);
                scalar = rune.Value;
                index += length - 1;
            }

            scalars[count++] = scalar;
        }

        return count;
    }
}
