using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Threading;
using Microsoft.VisualStudio.TestPlatform.ObjectModel;
using Microsoft.VisualStudio.TestPlatform.ObjectModel.Adapter;
using Microsoft.VisualStudio.TestPlatform.ObjectModel.Logging;

namespace Feersum.TestAdapter;

/// <summary>
/// Lists and runs SRFI 64 tests for <c>dotnet test</c>. Only running a program shows which tests it has, so to list
/// them is to run it with none selected.
/// </summary>
[FileExtension(".scmtests")]
[DefaultExecutorUri(TestCases.Executor)]
[ExtensionUri(TestCases.Executor)]
public sealed class SchemeTests : ITestDiscoverer, ITestExecutor, IDisposable
{
    private readonly CancellationTokenSource cancellation = new();

    public void DiscoverTests(
        IEnumerable<string> sources,
        IDiscoveryContext discoveryContext,
        IMessageLogger logger,
        ITestCaseDiscoverySink discoverySink)
    {
        if (!TryGetFilter(discoveryContext, logger, out ITestCaseFilterExpression? filter))
        {
            return;
        }

        foreach (Suite suite in sources.SelectMany(Suite.ReadAll))
        {
            foreach ((_, TestCase test) in List(suite, logger).Where(it => TestCases.Matches(filter, it)))
            {
                discoverySink.SendTestCase(test);
            }
        }
    }

    public void RunTests(IEnumerable<string>? sources, IRunContext? runContext, IFrameworkHandle? frameworkHandle)
    {
        ArgumentNullException.ThrowIfNull(frameworkHandle);
        if (!TryGetFilter(runContext, frameworkHandle, out ITestCaseFilterExpression? filter))
        {
            return;
        }

        foreach (Suite suite in (sources ?? []).SelectMany(Suite.ReadAll))
        {
            if (filter is null)
            {
                Run(suite, null, _ => true, frameworkHandle);
            }
            else
            {
                RunSome(suite, it => TestCases.Matches(filter, it), frameworkHandle);
            }
        }
    }

    public void RunTests(IEnumerable<TestCase>? tests, IRunContext? runContext, IFrameworkHandle? frameworkHandle)
    {
        ArgumentNullException.ThrowIfNull(frameworkHandle);
        foreach (var ofSource in (tests ?? []).GroupBy(test => test.Source))
        {
            HashSet<Guid> wanted = [.. ofSource.Select(test => test.Id)];
            foreach (Suite suite in Suite.ReadAll(ofSource.Key))
            {
                RunSome(suite, it => wanted.Contains(it.Test.Id), frameworkHandle);
            }
        }
    }

    public void Cancel() => cancellation.Cancel();

    public void Dispose() => cancellation.Dispose();

    /// <summary>Reports a filter that is malformed.</summary>
    private static bool TryGetFilter(
        IDiscoveryContext? context, IMessageLogger logger, out ITestCaseFilterExpression? filter)
    {
        try
        {
            // A discovery's context has this method too, but its interface doesn't.
            filter = context?.GetType().GetMethod(nameof(IRunContext.GetTestCaseFilter))
                ?.Invoke(context, [TestCases.FilterProperties, null]) as ITestCaseFilterExpression;
            return true;
        }
        catch (TargetInvocationException error) when (error.InnerException is TestPlatformFormatException malformed)
        {
            logger.SendMessage(TestMessageLevel.Error, malformed.Message);
            filter = null;
            return false;
        }
    }

    /// <summary>If the program ends early, one more test stands for those that it didn't reach.</summary>
    private List<(Report Report, TestCase Test)> List(Suite suite, IMessageLogger logger)
    {
        SuiteRun run = SuiteRun.Of(suite, [], cancellation.Token);
        if (run.Reports is [.., { IsOfEnding: true } ending])
        {
            logger.SendMessage(TestMessageLevel.Warning, $"Not all tests could be listed: {ending.Message}");
        }

        return TestCases.Of(suite, run.Reports);
    }

    private void RunSome(Suite suite, Func<(Report Report, TestCase Test), bool> isWanted, IFrameworkHandle handle)
    {
        var listed = List(suite, handle);
        HashSet<string> all = [.. listed.Select(it => it.Report.Title)];
        HashSet<string> selected = [.. listed.Where(isWanted).Select(it => it.Report.Title)];
        if (selected.Count > 0)
        {
            // A test inside another is never listed, and is run with that one.
            bool IsShown(Report report) =>
                selected.Contains(report.Title)
                || report.IsOfEnding
                || !(all.Contains(report.Title) || report.Outcome == TestOutcome.Skipped);
            Run(suite, selected, IsShown, handle);
        }
    }

    private void Run(Suite suite, IEnumerable<string>? selected, Func<Report, bool> isShown, IFrameworkHandle handle)
    {
        SuiteRun run = SuiteRun.Of(suite, selected, cancellation.Token);
        if (run.Output.Length > 0)
        {
            handle.SendMessage(TestMessageLevel.Informational, $"Output of {suite.Path}:\n{run.Output}");
        }

        foreach ((Report report, TestCase test) in TestCases.Of(suite, run.Reports).Where(it => isShown(it.Report)))
        {
            handle.RecordResult(new TestResult(test)
            {
                Outcome = report.Outcome,
                Duration = report.Duration,
                ErrorMessage = report.Outcome == TestOutcome.Failed ? report.Message : null,
                // Loggers and editors take a failure's place from a stack trace.
                ErrorStackTrace = report.Outcome == TestOutcome.Failed && report.Line > 0
                    ? $"   at test() in {test.CodeFilePath}:line {report.Line}"
                    : null,
            });
        }
    }
}
