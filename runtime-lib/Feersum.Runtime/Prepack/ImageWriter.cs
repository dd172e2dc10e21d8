using System;
using System.Collections.Generic;
using System.IO;
using System.Numerics;
using Feersum.CompilerServices;
using Special = Feersum.CompilerServices.PackedHeap.Special;
using Tag = Feersum.CompilerServices.PackedHeap.Tag;

namespace Feersum.Prepack;

/// <summary>Writes the image that <see cref="PackedHeap"/> describes and reads.</summary>
/// <param name="asCode">Names a procedure that the program's code holds.</param>
internal sealed class ImageWriter(Census census, Func<Node, Reference?> asCode, int formCount)
{
    private readonly Dictionary<Reference, int> linkIndices = [];
    private readonly List<Node> order = [];

    /// <summary>The procedures that the reader is to be given.</summary>
    public List<Reference> Links { get; } = [];

    /// <summary>For each form, the bytes of the objects that it made.</summary>
    public long[] Sizes { get; } = new long[formCount];

    public byte[] Write(List<Node> nodes, List<object> roots)
    {
        if (roots.Count == 0)
        {
            return [];
        }

        nodes.FindAll(node => node.IsMutable && node.Kind != Kind.Table).ForEach(Place);
        nodes.FindAll(node => node.Kind == Kind.Table).ForEach(Place);
        nodes.ForEach(PlaceAfterParts);

        var stream = new MemoryStream();
        using var output = new BinaryWriter(stream);
        void WriteAll(Action<BinaryWriter, Node> write) => order.ForEach(node =>
        {
            long start = stream.Position;
            write(output, node);
            if (node.Origin.Form is int form)
            {
                Sizes[form] += stream.Position - start;
            }
        });

        output.Write7BitEncodedInt(PackedHeap.Version);
        output.Write7BitEncodedInt(order.Count);
        WriteAll(WriteObject);
        WriteAll(WriteContent);
        output.Write7BitEncodedInt(roots.Count);
        WriteValues(output, [.. roots], 0);
        return stream.ToArray();
    }

    private void Place(Node node)
    {
        node.Index = order.Count;
        order.Add(node);
    }

    /// <summary>Every cycle passes through a mutable object, and those already have their places.</summary>
    private void PlaceAfterParts(Node first)
    {
        Stack<(Node Node, bool IsReady)> pending = [];
        pending.Push((first, false));
        while (pending.TryPop(out var next))
        {
            if (next.Node.Index is not null)
            {
                continue;
            }

            if (next.IsReady || asCode(next.Node) is not null)
            {
                Place(next.Node);
                continue;
            }

            pending.Push((next.Node, true));
            foreach (object? value in next.Node.Parts)
            {
                if (census.Find(value) is { } part)
                {
                    pending.Push((part, false));
                }
            }
        }
    }

    private void WriteObject(BinaryWriter output, Node node)
    {
        Reference? code = asCode(node);
        Kind kind = code is null ? node.Kind : Kind.Procedure;
        output.Write((byte)kind);
        switch (kind)
        {
            case Kind.Vector:
                output.Write7BitEncodedInt(node.Parts.Length);
                break;
            case Kind.String:
                WriteText(output, (SchemeString)node.Value);
                break;
            case Kind.Symbol:
                WriteText(output, new SchemeString(((Symbol)node.Value).Name));
                break;
            case Kind.CompoundNumber:
                WriteText(output, new SchemeString(NumberPrinter.Print(node.Value, 10)));
                break;
            case Kind.Bytevector or Kind.Bignum:
                byte[] bytes = node.Value as byte[] ?? ((BigInteger)node.Value).ToByteArray();
                output.Write7BitEncodedInt(bytes.Length);
                output.Write(bytes);
                break;
            case Kind.Record or Kind.Procedure:
                WriteLink(output, code ?? new(ReferenceKind.RecordMaker, node.Variety));
                break;
            case Kind.Closure:
                WriteLink(output, new(ReferenceKind.ClosureMaker, node.Variety));
                WriteParts(output, node);
                break;
            case Kind.Sibling:
                output.Write7BitEncodedInt(node.Variety);
                output.Write7BitEncodedInt(census.Find(node.Parts[0])!.Index!.Value);
                break;
            case Kind.Error or Kind.Values:
                output.Write7BitEncodedInt(node.Variety);
                WriteParts(output, node);
                break;
        }
    }

    private void WriteContent(BinaryWriter output, Node node)
    {
        switch (node.Kind)
        {
            case Kind.Pair or Kind.Vector:
                WriteValues(output, node.Parts, node.Index!.Value, mayRepeat: node.Kind == Kind.Vector);
                break;
            case Kind.Cell or Kind.Promise or Kind.Parameter or Kind.Table:
                WriteParts(output, node);
                break;
            case Kind.Record:
                WriteLink(output, new(ReferenceKind.RecordFiller, node.Variety));
                WriteParts(output, node);
                break;
        }
    }

    private void WriteLink(BinaryWriter output, Reference link)
    {
        if (linkIndices.TryAdd(link, Links.Count))
        {
            Links.Add(link);
        }

        output.Write7BitEncodedInt(linkIndices[link]);
    }

    private static void WriteText(BinaryWriter output, SchemeString text)
    {
        output.Write7BitEncodedInt(text.Scalars.Length);
        Array.ForEach(text.Scalars, output.Write7BitEncodedInt);
    }

    private void WriteParts(BinaryWriter output, Node node)
    {
        output.Write7BitEncodedInt(node.Parts.Length);
        WriteValues(output, node.Parts, node.Index!.Value);
    }

    private void WriteValues(BinaryWriter output, object?[] values, int holder, bool mayRepeat = true)
    {
        for (int next = 0; next < values.Length;)
        {
            object? value = values[next++];
            WriteValue(output, value, holder);
            int end = next;
            while (mayRepeat && end < values.Length && values[end] == value)
            {
                end++;
            }

            if (end - next > 2)
            {
                WriteTagged(output, Tag.Special, (long)Special.Repeat);
                output.Write7BitEncodedInt(end - next);
                next = end;
            }
        }
    }

    private void WriteValue(BinaryWriter output, object? value, int holder)
    {
        const long LargestTagged = 1L << 59;
        (Tag tag, long payload) = value switch
        {
            long fixnum and > -LargestTagged and < LargestTagged => (Tag.Fixnum, fixnum),
            long => (Tag.Special, (long)Special.Fixnum),
            double => (Tag.Special, (long)Special.Flonum),
            Character character => (Tag.Character, character.Value.Value),
            null => (Tag.Special, (long)Special.Nothing),
            _ when census.Find(value) is { } node => (Tag.Object, node.Index!.Value - holder),
            _ => (Tag.Special, (long)Special.FirstSingleton + Array.IndexOf(PackedHeap.Singletons, value)),
        };
        WriteTagged(output, tag, payload);
        if (tag == Tag.Special && value is long or double)
        {
            output.Write7BitEncodedInt64(value as long? ?? BitConverter.DoubleToInt64Bits((double)value));
        }
    }

    private static void WriteTagged(BinaryWriter output, Tag tag, long payload) =>
        output.Write7BitEncodedInt64((((payload << 1) ^ (payload >> 63)) << 2) | (long)tag);
}
