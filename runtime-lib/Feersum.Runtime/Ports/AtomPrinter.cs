using System;
using System.Globalization;
using System.Text;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>Prints the values that hold no others.</summary>
internal static class AtomPrinter
{
    public static void Print(object value, PrintStyle style, TextualOutputPort port, Site site)
    {
        bool isDisplay = style == PrintStyle.Display;
        switch (value)
        {
            case SchemeString text when isDisplay:
                port.Write(text.Scalars, site);
                break;
            case SchemeString text:
                WriteQuoted(text, '"', port, site);
                break;
            case Character character when isDisplay:
                port.Write(character.Value.Value, site);
                break;
            case Character character:
                WriteCharacter(character.Value, port, site);
                break;
            case Symbol symbol when isDisplay || IsPlainIdentifier(symbol.Name):
                port.Write(symbol.Name, site);
                break;
            case Symbol symbol:
                WriteQuoted(new SchemeString(symbol.Name), '|', port, site);
                break;
            case bool truth:
                port.Write(truth ? "#t" : "#f", site);
                break;
            case Exception exception:
                port.Write($"#<{TypeNames.Of(exception.GetType())} ", site);
                WriteQuoted(new SchemeString(exception.Message), '"', port, site);
                port.Write('>', site);
                break;
            case var _ when !Reach.IsOnlyScheme && SpawnedFiber.Of(value) is { } fiber:
                port.Write(fiber.ToString(), site);
                break;
            case var _ when Is.Bytevector(value):
                WriteBytevector((byte[])value, port, site);
                break;
            case var _ when !Reach.IsOnlyScheme && Grants.Current?.Conceals(value) == true:
                port.Write(Conversions.Describe(value), site);
                break;
            default:
                port.Write(
                    Number.IsNumber(value)
                        ? NumberPrinter.Print(value, 10)
                        : Convert.ToString(value, CultureInfo.InvariantCulture) ?? "",
                    site);
                break;
        }
    }

    private static void WriteQuoted(SchemeString text, char quote, TextualOutputPort port, Site site)
    {
        port.Write(quote, site);
        foreach (int scalar in text.Scalars)
        {
            if (scalar == quote || scalar == '\\')
            {
                port.Write('\\', site);
                port.Write(scalar, site);
            }
            else if (scalar == ' ' || IsVisible(new Rune(scalar)))
            {
                port.Write(scalar, site);
            }
            else
            {
                port.Write(Lexicon.EscapeLetter(scalar) is char letter ? $"\\{letter}" : $"\\x{scalar:x};", site);
            }
        }

        port.Write(quote, site);
    }

    private static void WriteCharacter(Rune character, TextualOutputPort port, Site site)
    {
        port.Write("#\\", site);
        if (IsVisible(character))
        {
            port.Write(character.Value, site);
        }
        else
        {
            port.Write(Lexicon.CharacterName(character.Value) ?? $"x{character.Value:x}", site);
        }
    }

    private static void WriteBytevector(byte[] bytes, TextualOutputPort port, Site site)
    {
        port.Write("#u8(", site);
        for (int i = 0; i < bytes.Length; i++)
        {
            port.Write(i == 0 ? "" : " ", site);
            port.Write(bytes[i].ToString(CultureInfo.InvariantCulture), site);
        }

        port.Write(')', site);
    }

    private static bool IsVisible(Rune character) =>
        character.IsAscii
            ? character.Value is > ' ' and < 0x7F
            : Rune.GetUnicodeCategory(character) is not (UnicodeCategory.Control or UnicodeCategory.Format
                or UnicodeCategory.SpaceSeparator or UnicodeCategory.LineSeparator or UnicodeCategory.ParagraphSeparator
                or UnicodeCategory.PrivateUse or UnicodeCategory.OtherNotAssigned);

    /// <summary>
    /// Whether any Scheme reads the name as an identifier, though R7RS's grammar lacks such names as <c>1+</c> and
    /// <c>@</c>. Its 6.13.3 wants bars around all but ASCII.
    /// </summary>
    private static bool IsPlainIdentifier(string name)
    {
        foreach (char unit in name)
        {
            if (!char.IsAsciiLetterOrDigit(unit) && !"!$%&*/:<=>?^_~+-.@".Contains(unit))
            {
                return false;
            }
        }

        return name is not ("" or ".") && !MayBeTakenForNumber(name);
    }

    /// <summary>Some readers take whatever starts with an infinity or a NaN for a number.</summary>
    private static bool MayBeTakenForNumber(string name) => name[0] switch
    {
        '+' or '-' when name.AsSpan(1).StartsWith("inf.0", StringComparison.OrdinalIgnoreCase)
            || name.AsSpan(1).StartsWith("nan.0", StringComparison.OrdinalIgnoreCase) => true,
        '+' or '-' or '.' or (>= '0' and <= '9') => name is not ("+" or "-") && NumberParser.Read(name, 10) is not null,
        _ => false,
    };
}
