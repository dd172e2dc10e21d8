using System;
using System.Buffers;
using System.Collections.Generic;
using System.Numerics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>The equality that a hash must agree with.</summary>
internal enum Likeness
{
    Eqv,
    Equal,

    /// <summary>That of SRFI 128's default comparator: <c>equal?</c>, but with <c>=</c> for numbers.</summary>
    Default,
}

/// <summary>
/// One computation of a hash to which all of a value contributes, and whose collisions can't be worked out.
/// A node's hash is made from those of its parts, so sharing changes nothing, and the hashes that took long are
/// remembered.
/// </summary>
/// <param name="ofOpaque">Hashes a value whose content can't be seen, such as a record.</param>
internal struct StrongHash(Likeness likeness, UInt128 key, Func<object, long> ofOpaque)
{
    /// <summary>How much work on a node makes its hash worth remembering.</summary>
    private const int LongWork = 256;

    private const int UnrolledParts = 2048;

    /// <summary>A node that leads to a cycle has no hash here.</summary>
    private Dictionary<object, ulong?>? known;

    /// <summary>Where a path goes once it is too long for the stack.</summary>
    private Visit[]? rented;

    private enum Tag : ulong
    {
        Fixnum,
        Flonum,
        Character,
        Constant,
        Opaque,
        Symbol,
        String,
        Bytevector,
        Bignum,
        Ratio,
        Complex,
        Pair,
        Vector,

        /// <summary>A part that has a hash of its own.</summary>
        Part,

        /// <summary>A part that leads to a cycle.</summary>
        Endless,
    }

    public ulong Of(object value)
    {
        if (!IsNode(value))
        {
            return OfAtom(value);
        }

        ulong hash = OfTree(value) ?? OfCycles(value);
        Exchange(null);
        return hash;
    }

    /// <summary>
    /// The value that stands for all the numbers that are <c>=</c> to this one. Any other value stands for itself.
    /// </summary>
    public static object Canonical(object value) => value switch
    {
        double flonum when double.IsFinite(flonum) => Exactness.Exact(value, Site.None),
        InexactComplex { Imaginary: 0 } complex => Canonical(complex.Real),
        _ => value,
    };

    private static int PartCount(object node) => Is.Pair(node) ? 2 : (int)Vectors.Length(Unsafe.As<object[]>(node));

    private static object PartOf(object node, int index) =>
        !Is.Pair(node) ? Vectors.Item(Unsafe.As<object[]>(node), index)
        : index == 0 ? Unsafe.As<Pair>(node).Car
        : Unsafe.As<Pair>(node).Cdr;

    private static void Add(ref SipHash hash, Tag tag, ulong word)
    {
        hash.Add((ulong)tag);
        hash.Add(word);
    }

    private readonly bool IsNode(object value) => (Is.Pair(value) || Is.AnyVector(value)) && likeness != Likeness.Eqv;

    private readonly SipHash Start(Tag tag)
    {
        var hash = new SipHash(key);
        hash.Add((ulong)tag);
        return hash;
    }

    private readonly Visit StartVisit(object node) =>
        new() { Node = node, Hash = Start(Is.Pair(node) ? Tag.Pair : Tag.Vector) };

    /// <summary>Null if the node leads to a cycle.</summary>
    private ulong? OfTree(object root)
    {
        if (known is not null && known.TryGetValue(root, out ulong? remembered))
        {
            return remembered;
        }

        // The nodes from the root down to the one at hand.
        var start = default(ShortPath);
        Span<Visit> path = rented ?? (Span<Visit>)start;
        path[0] = StartVisit(root);
        for (int depth = 0; ;)
        {
            ref Visit visit = ref path[depth];
            if (visit.Next == PartCount(visit.Node))
            {
                ulong hash = visit.Hash.Finish();
                int work = Remember(visit.Node, hash, visit.Work + visit.Next);
                if (--depth < 0)
                {
                    return hash;
                }

                Add(ref path[depth].Hash, Tag.Part, hash);
                path[depth].Work = Math.Min(path[depth].Work + work, LongWork);
                continue;
            }

            object part = PartOf(visit.Node, visit.Next++);
            ulong? found = null;
            if (!IsNode(part))
            {
                AddAtom(ref visit.Hash, part);
            }
            else if (known?.TryGetValue(part, out found) != true
                && part != path[(int)BitOperations.RoundUpToPowerOf2((uint)depth + 1) / 2].Node)
            {
                // Brent's method: a path that goes round a cycle comes back to a node whose depth is a power of two.
                if (++depth == path.Length)
                {
                    Visit[] longer = ArrayPool<Visit>.Shared.Rent(4 * depth);
                    path.CopyTo(longer);
                    Exchange(longer);
                    path = longer;
                }

                path[depth] = StartVisit(part);
            }
            else if (found is ulong hash)
            {
                Add(ref visit.Hash, Tag.Part, hash);
            }
            else
            {
                foreach (ref Visit open in path[..(depth + 1)])
                {
                    Remember(open.Node, null, LongWork);
                }

                return null;
            }
        }
    }

    /// <summary>
    /// Equal values may unroll their cycles differently, but a search by levels meets the same kinds of
    /// node in both, and meets each for the first time at the same level and in the same order.
    /// </summary>
    private ulong OfCycles(object root)
    {
        SipHash whole = Start(Tag.Endless);
        HashSet<object> seen = new(ReferenceEqualityComparer.Instance) { root };
        HashSet<ulong> kinds = [];
        Queue<(object Node, ulong Level)> waiting = new([(root, 0)]);
        while (waiting.TryDequeue(out var next))
        {
            SipHash hash = StartVisit(next.Node).Hash;
            for (int index = 0; index < PartCount(next.Node); index++)
            {
                object part = PartOf(next.Node, index);
                if (!IsNode(part))
                {
                    AddAtom(ref hash, part);
                    continue;
                }

                ulong? finite = OfTree(part);
                Add(ref hash, finite is null ? Tag.Endless : Tag.Part, finite ?? 0);
                if (finite is null && seen.Add(part))
                {
                    waiting.Enqueue((part, next.Level + 1));
                }
            }

            ulong kind = hash.Finish();
            if (kinds.Add(kind))
            {
                whole.Add(kind);
                whole.Add(next.Level);
            }
        }

        AddUnrolling(ref whole, root);
        return whole.Finish();
    }

    /// <summary>
    /// Adds the atoms of the first levels of the endless tree, since its kinds of node don't say which follows which.
    /// </summary>
    private void AddUnrolling(ref SipHash hash, object root)
    {
        List<object> parts = [root];
        for (int next = 0; next < parts.Count; next++)
        {
            object part = parts[next];
            if (!IsNode(part))
            {
                AddAtom(ref hash, part);
                continue;
            }

            for (int index = 0; index < PartCount(part) && parts.Count < UnrolledParts; index++)
            {
                parts.Add(PartOf(part, index));
            }
        }
    }

    private void Exchange(Visit[]? replacement)
    {
        if (rented is not null)
        {
            ArrayPool<Visit>.Shared.Return(rented, clearArray: true);
        }

        rented = replacement;
    }

    /// <summary>Gives the work that meeting the value again would take.</summary>
    private int Remember(object value, ulong? hash, int work)
    {
        if (work < LongWork)
        {
            return work;
        }

        Polling.Poll();
        (known ??= new(ReferenceEqualityComparer.Instance))[value] = hash;
        return 0;
    }

    private ulong OfAtom(object value)
    {
        var hash = new SipHash(key);
        AddAtom(ref hash, value);
        return hash.Finish();
    }

    private void AddAtom(ref SipHash hash, object atom)
    {
        atom = likeness == Likeness.Default ? Canonical(atom) : atom;
        (Tag tag, ulong word) = atom switch
        {
            long fixnum => (Tag.Fixnum, (ulong)fixnum),
            double flonum =>
                (Tag.Flonum, double.IsNaN(flonum) ? ulong.MaxValue : BitConverter.DoubleToUInt64Bits(flonum)),
            Character character => (Tag.Character, (ulong)character.Value.Value),
            bool or EmptyList => (Tag.Constant, Hashing.ForEqv(atom)),
            _ when known?.GetValueOrDefault(atom) is ulong remembered => (Tag.Part, remembered),
            Symbol symbol => OfBytes(atom, Tag.Symbol, MemoryMarshal.AsBytes(symbol.Name.AsSpan())),
            SchemeString text when likeness != Likeness.Eqv =>
                OfBytes(atom, Tag.String, MemoryMarshal.AsBytes(text.Scalars.AsSpan())),
            _ when Is.Bytevector(atom) && likeness != Likeness.Eqv =>
                OfBytes(atom, Tag.Bytevector, Unsafe.As<byte[]>(atom)),
            _ when Number.IsNumber(atom) => OfWideNumber(atom),
            _ => (Tag.Opaque, (ulong)ofOpaque(atom)),
        };
        Add(ref hash, tag, word);
    }

    private (Tag, ulong) OfWideNumber(object number)
    {
        if (number is BigInteger bignum)
        {
            return OfBytes(number, Tag.Bignum, bignum.ToByteArray());
        }

        SipHash hash = Start(number is Ratio ? Tag.Ratio : Tag.Complex);
        AddAtom(
            ref hash,
            number is Ratio ? Rationals.Numerator(number, Site.None) : ComplexParts.RealPart(number, Site.None));
        AddAtom(
            ref hash,
            number is Ratio ? Rationals.Denominator(number, Site.None) : ComplexParts.ImaginaryPart(number, Site.None));
        return (Tag.Part, hash.Finish());
    }

    private (Tag, ulong) OfBytes(object owner, Tag tag, ReadOnlySpan<byte> bytes)
    {
        SipHash hash = Start(tag);
        hash.Add(bytes);
        ulong result = hash.Finish();
        Remember(owner, result, bytes.Length / sizeof(ulong));
        return (Tag.Part, result);
    }

    [InlineArray(8)]
    private struct ShortPath
    {
        private Visit first;
    }

    private struct Visit
    {
        public object Node;
        public SipHash Hash;

        /// <summary>The index of the next part.</summary>
        public int Next;

        /// <summary>How many parts of its parts were visited, and would have to be again.</summary>
        public int Work;
    }
}
