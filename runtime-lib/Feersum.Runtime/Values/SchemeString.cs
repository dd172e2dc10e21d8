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
        int count = Utf16Codec.Decode(text, scalars);
        Scalars = count == scalars.Length ? scalars : scalars[..count];
    }

    internal SchemeString(int[] scalars) => Scalars = scalars;

    public override string ToString() => Utf16Codec.ToString(Scalars);

    internal static SchemeString Decode(ReadOnlySpan<byte> bytes, Encoding encoding) =>
        new(encoding.GetString(Bytevectors.Unchanging(bytes)));
}
