using System;
using System.Globalization;
using System.Linq;
using System.Text.RegularExpressions;
using Microsoft.VisualStudio.TestPlatform.ObjectModel;

namespace Feersum.TestAdapter;

/// <summary>What a program says of one test. <c>runtime-lib/scheme/srfi/64/command.scm</c> has the format.</summary>
/// <param name="Title">As the program wrote it, and as it must be given to select the test.</param>
internal sealed record Report(
    TestOutcome Outcome, TimeSpan Duration, string File, int Line, string Message, string Title)
{
    /// <summary>Whether it is of a program that ended early, and not of a test.</summary>
    public bool IsOfEnding { get; private init; }

    /// <summary>The names of its groups, and then its own.</summary>
    public string[] Names => [.. Title.Split('\t').Select(Regex.Unescape)];

    public static Report OfEnding(string message) =>
        new(TestOutcome.Failed, TimeSpan.Zero, "", 0, message, "runs to its end") { IsOfEnding = true };

    /// <summary>Gives null for a line that the program's end cut short.</summary>
    public static Report? Parse(string text)
    {
        if (text.Split('\t', 6) is not [var kind, var microseconds, var file, var line, var values, var title])
        {
            return null;
        }

        string message = Regex.Replace(Regex.Unescape(values), "^  ", "", RegexOptions.Multiline).TrimEnd('\n');
        return new Report(
            kind switch
            {
                "pass" or "xfail" => TestOutcome.Passed,
                "skip" => TestOutcome.Skipped,
                _ => TestOutcome.Failed,
            },
            TimeSpan.FromMicroseconds(long.Parse(microseconds, CultureInfo.InvariantCulture)),
            Regex.Unescape(file),
            int.TryParse(line, CultureInfo.InvariantCulture, out int number) ? number : 0,
            kind == "xpass" ? $"It was expected to fail, and passed.\n{message}" : message,
            title);
    }
}
