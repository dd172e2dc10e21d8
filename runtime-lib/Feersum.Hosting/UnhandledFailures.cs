using System;
using System.Runtime.CompilerServices;
using System.Runtime.ExceptionServices;
using System.Threading;

namespace Feersum.Hosting;

/// <summary>Keeps a script's failure from ending the process, if it is on a thread where nothing catches it.</summary>
internal static class UnhandledFailures
{
    private static readonly ConditionalWeakTable<Exception, EngineOptions> OfScripts = [];

    private static bool isInstalled;

    /// <summary>
    /// A process can have only one handler. So this waits until it may be needed, and yields to the host's.
    /// </summary>
    public static void Note(Exception exception, EngineOptions options)
    {
        OfScripts.TryAdd(exception, options);
        try
        {
            if (!Interlocked.Exchange(ref isInstalled, true))
            {
                ExceptionHandling.SetUnhandledExceptionHandler(Report);
            }
        }
        catch (InvalidOperationException)
        {
            // The host's handler can call Engine.TryReportUnhandled.
        }
    }

    /// <summary>Returns false if the exception is not a script's, nor one that wraps a script's.</summary>
    public static bool Report(Exception exception)
    {
        EngineOptions? options = null;
        Exception? cause = exception;
        while (cause is not null && !OfScripts.TryGetValue(cause, out options))
        {
            cause = cause.InnerException;
        }

        try
        {
            if (options is not null)
            {
                string report = $"{SchemeException.Describe(cause!)}\n{(cause as SchemeException)?.Backtrace}";
                (options.Error ?? Console.Error).Write($"error in a script that nothing caught: {report}");
            }
        }
        catch (Exception)
        {
            // There is nowhere else to tell.
        }

        return options is not null;
    }
}
