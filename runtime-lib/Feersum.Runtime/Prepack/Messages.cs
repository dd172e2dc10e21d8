using System;
using System.Collections.Generic;
using System.Text.Json;
using System.Text.Json.Serialization;

namespace Feersum.Prepack;

// What the compiler and a rehearsal tell each other. `src/prepack/messages.rs` explains each part.

internal static class Messages
{
    public static readonly JsonSerializerOptions Format = new()
    {
        PropertyNamingPolicy = JsonNamingPolicy.SnakeCaseLower,
        Converters = { new JsonStringEnumConverter() },
    };
}

internal sealed record Plan(
    long Steps,
    int InspectionArity,
    int GlobalCount,
    int[] ConstantGlobals,
    Unit[] Units,
    Form[] Forms);

internal sealed record Unit(
    int[] Slots,
    int[] Assigned,
    int[] Procedures,
    Kind[] Writes,
    int[] WrittenRecords,
    bool MayCapture,
    bool IsPackable);

internal sealed record Form(int Unit, Role Role, Verdict? Verdict);

internal enum Role
{
    Code,
    Bookkeeping,
    EndOfLibrary,
}

internal sealed record Verdict(Reason Reason, string Detail = "", int? Slot = null);

internal enum Reason
{
    World,
    Foreign,
    ReadsShared,
    WritesShared,
    Continuation,
    Error,
    Steps,
    Memory,
    Size,
    Unpackable,
}

internal sealed record Outcome(
    Verdict?[] Verdicts,
    long[] Sizes,
    List<Store> Stores,
    List<MovedLiteral> MovedLiterals,
    List<Promoted> Promoted,
    List<Reference> Links,
    byte[] Image);

internal sealed record Store(int Form, int Slot, Reference Value);

internal sealed record MovedLiteral(int Slot, int Root);

internal sealed record Promoted(int Unit, List<Reference> Captures);

internal sealed record Reference(ReferenceKind Kind, long Number = 0, int Member = 0, string Text = "");

internal enum ReferenceKind
{
    Unspecified,
    Null,
    Boolean,
    Fixnum,
    Flonum,
    Character,
    Symbol,
    Literal,
    Root,
    Procedure,
    Promoted,
    ClosureMaker,
    RecordMaker,
    RecordFiller,
}

/// <summary>Ends the rehearsal of a form, which then stays in the program.</summary>
internal sealed class FormStays(Reason reason, string detail = "", int? slot = null) : Exception
{
    public Verdict Verdict { get; } = new(reason, detail, slot);
}
