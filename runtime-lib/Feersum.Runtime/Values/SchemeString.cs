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

    /// <summary>Whether the other is a Scheme string with the same characters.</summary>
    public override bool Equals(object? obj) => obj is SchemeString other && Scalars.SequenceEqual(other.Scalars);

    public override int GetHashCode() => (int)Hashing.Secret(this, Likeness.Equal);

    internal static SchemeString Decode(ReadOnlySpan<byte> bytes, Encoding encoding) =>
        new(encoding.GetString(Bytevectors.Unchanging(bytes)));
}
