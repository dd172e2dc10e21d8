namespace Feersum.Prepack;

/// <summary>The kinds of object that can be packed. Those up to <see cref="Record"/> are mutable.</summary>
internal enum Kind : byte
{
    Pair,
    Vector,
    String,
    Bytevector,
    Cell,
    Promise,
    Parameter,

    /// <summary>Filled after all other objects, since it hashes its keys again.</summary>
    Table,
    Record,
    Symbol,
    Bignum,

    /// <summary>A ratio or a complex number.</summary>
    CompoundNumber,

    /// <summary>A procedure that captures nothing, of which the program has the one object.</summary>
    Procedure,

    /// <summary>The first of a group of procedures that are made together. Its parts are all their captures.</summary>
    Closure,

    /// <summary>Any other of such a group. Its one part is the first.</summary>
    Sibling,
    Error,
    Values,
}

/// <summary>What made an object: a form, or the source's text.</summary>
internal sealed record Origin(int? Form = null, Slot? Literal = null);

/// <summary>
/// The compiled procedures that give a record's fields, or <c>#f</c> for another object, and that set them.
/// </summary>
internal sealed record RecordType(int Index, Procedure Read, Procedure Fill);

/// <summary>An object that outlived the form that made it, as it was after the last form that was evaluated.</summary>
/// <param name="variety">A record's type, a procedure's unit, a sibling's place or an error's kind.</param>
internal sealed class Node(object value, Kind kind, object?[] parts, int variety = 0)
{
    public readonly object Value = value;
    public readonly Kind Kind = kind;
    public readonly int Variety = variety;
    public object?[] Parts = parts;
    public Origin Origin = null!;

    /// <summary>Whether a form that stays can reach it. It is then packed as it is now, and mustn't change.</summary>
    public bool IsShared;

    /// <summary>The last search that came by.</summary>
    public int Search;

    /// <summary>Its place in the image, once it has one.</summary>
    public int? Index;

    public bool IsMutable => Kind <= Kind.Record;
}
