using System;
using System.Numerics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Feersum;

/// <summary>
/// Aumasson and Bernstein's SipHash, with one round for each word and three to finish. The class
/// library's hashes won't do, since their keys can't be chosen.
/// </summary>
internal struct SipHash(UInt128 key)
{
    private ulong v0 = (ulong)key ^ 0x736F6D6570736575;
    private ulong v1 = (ulong)(key >> 64) ^ 0x646F72616E646F6D;
    private ulong v2 = (ulong)key ^ 0x6C7967656E657261;
    private ulong v3 = (ulong)(key >> 64) ^ 0x7465646279746573;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public void Add(ulong word)
    {
        v3 ^= word;
        Round();
        v0 ^= word;
    }

    /// <summary>Their number goes first, so that no two series of calls add the same words.</summary>
    public void Add(ReadOnlySpan<byte> bytes)
    {
        Add((ulong)bytes.Length);
        foreach (ulong word in MemoryMarshal.Cast<byte, ulong>(bytes))
        {
            Add(word);
        }

        ulong rest = 0;
        foreach (byte next in bytes[(bytes.Length & -sizeof(ulong))..])
        {
            rest = (rest << 8) | next;
        }

        Add(rest);
    }

    public ulong Finish()
    {
        v2 ^= 0xFF;
        Round();
        Round();
        Round();
        return v0 ^ v1 ^ v2 ^ v3;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private void Round()
    {
        (ulong a, ulong c) = (v0 + v1, v2 + v3);
        (ulong b, ulong d) = (BitOperations.RotateLeft(v1, 13) ^ a, BitOperations.RotateLeft(v3, 16) ^ c);
        (a, c) = (BitOperations.RotateLeft(a, 32) + d, c + b);
        (v0, v1, v2, v3) = (
            a,
            BitOperations.RotateLeft(b, 17) ^ c,
            BitOperations.RotateLeft(c, 32),
            BitOperations.RotateLeft(d, 21) ^ a);
    }
}
