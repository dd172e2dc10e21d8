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
            // Another thread may have changed the text since it was measured, but can't reach a copy.
            return Encode(scalars, new Span<char>(units, length)) == length ? text : ToString(scalars.ToArray());
        }
    }

    /// <summary>Returns the number of units written, or -1 if there is too little room.</summary>
    public static int Encode(ReadOnlySpan<int> scalars, Span<char> units)
    {
        int length = 0;
        foreach (int scalar in scalars)
        {
            if (scalar <= char.MaxValue && (uint)length < (uint)units.Length)
            {
                units[length++] = (char)scalar;
            }
            else if (new Rune(scalar).TryEncodeToUtf16(units[length..], out int written))
            {
                length += written;
            }
            else
            {
                return -1;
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
