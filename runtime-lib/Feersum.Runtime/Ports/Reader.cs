using System;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>Builds one datum of any depth from a port's tokens.</summary>
internal sealed class Reader
{
    private readonly Tokenizer tokens;
    private readonly Site site;
    private DatumLabels? labels;
    private Unfinished? innermost;

    private Reader(TextualInputPort port, Site site, bool isSource)
    {
        tokens = new Tokenizer(port, site, isSource);
        this.site = site;
    }

    /// <summary>Where a list is in relation to its dot.</summary>
    private enum Tail
    {
        None,
        Expected,
        Read,
    }

    /// <summary>The next datum, or the end-of-file object if only comments and whitespace are left.</summary>
    public static object Read(TextualInputPort port, Site site)
    {
        using (port.Hold())
        {
            return new Reader(port, site, isSource: false).ReadDatum();
        }
    }

    /// <summary>
    /// As <see cref="Read"/>, for source text. A malformed datum is consumed whole, so that no part of it is taken for
    /// the next.
    /// </summary>
    public static object ReadOrSkip(TextualInputPort port, Site site)
    {
        using (port.Hold())
        {
            var reader = new Reader(port, site, isSource: true);
            try
            {
                return reader.ReadDatum();
            }
            catch (PrimitiveFailure failure) when (failure.Error.Kind == ErrorKind.Read)
            {
                reader.tokens.SkipRestOfDatum();
                throw;
            }
        }
    }

    private object ReadDatum()
    {
        while (true)
        {
            if (innermost is null)
            {
                tokens.StartDatum();
            }

            Token token = tokens.Next();
            object? datum = token switch
            {
                Token.Atom => tokens.Value,
                Token.Close => Close(')'),
                Token.CloseBracket => Close(']'),
                Token.Dot => Dot(),
                Token.Reference => labels?.Find((string)tokens.Value)
                    ?? throw tokens.Error($"#{tokens.Value}# has no label before it"),
                Token.End => innermost is null ? Box.Eof : throw tokens.Unfinished("a datum that starts here"),
                _ => Open(token),
            };
            if (datum is not null && Deliver(datum) is object whole)
            {
                labels?.ReplaceReferences(whole);
                return whole;
            }
        }
    }

    private object? Open(Token token)
    {
        object prefix = token == Token.Label ? (labels ??= new()).Declare((string)tokens.Value) : tokens.Value;
        innermost = new Unfinished(token, prefix, innermost);
        return null;
    }

    private object? Dot()
    {
        if (innermost is not { Opener: Token.OpenList or Token.OpenBracket, Last: not null, Tail: Tail.None })
        {
            throw tokens.Error("unexpected dot");
        }

        innermost.Tail = Tail.Expected;
        return null;
    }

    private object Close(char closer)
    {
        Unfinished open = innermost ?? throw tokens.Error($"unexpected {closer}");
        innermost = open.Outer;
        return open.Opener switch
        {
            Token.OpenBracket when closer != ']' => throw tokens.Error("expected ], and found )"),
            Token.OpenList or Token.OpenVector or Token.OpenBytevector when closer != ')' =>
                throw tokens.Error("expected ), and found ]"),
            Token.OpenList or Token.OpenBracket when open.Tail != Tail.Expected => open.Items,
            Token.OpenVector => Lists.ToArray(open.Items, site),
            Token.OpenBytevector => Array.ConvertAll(Lists.ToArray(open.Items, site), ToByte),
            _ => throw tokens.Error($"expected a datum before {closer}"),
        };
    }

    private byte ToByte(object item) =>
        item is long value and >= 0 and <= byte.MaxValue
            ? (byte)value
            : throw tokens.Error("a bytevector holds only exact integers from 0 to 255");

    /// <summary>Gives a datum to what encloses it. Returns the outermost datum once that is whole.</summary>
    private object? Deliver(object datum)
    {
        for (; innermost is Unfinished open; innermost = open.Outer)
        {
            switch (open.Opener)
            {
                case Token.Abbreviation:
                    datum = new Pair(open.Prefix, new Pair(datum, Box.Null));
                    break;
                case Token.Label:
                    ((DatumLabels.Label)open.Prefix).Datum = datum != open.Prefix
                        ? datum
                        : throw tokens.Error("a label stands only for itself");
                    break;
                case Token.DatumComment:
                    innermost = open.Outer;
                    return null;
                default:
                    Add(open, datum);
                    return null;
            }
        }

        return datum;
    }

    private void Add(Unfinished sequence, object datum)
    {
        if (sequence.Tail == Tail.None)
        {
            var pair = new Pair(datum, Box.Null);
            sequence.End = pair;
            sequence.Last = pair;
        }
        else
        {
            sequence.End = sequence.Tail == Tail.Expected
                ? datum
                : throw tokens.Error("expected one datum after the dot");
            sequence.Tail = Tail.Read;
        }
    }

    /// <summary>A sequence that awaits its closing parenthesis, or a prefix that awaits its datum.</summary>
    private sealed class Unfinished(Token opener, object prefix, Unfinished? outer)
    {
        public readonly Token Opener = opener;

        /// <summary>An abbreviation's symbol, or a label.</summary>
        public readonly object Prefix = prefix;
        public readonly Unfinished? Outer = outer;
        public object Items = Box.Null;
        public Pair? Last;
        public Tail Tail;

        /// <summary>The place that holds the empty list after the last item.</summary>
        public ref object End => ref Last is null ? ref Items : ref Last.Cdr;
    }
}
