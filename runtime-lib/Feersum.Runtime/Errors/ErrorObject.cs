using System;
using System.Collections.Generic;
using System.Text;
using System.Threading;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>What R7RS's <c>error</c> and failing primitives raise. To R6RS it is a compound condition.</summary>
/// <param name="who">If there is one, the message starts with it and a colon.</param>
internal sealed class ErrorObject(ErrorKind kind, object message, object irritants, Symbol? who = null)
{
    private const int LongestIrritant = 1000;

    [ThreadStatic]
    private static bool isPrinting;

    private GeneralRecord[]? components;

    public ErrorObject(string message)
        : this(ErrorKind.General, new SchemeString(message), Box.Null)
    {
    }

    public ErrorKind Kind => kind;

    public object Message => message;

    public object Irritants => irritants;

    public Symbol? Who => who;

    /// <summary>The simple conditions that say more than its kind does.</summary>
    public GeneralRecord[]? Details { get; set; }

    /// <summary>All that the compiler reported, if the error is the compiler's.</summary>
    public SchemeDiagnostic[]? Diagnostics { get; set; }

    /// <summary>The same objects for every thread, since a program can compare them with <c>eq?</c>.</summary>
    public GeneralRecord[] Components =>
        components ?? Interlocked.CompareExchange(ref components, Compose(), null) ?? components;

    /// <summary>A value as <c>write</c> prints it, cut short if it would drown a message.</summary>
    public static string Abbreviate(object value)
    {
        string text = Printer.Write(value);
        return text.Length <= LongestIrritant
            ? text
            : $"{text[..(char.IsLowSurrogate(text[LongestIrritant]) ? LongestIrritant - 1 : LongestIrritant)]}...";
    }

    /// <summary>A heading and a list of irritants on one line.</summary>
    public static string Describe(string heading, object irritants)
    {
        var text = new StringBuilder(heading);
        for (object rest = irritants; rest is Pair pair && text.Length < 10 * LongestIrritant; rest = pair.Cdr)
        {
            text.Append(' ').Append(Abbreviate(pair.Car));
        }

        return text.ToString();
    }

    public string Describe() =>
        (message, irritants) is (Symbol name, Pair { Car: SchemeString text } rest)
            ? Describe($"{name}: {text}", rest.Cdr)
            : Describe(message is SchemeString heading ? heading.ToString() : Abbreviate(message), irritants);

    public override string ToString()
    {
        // Errors can hold each other to any depth, so only the outermost shows what it holds.
        if (isPrinting)
        {
            return message is SchemeString ? $"#<error {Printer.Write(message)}>" : "#<error>";
        }

        isPrinting = true;
        try
        {
            return $"#<error {Describe(Abbreviate(message), irritants)}>";
        }
        finally
        {
            isPrinting = false;
        }
    }

    private GeneralRecord[] Compose() => (message, irritants) switch
    {
        (SchemeString text, _) when who is not null =>
            Conditions.Compose(Kinds(), who, new SchemeString(text.ToString()[(who.Name.Length + 2)..]), irritants),

        // R7RS's `error` is often called as R6RS's is.
        (Symbol, Pair { Car: SchemeString text } rest) => Conditions.Compose(Kinds(), message, text, rest.Cdr),
        _ => Conditions.Compose(Kinds(), null, message, irritants),
    };

    /// <summary>The details, and those of the kind's conditions that none of them refines.</summary>
    private List<GeneralRecord> Kinds()
    {
        GeneralRecord[] implied = kind switch
        {
            ErrorKind.File => [new(ConditionTypes.Io, [])],
            ErrorKind.Read => [new(ConditionTypes.Lexical, []), new(ConditionTypes.IoRead, [])],
            ErrorKind.Memory or ErrorKind.Restriction => [new(ConditionTypes.ImplementationRestriction, [])],
            ErrorKind.Assertion => [new(ConditionTypes.Assertion, [])],
            ErrorKind.NonContinuable => [new(ConditionTypes.NonContinuable, [])],
            ErrorKind.Syntax => [new(ConditionTypes.Syntax, [Box.False, Box.False])],
            ErrorKind.Undefined => [new(ConditionTypes.Undefined, [])],
            _ => [new(ConditionTypes.Error, [])],
        };
        GeneralRecord[] details = Details ?? [];
        bool IsRefined(GeneralRecord general) => Array.Exists(details, detail => detail.Type.Extends(general.Type));
        return [.. details, .. Array.FindAll(implied, general => !IsRefined(general))];
    }
}

/// <summary>Which standard condition an error is. Packed heaps store these numbers.</summary>
internal enum ErrorKind
{
    /// <summary><c>&amp;error</c>.</summary>
    General,

    /// <summary><c>&amp;i/o</c>, and <c>file-error?</c> is true.</summary>
    File,

    /// <summary><c>&amp;lexical</c> and <c>&amp;i/o-read</c>, and <c>read-error?</c> is true.</summary>
    Read,

    /// <summary>A <see cref="Restriction"/> that depends on the machine, so that prepacking can't rely on it.</summary>
    Memory,
    Assertion,

    /// <summary><c>&amp;implementation-restriction</c>.</summary>
    Restriction,
    NonContinuable,
    Syntax,
    Undefined,
}
