using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Runtime.CompilerServices;
using Feersum.Hosting;

// Prints one of the measurements of embedding.py. It takes the name of that, and the compiler's path.
internal static class Host
{
    private const string Rule = """
        (define rates '((tea . 3) (coffee . 4) (jam . 5)))
        (define (price item count) (* count (cdr (assq item rates))))
        (define (discount total) (if (> total 100) (* total 9/10) total))
        (discount (apply + (map (lambda (item) (price item quantity)) '(tea jam))))
        """;

    private static EngineOptions options = new();

    private static void Main(string[] arguments)
    {
        options = new() { CompilerPath = arguments[1] };
        Action measure = arguments[0] switch
        {
            "evaluated" => () => LiveEngines("text of its own", (engine, n) => engine.Eval($"{Rule} {n}")),
            "compiled" => LiveEnginesOfOneScript,
            "new" => NewEngine,
            "delegate" => TypedDelegates,
            _ => DroppedEngines,
        };
        measure();
    }

    private static Engine NewEngineWithQuantity()
    {
        var engine = new Engine(options);
        engine.Define("quantity", 20);
        return engine;
    }

    private static Script CompiledRule()
    {
        using var engine = new Engine(options);
        return engine.Compile(Rule);
    }

    private static Process[] Compilers() =>
    [
        .. Directory.GetDirectories("/proc/self/task")
            .SelectMany(task => File.ReadAllText($"{task}/children").Split(' ', StringSplitOptions.RemoveEmptyEntries))
            .Select(id => Process.GetProcessById(int.Parse(id))),
    ];

    /// <summary>Of this process and its compilers, once the garbage is gone.</summary>
    private static long ResidentBytes()
    {
        for (int round = 0; round < 4; round++)
        {
            GC.Collect(GC.MaxGeneration, GCCollectionMode.Aggressive, blocking: true, compacting: true);
            GC.WaitForPendingFinalizers();
        }

        return Environment.WorkingSet + Compilers().Sum(compiler => compiler.WorkingSet64);
    }

    private static double BestSeconds(int rounds, int calls, Action<int> action) =>
        Enumerable.Range(0, rounds).Min(_ =>
        {
            long started = Stopwatch.GetTimestamp();
            action(calls);
            return Stopwatch.GetElapsedTime(started).TotalSeconds / calls;
        });

    private static void LiveEnginesOfOneScript()
    {
        Script rule = CompiledRule();
        LiveEngines("one Script", (engine, _) => engine.Run(rule));
    }

    private static void LiveEngines(string what, Action<Engine, int> use)
    {
        List<Engine> engines = [];
        long ResidentWith(int count)
        {
            while (engines.Count < count)
            {
                engines.Add(NewEngineWithQuantity());
                use(engines[^1], engines.Count);
            }

            return ResidentBytes();
        }

        long before = ResidentWith(10);
        Console.WriteLine(
            $"1,000 engines that have run {what}: {(ResidentWith(1010) - before) / 1e6:F0} KB each, "
            + $"{Compilers().Length} compiler processes");
        GC.KeepAlive(engines);
    }

    private static void NewEngine()
    {
        using Engine warm = NewEngineWithQuantity();
        Script rule = warm.Compile(Rule);
        double compiling = BestSeconds(10, 50, calls =>
        {
            for (int call = 0; call < calls; call++)
            {
                warm.Compile(Rule);
            }
        });
        double running = BestSeconds(10, 1000, calls =>
        {
            for (int call = 0; call < calls; call++)
            {
                using Engine engine = NewEngineWithQuantity();
                engine.Run(rule);
            }
        });
        Console.WriteLine(
            $"a new engine running a Script / compiling it = {running * 1e6:F1} µs / {compiling * 1e6:F0} µs "
            + $"= {running / compiling:F3}");
    }

    private static void TypedDelegates()
    {
        TypedDelegate("a formula", "(lambda (a b) (+ a b))");
        TypedDelegate("a procedure that assigns", "(define calls 0) (lambda (a b) (set! calls 1) (+ a b))");
    }

    private static void TypedDelegate(string what, string source)
    {
        const int Calls = 10_000_000;
        using var engine = new Engine(options);
        var ours = engine.Eval<Func<long, long, long>>(source);
        double Seconds(Func<long, long, long> add) => BestSeconds(10, Calls, calls => Sum(add, calls));
        (double scheme, double csharp) = (Seconds(ours), Seconds(static (a, b) => a + b));
        long before = GC.GetAllocatedBytesForCurrentThread();
        Sum(ours, Calls);
        long bytes = GC.GetAllocatedBytesForCurrentThread() - before;
        Console.WriteLine(
            $"a delegate of {what} / C#'s = {scheme * 1e9:F1} ns / {csharp * 1e9:F1} ns = {scheme / csharp:F1}, "
            + $"and {bytes} bytes in {Calls:N0} calls");
    }

    /// <summary>With no profile, the JIT can't inline C#'s delegate, and so leave no call to compare with.</summary>
    [MethodImpl(MethodImplOptions.AggressiveOptimization | MethodImplOptions.NoInlining)]
    private static long Sum(Func<long, long, long> add, int calls)
    {
        long total = 0;
        for (int call = 0; call < calls; call++)
        {
            total = add(total, call);
        }

        return total;
    }

    /// <summary>None is disposed of. Nothing forces a collection until the memory is read.</summary>
    private static void DroppedEngines()
    {
        long[] resident = [.. Enumerable.Range(0, 5).Select(_ =>
        {
            for (int count = 0; count < 2000; count++)
            {
                NewEngineWithQuantity().Eval($"{Rule} (string->symbol \"{Guid.NewGuid()}\")");
            }

            return ResidentBytes() >> 20;
        })];
        Console.WriteLine($"MB after each 2,000 engines that are made and dropped: {string.Join(", ", resident)}");
    }
}
