using System.Globalization;

namespace Feersum;

/// <summary>An error or a warning from the compiler.</summary>
/// <param name="Code">Such as <c>SCM202</c>, which <c>feersum explain</c> explains.</param>
/// <param name="File">The path or the name of the text. Null if the problem has no place.</param>
/// <param name="Line">Counted from 1, or 0 if there is no place.</param>
/// <param name="Column">Counted from 1 in characters, or 0 if there is no place.</param>
public sealed record SchemeDiagnostic(bool IsError, string Code, string Message, string? File, int Line, int Column)
{
    public override string ToString() => string.Create(
        CultureInfo.InvariantCulture,
        $"{(File is null ? "" : $"{File}:{Line}:{Column}: ")}{(IsError ? "error" : "warning")} {Code}: {Message}");
}
