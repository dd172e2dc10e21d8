using System;
using System.Runtime.CompilerServices;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>A wrapped syntax object: an identifier, a literal, or a list or vector of syntax objects.</summary>
/// <param name="form">A symbol for an identifier. The items of a list or vector may not be wrapped yet.</param>
internal sealed class Syntax(object form, SyntaxContext context)
{
    public const int Nowhere = -1;

    /// <summary>The compiler accepts no deeper expansion.</summary>
    private const int MostDepth = 50_000;

    private object form = form;

    public SyntaxContext Context => context;

    /// <summary>Its index among the nodes of a macro's use, or among the places of its library's templates.</summary>
    public int Place { get; set; } = Nowhere;

    /// <summary>That of the template that made an identifier.</summary>
    public Site Site { get; init; }

    /// <summary>Whether every item of the form is wrapped. A thread that sees this also sees that form.</summary>
    public volatile bool HasWrappedItems;

    /// <summary>A circular literal, which no pattern looks into.</summary>
    public bool IsOpaque { get; init; }

    /// <summary>The compiler's number for what an identifier means, which is 0 if it is unbound.</summary>
    public int Meaning { get; set; }

    /// <summary>The expansion or the session for which <see cref="Meaning"/> is known to hold.</summary>
    public object? MeaningHoldsIn { get; set; }

    /// <summary>A hash of what an identifier meant in its template, for programs that run with no compiler.</summary>
    public long Binding { get; init; }

    public Symbol? Name => form as Symbol;

    /// <summary>The pair, vector or literal that a syntax object stands for. An identifier stays as it is.</summary>
    public static object Unwrap(object syntax) => syntax is Syntax wrapped ? wrapped.Unwrap() : syntax;

    /// <summary>An identifier, or a symbol in a transformer that takes symbols for identifiers.</summary>
    public static Syntax? AsIdentifier(object value) => value switch
    {
        Syntax { Name: not null } identifier => identifier,
        Symbol symbol => Expansion.Current?.Renaming?.IdentifierFor(symbol),
        _ => null,
    };

    /// <summary>The items of a vector, or null for anything else.</summary>
    public static object[]? ItemsOf(object value) => Is.AnyVector(value) ? Vectors.ItemsOf(value) : null;

    /// <summary>The items of a list whose pairs may be wrapped, and what follows the last of them.</summary>
    public static object[] Spread(object list, out object tail)
    {
        object[] items = new object[4];
        int count = 0;
        object? mark = null;
        for (tail = list; Unwrap(tail) is Pair pair; tail = pair.Cdr)
        {
            if (pair == mark)
            {
                throw Site.None.Error("syntax can't be a circular list");
            }

            if (count == items.Length)
            {
                Array.Resize(ref items, 2 * count);
                mark = pair;
            }

            items[count++] = pair.Car;
        }

        Array.Resize(ref items, count);
        return items;
    }

    /// <summary>A copy of a tree, with <paramref name="convert"/> applied to all but its lists and vectors.</summary>
    public static object Map(object tree, Func<object, object> convert, int depth = 0)
    {
        CheckDepth(depth);
        object form = Unwrap(tree);
        object tail = Box.Null;
        if ((form is Pair ? Spread(form, out tail) : (object[]?)ItemsOf(form)?.Clone()) is not { } items)
        {
            return form == Box.Null ? form : convert(tree);
        }

        for (int index = 0; index < items.Length; index++)
        {
            items[index] = Map(items[index], convert, depth + 1);
        }

        return form is Pair ? Lists.FromArray(items, Map(tail, convert, depth + 1)) : items;
    }

    public static object ToDatum(object syntax) => Map(syntax, Strip);

    /// <summary>Every walk of syntax recurses on its items, and a circular item would never end.</summary>
    /// <param name="depth">A walk that may meet a cycle counts, since a large stack is slow to unwind.</param>
    public static void CheckDepth(int depth = 0)
    {
        if (depth > MostDepth || !RuntimeHelpers.TryEnsureSufficientExecutionStack())
        {
            throw Site.None.Error("syntax is nested too deeply, or is circular");
        }
    }

    /// <summary>Unlike <see cref="ToDatum"/>, this keeps shared parts shared, so that its time is bounded.</summary>
    public override string ToString() => $"#<syntax {Printer.Write(Literals.Copy(this, Bare))}>";

    private static object Bare(object part)
    {
        while (part is Syntax wrapped)
        {
            part = wrapped.form;
        }

        return part;
    }

    private static object Strip(object leaf) => leaf switch
    {
        Syntax wrapped => wrapped.form,
        Symbol { Alias: { } identifier } => identifier.form,
        _ => leaf,
    };

    private object Unwrap()
    {
        if (form is Symbol || IsOpaque)
        {
            return this;
        }

        if (!HasWrappedItems)
        {
            form = WrapItems();
            HasWrappedItems = true;
        }

        return form;
    }

    private object WrapItems()
    {
        object tail = Box.Null;
        if ((form is Pair ? Spread(form, out tail) : (object[]?)ItemsOf(form)?.Clone()) is not { } items)
        {
            return form;
        }

        for (int index = 0; index < items.Length; index++)
        {
            items[index] = context.Wrap(items[index]);
        }

        return form is Pair ? Lists.FromArray(items, tail == Box.Null ? tail : context.Wrap(tail)) : items;
    }
}
