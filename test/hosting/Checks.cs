#nullable enable
using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Numerics;
using System.Runtime.CompilerServices;
using System.Threading;
using System.Threading.Tasks;
using Feersum;
using Feersum.Hosting;

// Runs the groups of checks that are named, and prints nothing unless one fails.
static partial class Checks
{
    static readonly EngineOptions Defaults = new() { CompilerPath = "feersum" };
    static int failures;

    static int Main(string[] groups)
    {
        foreach (string group in groups)
        {
            typeof(Checks).GetMethod(group)!.Invoke(null, null);
        }

        return failures == 0 ? 0 : 1;
    }

    static void Check(bool holds, [CallerArgumentExpression(nameof(holds))] string what = "")
    {
        if (!holds)
        {
            Interlocked.Increment(ref failures);
            Console.Error.WriteLine($"failed: {what}");
        }
    }

    static void Gives(Engine engine, string source, string expected)
    {
        string actual = engine.Eval(source).ToString()!;
        Check(actual == expected, $"{source} gave {actual}, not {expected}");
    }

    static T? Throws<T>(Action action, string message = "", [CallerArgumentExpression(nameof(action))] string what = "")
        where T : Exception
    {
        try
        {
            action();
            Check(false, $"{what} threw nothing");
        }
        catch (Exception exception)
        {
            Check(exception is T && exception.Message.Contains(message), $"{what} threw {exception}");
            return exception as T;
        }

        return null;
    }

    static void Fails(Engine engine, string source, string message) =>
        Throws<SchemeException>(() => engine.Eval(source), message, source);

    static void Passes(Limit limit, Engine engine, string source) =>
        Check(
            Throws<LimitException>(() => engine.Eval(source), "", source)?.Limit == limit,
            $"{source} passes the limit on {limit}");
}
