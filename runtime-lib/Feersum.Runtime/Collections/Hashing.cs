using System;
using System.Collections.Generic;
using System.Numerics;
using System.Runtime.CompilerServices;

namespace Feersum.CompilerServices;

/// <summary>Hashes that agree with <c>eqv?</c> and with <c>equal?</c>.</summary>
/// <remarks>
/// A quick hash is below 2^32, looks at only the start of a large structure, and has collisions that are easy to
/// find. Programs see these, and may have packed them, so those that are the same in every run must never change.
/// A <see cref="StrongHash"/> has neither weakness.
/// </remarks>
public static class Hashing
{
    /// <summary>2^32 over the golden ratio.</summary>
    private const uint Scatter = 0x9E3779B1;

    /// <summary>
    /// Only so much of a structure counts in a quick hash, which makes cycles harmless and bounds the stack.
    /// </summary>
    private const int MostNodes = 1024;
    private const int GreatestDepth = 32;

    [Primitive("%eqv-hash", Effect.Reads, BuildTime.Runs)]
    public static long EqvHash(object value) => ForEqv(value);

    /// <summary>The quick hash if that covers the whole value, and otherwise a strong one of the same width.</summary>
    [Primitive("%equal-hash", Effect.Reads, BuildTime.Runs)]
    public static long EqualHash(object value)
    {
        var allowance = new Allowance();
        uint hash = OfTree(value, GreatestDepth, ref allowance);
        return allowance.FellShort ? (uint)EqualHash(value, 0) : hash;
    }

    /// <summary>With a key, the hash is strong.</summary>
    [Primitive("%eqv-hash", Effect.Reads, BuildTime.Runs)]
    public static long EqvHash(object value, long key) => Wide(value, Likeness.Eqv, key, EqvHash);

    /// <inheritdoc cref="EqvHash(object, long)"/>
    [Primitive("%equal-hash", Effect.Reads, BuildTime.Runs)]
    public static long EqualHash(object value, long key) => Wide(value, Likeness.Equal, key, EqvHash);

    /// <summary>A strong hash that agrees with <c>=</c>.</summary>
    [Primitive("%number-hash", Effect.Pure, BuildTime.Runs)]
    public static long NumberHash(object number) => Wide(StrongHash.Canonical(number), Likeness.Default, 0, EqvHash);

    /// <summary>
    /// A strong hash that agrees with the default comparator. It takes the list <paramref name="codes"/> for the hashes
    /// of the parts whose content can't be seen. If that falls short, the result is instead a list of the remaining
    /// parts.
    /// </summary>
    [Primitive("%default-hash", Effect.Allocates, BuildTime.Runs)]
    public static object DefaultHash(object value, object codes)
    {
        List<object> wanting = [];
        long hash = Wide(StrongHash.Canonical(value), Likeness.Default, 0, part =>
        {
            if (codes is not Pair next)
            {
                wanting.Add(part);
                return 0;
            }

            codes = next.Cdr;
            return (long)next.Car;
        });
        return wanting.Count == 0 ? Box.Fixnum(hash) : Lists.FromArray([.. wanting]);
    }

    [Primitive("%combine-hashes", Effect.Pure, BuildTime.Runs)]
    public static long CombineHashes(long first, long second) => Combine((uint)first, OfFixnum(second));

    [Primitive("%combine-strong-hashes", Effect.Pure, BuildTime.Runs)]
    public static long CombineStrongHashes(long first, long second)
    {
        var hash = new SipHash(0);
        hash.Add((ulong)first);
        hash.Add((ulong)second);
        return (long)(hash.Finish() >> 1);
    }

    /// <summary>Whether a user's hash function can't do without a bound.</summary>
    [Primitive("%takes-only-two?", Effect.Pure, BuildTime.Runs)]
    public static bool TakesOnlyTwo(Procedure procedure) =>
        SiteTable.Find(procedure.Definition())?.Detail == "2 arguments";

    /// <summary>Neighbours stay neighbours, so a table of them is walked in the order of memory.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal static uint OfFixnum(long value) => (uint)value + ((uint)(value >> 32) * Scatter);

    internal static uint ForEqv(object value) =>
        Is.Symbol(value) ? Unsafe.As<Symbol>(value).Hash
        : Is.Fixnum(value) ? OfFixnum(Unbox.Fixnum(value))
        : Is.Character(value) ? (uint)Unbox.Character(value).Value
        : value == Box.Null ? Scatter
        : (uint)(value is ValueType or CompoundNumber ? value.GetHashCode() : RuntimeHelpers.GetHashCode(value));

    /// <summary>Whether <see cref="ForEqv"/> gives the same in every process.</summary>
    internal static bool IsStableForEqv(object value) =>
        value is Symbol or long or Character or EmptyList or double or bool;

    internal static uint ForEqual(object value)
    {
        var allowance = new Allowance();
        return OfTree(value, GreatestDepth, ref allowance);
    }

    /// <summary>A strong hash that nothing outside this process can predict.</summary>
    [MethodImpl(MethodImplOptions.NoInlining)]
    internal static uint Secret(object value, Likeness likeness) =>
        (uint)new StrongHash(likeness, Secrets.Key, EqvHash).Of(value);

    internal static uint OfElements<T>(ReadOnlySpan<T> elements)
        where T : IBinaryInteger<T>
    {
        if (elements.Length > Polling.Stretch)
        {
            Polling.Poll();
        }

        uint hash = (uint)elements.Length;
        foreach (T element in elements)
        {
            hash = Combine(hash, uint.CreateTruncating(element));
        }

        return hash;
    }

    /// <summary>A small integer is its own hash, and no other value has that one.</summary>
    private static long Wide(object value, Likeness likeness, long key, Func<object, long> ofOpaque) =>
        value is long small and >= 0 and <= uint.MaxValue
            ? small
            : (long)(new StrongHash(likeness, (ulong)key, ofOpaque).Of(value) >> 1) | (1L << 62);

    private static uint OfTree(object value, int depthLeft, ref Allowance allowance)
    {
        if (Is.String(value))
        {
            return OfElements<int>(Unsafe.As<SchemeString>(value).Scalars);
        }

        if (!Is.Pair(value) && !Is.AnyVector(value))
        {
            return Is.Bytevector(value) ? OfElements<byte>(Unsafe.As<byte[]>(value)) : ForEqv(value);
        }

        uint hash = 1;
        for (; Is.Pair(value); value = Unsafe.As<Pair>(value).Cdr)
        {
            if (!allowance.Take(depthLeft))
            {
                return hash;
            }

            hash = Combine(hash, OfTree(Unsafe.As<Pair>(value).Car, depthLeft - 1, ref allowance));
        }

        if (!Is.AnyVector(value))
        {
            return Combine(hash, OfTree(value, depthLeft, ref allowance));
        }

        object[] vector = Unsafe.As<object[]>(value);
        for (long index = 0; index < Vectors.Length(vector) && allowance.Take(depthLeft); index++)
        {
            hash = Combine(hash, OfTree(Vectors.Item(vector, index), depthLeft - 1, ref allowance));
        }

        return hash;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static uint Combine(uint hash, uint next) => BitOperations.RotateLeft(hash * Scatter, 15) + next;

    /// <summary>How much more of a structure a quick hash may look at.</summary>
    private struct Allowance()
    {
        private int nodesLeft = MostNodes;

        public bool FellShort { get; private set; }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public bool Take(int depthLeft)
        {
            if (depthLeft > 0 && --nodesLeft >= 0)
            {
                return true;
            }

            FellShort = true;
            return false;
        }
    }

    /// <summary>A class of its own, so that only a program that needs the key makes it.</summary>
    private static class Secrets
    {
        public static readonly UInt128 Key = Unsafe.BitCast<Guid, UInt128>(Guid.NewGuid());
    }
}
