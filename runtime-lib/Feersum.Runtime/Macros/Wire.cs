using System;
using System.Text;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>
/// What starts each node of syntax, of a pattern or of a template. <c>src/2-bind/procedural/wire.rs</c> gives the
/// formats. Compiled libraries hold these numbers.
/// </summary>
internal enum SyntaxTag : byte
{
    False,
    True,
    Fixnum,
    Flonum,
    Character,
    Number,
    String,
    Bytevector,
    Unspecified,
    Circular,
    List,
    Dotted,
    Vector,
    Identifier,
    Unchanged,
    Frozen,
    Anything,
    Variable,
    Spliced,
}

/// <summary>Reads numbers of seven bits a byte, the lowest first, and what is made of them.</summary>
internal sealed class WireReader(byte[] bytes)
{
    private int position;

    public SyntaxTag Tag() => (SyntaxTag)bytes[position++];

    public bool Flag() => bytes[position++] != 0;

    public int Number() => (int)Wide();

    public long Wide()
    {
        long value = 0;
        for (int shift = 0; ; shift += 7)
        {
            byte next = bytes[position++];
            value |= (long)(next & 0x7F) << shift;
            if (next < 0x80)
            {
                return value;
            }
        }
    }

    public byte[] Bytes()
    {
        byte[] content = new byte[Number()];
        Array.Copy(bytes, position, content, 0, content.Length);
        position += content.Length;
        return content;
    }

    public string Text() => Encoding.UTF8.GetString(Bytes());

    public object Literal(SyntaxTag tag) => tag switch
    {
        SyntaxTag.False => Box.False,
        SyntaxTag.True => Box.True,
        SyntaxTag.Fixnum => Box.Fixnum(Wide()),
        SyntaxTag.String => new SchemeString(Text()),
        _ => RareLiteral(tag),
    };

    private object RareLiteral(SyntaxTag tag) => tag switch
    {
        SyntaxTag.Flonum => BitConverter.Int64BitsToDouble(Wide()),
        SyntaxTag.Character => Character.Of(new Rune(Number())),
        SyntaxTag.Number => NumberParser.Parse(Text(), 10)!,
        SyntaxTag.Bytevector => Bytes(),
        SyntaxTag.Circular => Reader.Read(new TextualInputPort(new SchemeString(Text())), Site.None),
        SyntaxTag.Frozen => Thawer.Thaw(Bytes()),
        _ => Box.Unspecified,
    };
}

/// <summary>Writes what a <see cref="WireReader"/> reads.</summary>
internal sealed class WireWriter
{
    private byte[] bytes = new byte[256];

    public int Length { get; private set; }

    public byte[] ToArray()
    {
        Array.Resize(ref bytes, Length);
        return bytes;
    }

    public void Tag(SyntaxTag tag) => Number((int)tag);

    public void Number(long value)
    {
        Reserve(10);
        ulong rest = (ulong)value;
        for (; rest >= 0x80; rest >>= 7)
        {
            bytes[Length++] = (byte)(rest | 0x80);
        }

        bytes[Length++] = (byte)rest;
    }

    public void Bytes(byte[] content)
    {
        Number(content.Length);
        Reserve(content.Length);
        Array.Copy(content, 0, bytes, Length, content.Length);
        Length += content.Length;
    }

    public void Text(string text) => Bytes(Encoding.UTF8.GetBytes(text));

    public static bool IsLiteral(object value) =>
        value is long or SchemeString or bool or Character || value == Box.Unspecified || Is.Bytevector(value)
        || Feersum.Number.IsNumber(value);

    public void Literal(object value)
    {
        if (value is long fixnum)
        {
            Tag(SyntaxTag.Fixnum);
            Number(fixnum);
        }
        else if (value is SchemeString text)
        {
            Tag(SyntaxTag.String);
            Text(text.ToString());
        }
        else if (value == Box.True || value == Box.False)
        {
            Tag(value == Box.True ? SyntaxTag.True : SyntaxTag.False);
        }
        else
        {
            RareLiteral(value);
        }
    }

    private void RareLiteral(object value)
    {
        if (value is double flonum)
        {
            Tag(SyntaxTag.Flonum);
            Number(BitConverter.DoubleToInt64Bits(flonum));
        }
        else if (value is Character character)
        {
            Tag(SyntaxTag.Character);
            Number(character.Value.Value);
        }
        else if (Is.Bytevector(value))
        {
            Tag(SyntaxTag.Bytevector);
            Bytes((byte[])value);
        }
        else if (Feersum.Number.IsNumber(value))
        {
            Tag(SyntaxTag.Number);
            Text(NumberPrinter.Print(value, 10));
        }
        else
        {
            Tag(SyntaxTag.Unspecified);
        }
    }

    private void Reserve(int count)
    {
        if (Length + count > bytes.Length)
        {
            Array.Resize(ref bytes, Math.Max(2 * bytes.Length, Length + count));
        }
    }
}
