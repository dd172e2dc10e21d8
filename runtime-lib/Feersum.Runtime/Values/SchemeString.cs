using System;
using System.Text;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>A mutable Scheme string, indexed by Unicode scalar value in constant time.</summary>
[SchemeData]
public sealed class SchemeString
{
    /// <summary>Every element is a valid scalar value, so none is negative or a surrogate.</summary>
    internal readonly int[] Scalars;

    /// <summary>Copies the text. Half of a surrogate pair becomes U+FFFD.</summary>
    public SchemeString(string text)
    {
        int[] scalars = new int[text.Length];
        for (int i = 0; i < text.Length; i++)
        {
            if (char.IsSurrogate(text[i]))
            {
                scalars = DecodeSurrogates(text, scalars);
                break;
            }

            scalars[i] = text[i];
        }

        Scalars = scalars;
    }

    internal SchemeString(int[] scalars) => Scalars = scalars;

    public override string ToString() => ToUtf16(Scalars);

    internal static string ToUtf16(ReadOnlySpan<int> scalars)
    {
        int length = scalars.Length;
        foreach (int scalar in scalars)
        {
            length += scalar > char.MaxValue ? 1 : 0;
        }

        return string.Create(length, scalars, static (units, scalars) =>
        {
            foreach (int scalar in scalars)
            {
                units = units[new Rune(scalar).EncodeToUtf16(units)..];
            }
        });
    }

    private static int[] DecodeSurrogates(string text, int[] scratch)
    {
        int count = 0;
        foreach (Rune rune in text.EnumerateRunes())
        {
            scratch[count++] = rune.Value;
        }

        return scratch[..count];
    }
}
