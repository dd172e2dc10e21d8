using System;
using System.Text;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>What <c>error</c> and failing primitives raise.</summary>
internal sealed class ErrorObject(ErrorKind kind, object message, object irritants)
{
    private const int LongestIrritant = 1000;

    [ThreadStatic]
    private static bool isPrinting;

    public ErrorObject(string message)
        : this(ErrorKind.General, new SchemeString(message), Box.Null)
    {
    }

    public ErrorKind Kind => kind;

    public object Message => message;

    public object Irritants => irritants;

    /// <summary>A value as <c>write</c> prints it, cut short if it would drown a message.</summary>
    public static string Abbreviate(object value)
    {
        string text = Printer.Write(value);
        return text.Length <= LongestIrritant
            ? text
            : $"{text[..(char.IsLowSurrogate(text[LongestIrritant]) ? LongestIrritant - 1 : LongestIrritant)]}...";
    }

    /// <summary>The message and the irritants on one line.</summary>
    public string Describe() => Describe(message is SchemeString text ? text.ToString() : Abbreviate(message));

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
            return $"#<error {Describe(Abbreviate(message))}>";
        }
        finally
        {
            isPrinting = false;
        }
    }

    private string Describe(string heading)
    {
        var text = new StringBuilder(heading);
        for (object rest = irritants; rest is Pair pair && text.Length < 10 * LongestIrritant; rest = pair.Cdr)
        {
            text.Append(' ').Append(Abbreviate(pair.Car));
        }

        return text.ToString();
    }
}

/// <summary>
/// What <c>file-error?</c>, <c>read-error?</c> and prepacking tell apart. Packed heaps store these numbers.
/// </summary>
internal enum ErrorKind
{
    General,
    File,
    Read,
    Memory,
}
