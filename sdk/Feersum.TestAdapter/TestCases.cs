using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using Microsoft.VisualStudio.TestPlatform.ObjectModel;
using Microsoft.VisualStudio.TestPlatform.ObjectModel.Adapter;

namespace Feersum.TestAdapter;

/// <summary>Names tests for the test platform, and tells its filters about them.</summary>
internal static class TestCases
{
    public const string Executor = "executor://feersum/srfi-64";

    public static readonly string[] FilterProperties = ["FullyQualifiedName", "DisplayName", "Name", "Group"];

    /// <summary>The test <c>b</c> in the group <c>a</c> of <c>tests/x.scm</c> is <c>tests.x.a.b</c>.</summary>
    public static List<(Report Report, TestCase Test)> Of(Suite suite, IEnumerable<Report> reports)
    {
        string[] file = Path.ChangeExtension(suite.Path, null).Split('/', '\\');
        var counts = new Dictionary<string, int>();
        return [.. reports.Select(report => (report, Describe(report)))];

        TestCase Describe(Report report)
        {
            string name = string.Join('.', [.. file, .. report.Names]).ReplaceLineEndings(" ");
            // A test in a loop has one name for all its turns.
            int count = counts[name] = counts.GetValueOrDefault(name) + 1;
            return new TestCase(count == 1 ? name : $"{name} #{count}", new Uri(Executor), suite.Manifest)
            {
                CodeFilePath = Path.GetFullPath(report.File.Length > 0 ? report.File : suite.Path, suite.Folder),
                LineNumber = report.Line,
            };
        }
    }

    public static bool Matches(ITestCaseFilterExpression? filter, (Report Report, TestCase Test) named) =>
        filter is null || filter.MatchTestCase(named.Test, property => property.ToUpperInvariant() switch
        {
            "FULLYQUALIFIEDNAME" or "DISPLAYNAME" => named.Test.FullyQualifiedName,
            "NAME" => named.Report.Names[^1],
            "GROUP" => named.Report.Names[..^1],
            _ => null,
        });
}
