using System;
using System.Numerics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Threading;

namespace Feersum.CompilerServices;

/// <summary>
/// The generator under SRFI 27: Blackman and Vigna's xoshiro256**. Its state is a bytevector of
/// 32 bytes, not all zero, and then a word that is 1 while a thread uses them: that costs a fraction
/// of a lock. <see cref="Random"/> won't do, since its state can't be saved.
/// </summary>
public static class RandomBits
{
    private const int StateWords = 4;

    /// <summary>A state that depends on every byte of <paramref name="seed"/>.</summary>
    [Primitive("%random-state", Effect.Allocates, BuildTime.Runs)]
    public static byte[] State(byte[] seed)
    {
        ulong[] words = new ulong[StateWords + 1];
        ulong mixed = 0;
        foreach (ref ulong word in words.AsSpan(0, StateWords))
        {
            foreach (byte next in seed)
            {
                mixed = Mix(mixed ^ next);
            }

            word = mixed = Mix(mixed);
        }

        return MemoryMarshal.AsBytes(words.AsSpan()).ToArray();
    }

    [Primitive(
        "%unpredictable-random-state", Effect.World, BuildTime.NeedsWorld,
        feature: "an unpredictable random seed")]
    public static byte[] UnpredictableState() => State(Guid.NewGuid().ToByteArray());

    /// <summary>The 32 bytes that matter.</summary>
    [Primitive("%random-state-copy", Effect.Allocates, BuildTime.Runs)]
    public static byte[] Copy(byte[] state)
    {
        byte[] copy = new byte[StateWords * sizeof(ulong)];
        MemoryMarshal.AsBytes(Acquire(state)).CopyTo(copy);
        Release(state);
        return copy;
    }

    [Primitive("%random-state-set!", Effect.Writes, BuildTime.ChangesBytevector)]
    public static void Set(byte[] state, byte[] source)
    {
        Words(source)[..StateWords].CopyTo(Acquire(state));
        Release(state);
    }

    /// <summary>One of 2^52 evenly spaced numbers between 0 and 1, exclusive.</summary>
    [Primitive("%random-real!", Effect.Writes, BuildTime.ChangesBytevector)]
    public static double Real(byte[] state) => ((Next(state) >> 12) + 0.5) / (1L << 52);

    /// <summary>
    /// Draws as many bits as the bound needs until they are below it, so there is no bias. It must be positive.
    /// </summary>
    [Primitive("%random-fixnum!", Effect.Writes, BuildTime.ChangesBytevector)]
    public static long Fixnum(byte[] state, long bound)
    {
        int spareBits = BitOperations.LeadingZeroCount((ulong)(bound - 1) | 1);
        ulong drawn;
        do
        {
            drawn = Next(state) >> spareBits;
        }
        while (drawn >= (ulong)bound);
        return (long)drawn;
    }

    /// <inheritdoc cref="Fixnum"/>
    [Primitive("%random-bignum!", Effect.Writes, BuildTime.ChangesBytevector)]
    public static object Bignum(byte[] state, object bound)
    {
        BigInteger limit = Integers.Widen(bound);
        long bits = limit.GetBitLength();
        ulong[] words = new ulong[(bits + 63) / 64];
        BigInteger drawn;
        do
        {
            // The words are taken together, so that threads share out the numbers that one thread would draw.
            Span<ulong> held = Acquire(state);
            foreach (ref ulong word in words.AsSpan())
            {
                word = Step(held);
            }

            Release(state);
            words[^1] >>= (int)(-bits & 63);
            drawn = new BigInteger(MemoryMarshal.AsBytes(words.AsSpan()), isUnsigned: true);
        }
        while (drawn >= limit);
        return Integers.Narrow(drawn);
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static ulong Next(byte[] state)
    {
        ulong word = Step(Acquire(state));
        Release(state);
        return word;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static ulong Step(Span<ulong> words)
    {
        (ulong d, ulong c, ulong b, ulong a) = (words[3], words[2], words[1], words[0]);
        (words[0], words[1], words[2], words[3]) =
            (a ^ b ^ d, a ^ b ^ c, a ^ c ^ (b << 17), BitOperations.RotateLeft(b ^ d, 45));
        return BitOperations.RotateLeft(b * 5, 7) * 9;
    }

    private static Span<ulong> Words(byte[] state) => MemoryMarshal.Cast<byte, ulong>(state.AsSpan());

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static Span<ulong> Acquire(byte[] state)
    {
        Span<ulong> words = Words(state);
        while (Interlocked.Exchange(ref words[StateWords], 1) != 0)
        {
            Thread.Yield();
        }

        return words[..StateWords];
    }

    private static void Release(byte[] state) => Volatile.Write(ref Words(state)[StateWords], 0);

    /// <summary>One step of Steele, Lea and Flood's SplitMix64.</summary>
    private static ulong Mix(ulong value)
    {
        value += 0x9E3779B97F4A7C15;
        value = (value ^ (value >> 30)) * 0xBF58476D1CE4E5B9;
        value = (value ^ (value >> 27)) * 0x94D049BB133111EB;
        return value ^ (value >> 31);
    }
}
