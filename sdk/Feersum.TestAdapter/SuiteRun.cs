using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Text;
using System.Threading;
using System.Threading.Tasks;
using Microsoft.VisualStudio.TestPlatform.ObjectModel;

namespace Feersum.TestAdapter;

/// <summary>One run of a program of tests, in a process of its own.</summary>
internal sealed record SuiteRun(List<Report> Reports, string Output)
{
    private const int UncaughtError = 70;

    /// <summary>A process that the program left running may keep its pipes open.</summary>
    private static readonly TimeSpan WaitForOutput = TimeSpan.FromSeconds(5);

    /// <param name="selected">The titles of the tests to run, or null for all.</param>
    public static SuiteRun Of(Suite suite, IEnumerable<string>? selected, CancellationToken cancellation)
    {
        if (cancellation.IsCancellationRequested)
        {
            return new SuiteRun([], "");
        }

        DirectoryInfo folder = Directory.CreateTempSubdirectory("feersum-test-");
        try
        {
            string PathOf(string name) => Path.Combine(folder.FullName, name);
            File.WriteAllLines(PathOf("sources"), suite.Sources);
            File.WriteAllText(PathOf("quiet"), "");
            File.WriteAllText(PathOf("results"), "");
            if (selected is not null)
            {
                File.WriteAllLines(PathOf("selected"), selected);
            }

            (int code, string output, string errors) = Execute(suite, folder.FullName, cancellation);
            List<Report> reports = [.. File.ReadLines(PathOf("results")).Select(Report.Parse).OfType<Report>()];

            // Many programs end by giving `exit` a code that only repeats that a test failed.
            bool hasFailure = reports.Exists(report => report.Outcome == TestOutcome.Failed);
            if (code == 0 || (hasFailure && code is > 0 and < 128 and not UncaughtError))
            {
                return new SuiteRun(reports, output + errors);
            }

            reports.Add(Report.OfEnding($"{suite.Path} ended with the exit code {code}\n{errors}".TrimEnd()));
            return new SuiteRun(reports, output);
        }
        finally
        {
            folder.Delete(recursive: true);
        }
    }

    private static (int Code, string Output, string Errors) Execute(
        Suite suite, string folder, CancellationToken cancellation)
    {
        // The test platform runs the adapter with `dotnet exec`.
        using var process = Process.Start(new ProcessStartInfo(Environment.ProcessPath!, [suite.Assembly])
        {
            WorkingDirectory = suite.Folder,
            Environment = { ["FEERSUM_TEST_FOLDER"] = folder },
            RedirectStandardInput = true,
            RedirectStandardOutput = true,
            RedirectStandardError = true,
            StandardOutputEncoding = Encoding.UTF8,
            StandardErrorEncoding = Encoding.UTF8,
        })!;
        using var killing = cancellation.Register(() => process.Kill(entireProcessTree: true));
        process.StandardInput.Close();
        Task<string> output = process.StandardOutput.ReadToEndAsync(CancellationToken.None);
        Task<string> errors = process.StandardError.ReadToEndAsync(CancellationToken.None);
        process.WaitForExit();
        Task.WaitAll([output, errors], WaitForOutput);
        return (process.ExitCode, output.IsCompleted ? output.Result : "", errors.IsCompleted ? errors.Result : "");
    }
}
