using System.Threading;

namespace Feersum.CompilerServices;

/// <summary>Syntax objects and transformers, and what <c>syntax-case</c> and <c>syntax</c> compile to.</summary>
public static class SyntaxPrimitives
{
    private static long symbolsMade;

    [Primitive("identifier?", Effect.Reads)]
    public static bool IsIdentifier(object value) => Syntax.AsIdentifier(value) is not null;

    [Primitive("bound-identifier=?", Effect.Reads)]
    public static bool BoundEqual(object left, object right, Site site)
    {
        (Syntax first, Syntax second) = (ExpectIdentifier(left, site), ExpectIdentifier(right, site));
        return first.Name == second.Name && first.Context.HasColourOf(second.Context);
    }

    [Primitive("free-identifier=?", Effect.World)]
    public static bool FreeEqual(object left, object right, Site site) =>
        MeanTheSame(ExpectIdentifier(left, site), ExpectIdentifier(right, site));

    [Primitive("syntax->datum", Effect.Allocates)]
    public static object ToDatum(object syntax, Site _) => Syntax.ToDatum(syntax);

    /// <summary>
    /// Any wrapped syntax object lends its context, as in most implementations. A temporary lends the macro's own.
    /// </summary>
    [Primitive("datum->syntax", Effect.Allocates)]
    public static object ToSyntax(object identifier, object datum, Site site)
    {
        SyntaxContext context = (identifier as Syntax ?? ExpectIdentifier(identifier, site)).Context;
        return (context == SyntaxContext.None ? Expansion.Current?.Definition ?? context : context).Wrap(datum);
    }

    [Primitive("syntax-source", Effect.World, BuildTime.NeedsWorld)]
    public static object Source(object syntax)
    {
        static Pair Entry(string key, object value) => new(Symbol.Intern(key), value);

        // An expansion mustn't depend on where a library's template is, since the cache doesn't know that.
        SourcePlace? place = Expansion.Current is { } expansion ? expansion.SourceOf(syntax)
            : syntax is Syntax wrapped ? SiteTable.Find(wrapped.Site)
            : null;
        if (place?.File is not { } file)
        {
            return Box.False;
        }

        (object line, object column) = (Box.Fixnum(place.Line - 1), Box.Fixnum(place.Column - 1));
        return Lists.FromArray(
            [Entry("filename", new SchemeString(file)), Entry("line", line), Entry("column", column)]);
    }

    [Primitive("generate-temporaries", Effect.World)]
    public static object GenerateTemporaries(object list, Site site)
    {
        object[] items = ExpectList(list, "a list", site);
        for (int index = 0; index < items.Length; index++)
        {
            items[index] = new Syntax(NewSymbol("t"), SyntaxContext.None);
        }

        return Lists.FromArray(items);
    }

    [Primitive("gensym", Effect.World, BuildTime.NeedsWorld)]
    public static Symbol Gensym() => NewSymbol("g");

    [Primitive("gensym", Effect.World, BuildTime.NeedsWorld)]
    public static Symbol Gensym(object prefix, Site site) =>
        NewSymbol(prefix is Symbol or SchemeString
            ? prefix.ToString()!
            : throw site.WrongType("a string or a symbol", prefix));

    [Primitive("syntax-violation", Effect.Escapes)]
    public static void Violate(object who, SchemeString message, object form, Site site) =>
        Violate(who, message, form, Box.False, site);

    [Primitive("syntax-violation", Effect.Escapes)]
    public static void Violate(object who, SchemeString message, object form, object subform, Site site)
    {
        if (who == Box.False)
        {
            who = Syntax.AsIdentifier(Syntax.Unwrap(form) is Pair pair ? pair.Car : form)?.Name ?? who;
        }

        throw who == Box.False || who is Symbol or SchemeString
            ? Violation.Failure(who, message.ToString(), form, subform, site)
            : site.WrongType("a symbol, a string or #f", who);
    }

    [Primitive("make-variable-transformer", Effect.Allocates)]
    public static object MakeVariableTransformer(object transformer, Site site) =>
        Transformer.Of(transformer) is { } inner
            ? new Transformer(inner.Procedure, inner.Convention, isVariable: true)
            : throw site.WrongType("a procedure", transformer);

    [Primitive("er-macro-transformer", Effect.Allocates)]
    public static object ExplicitRenaming(Procedure procedure) =>
        new Transformer(procedure, Convention.ExplicitRenaming);

    [Primitive("ir-macro-transformer", Effect.Allocates)]
    public static object ImplicitRenaming(Procedure procedure) =>
        new Transformer(procedure, Convention.ImplicitRenaming);

    [Primitive("lisp-transformer", Effect.Allocates)]
    public static object Lisp(Procedure procedure) => new Transformer(procedure, Convention.Lisp);

    [Primitive("%operands-transformer", Effect.Allocates)]
    public static object LispOperands(Procedure procedure) => new Transformer(procedure, Convention.LispOperands);

    [Primitive("capture-lookup", Effect.Pure)]
    public static Procedure CaptureLookup(Procedure procedure) => procedure;

    // Only the compiler writes the operations below. A description is a literal vector of one bytevector, which its
    // first use replaces with what it describes.

    /// <summary>The match, or false.</summary>
    [Primitive("%syntax-match", Effect.World)]
    public static object Match(object description, object syntax, Site _)
    {
        object[] holder = (object[])description;
        object content = holder[0];
        var pattern = (Pattern)(content is byte[] bytes ? holder[0] = Pattern.Read(new WireReader(bytes)) : content);
        return pattern.Match(syntax) ?? Box.False;
    }

    [Primitive("%syntax-unmatched", Effect.Escapes)]
    public static void Unmatched(object syntax, Site site) =>
        Violate(Box.False, new SchemeString("no pattern matches this form"), syntax, site);

    [Primitive("%syntax-fill", Effect.World, arguments: Arguments.Rest)]
    public static object Fill(object description, object[] operands, Site site)
    {
        object[] holder = (object[])description;
        object content = holder[0];
        object template = content is byte[] bytes ? holder[0] = new Template(new WireReader(bytes), site) : content;
        return ((Template)template).Fill(operands, site);
    }

    [Primitive("%thaw", Effect.World)]
    public static object Thaw(object description, Site _)
    {
        object[] holder = (object[])description;
        if (holder[0] is byte[] bytes)
        {
            // A literal is one object, whichever thread gets there first.
            Interlocked.CompareExchange(ref holder[0], Thawer.Thaw(bytes), bytes);
        }

        return holder[0];
    }

    /// <summary>What a name that nothing defines compiles to, where that doesn't stop the build.</summary>
    [Primitive("%undefined", Effect.Escapes, BuildTime.Runs)]
    public static void Undefined(Symbol name, Site site) => throw Violation.Undefined(name, site);

    /// <summary>The whole program of a build's helper process.</summary>
    [Primitive("%serve-macros", Effect.World)]
    public static void Serve(Site site)
    {
        Sandbox.Demand(Access.Terminal, site);
        new MacroProcess().Serve();
    }

    /// <summary>Unbound identifiers are compared by name.</summary>
    internal static bool MeanTheSame(Syntax first, Syntax second)
    {
        if (Expansion.Current is not { } expansion)
        {
            return first.Binding == 0 || second.Binding == 0
                ? first.Name == second.Name
                : first.Binding == second.Binding;
        }

        int meaning = expansion.MeaningOf(first);
        return meaning == expansion.MeaningOf(second) && (meaning != 0 || first.Name == second.Name);
    }

    internal static Syntax ExpectIdentifier(object value, Site site) =>
        Syntax.AsIdentifier(value) ?? throw site.WrongType("an identifier", value);

    internal static object[] ExpectList(object list, string expected, Site site)
    {
        object[] items = Syntax.Spread(list, out object tail);
        return Syntax.Unwrap(tail) == Box.Null ? items : throw site.WrongType(expected, list);
    }

    /// <summary>
    /// It is an ordinary symbol, so that it survives being written and read. A macro's names are counted for each
    /// library, so that they don't depend on what else the build has expanded.
    /// </summary>
    private static Symbol NewSymbol(string prefix) =>
        Symbol.Intern(string.Concat(
            prefix,
            "%",
            Expansion.Current?.Session.NextSuffix() ?? MacroSession.Digits(Interlocked.Increment(ref symbolsMade))));
}
