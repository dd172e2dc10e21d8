static partial class Checks
{
    static int[] Compilers() =>
    [
        .. Directory.GetDirectories("/proc/self/task")
            .SelectMany(task => ReadIfThere($"{task}/children").Split(' ', StringSplitOptions.RemoveEmptyEntries))
            .Select(int.Parse),
    ];

    static string ReadIfThere(string path)
    {
        try
        {
            return File.ReadAllText(path);
        }
        catch (IOException)
        {
            return "";
        }
    }

    public static void OneCompiler()
    {
        UseEngines();
        Eventually(() =>
        {
            GC.Collect();
            return Compilers() is [];
        });
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void UseEngines()
    {
        Engine[] engines = [.. Enumerable.Range(0, 20).Select(_ => new Engine(Defaults))];
        Check(Compilers() is []);
        Parallel.For(0, 20, n => engines[n].Eval($"(define-syntax mine (syntax-rules () ((_) {n})))"));
        int first = Compilers().Single();

        // One engine waits in a transformer, while others are stopped in rules and in a transformer.
        using var reached = new SemaphoreSlim(0);
        using var mayGoOn = new SemaphoreSlim(0);
        engines[0].Define("pause", () => { reached.Release(); mayGoOn.Wait(); });
        const string Paused = "(let-syntax ((m (lambda (form) (pause) (eval '(+ 1 2))))) (list m (mine)))";
        Task<object> paused = Task.Run(() => engines[0].Eval(Paused));
        reached.Wait();
        string[] endless =
        [
            "(letrec-syntax ((grow (syntax-rules () ((_ x ...) (grow x ...))))) (grow 1 2 3))",
            "(let-syntax ((m (lambda (form) (do () (#f))))) m)",
        ];
        foreach (string source in endless)
        {
            using var cancellation = new CancellationTokenSource(50);
            Throws<OperationCanceledException>(() => engines[1].Eval(source, cancellation.Token));
            Gives(engines[1], "(mine)", "1");
        }

        mayGoOn.Release();
        Check(paused.Result.ToString() == "(3 0)" && Compilers().Single() == first);

        // If it dies, even a request that is under way goes on in the next.
        paused = Task.Run(() => engines[0].Eval(Paused));
        reached.Wait();
        Process.GetProcessById(first).Kill();
        mayGoOn.Release();
        Check(paused.Result.ToString() == "(3 0)");
        Parallel.For(0, 20, n => Gives(engines[n], "(list (mine))", $"({n})"));
        Check(Compilers().Single() != first);
    }

    /// <summary>Each of these would end the process.</summary>
    public static void Uncaught()
    {
        var text = new StringWriter();
        var errors = TextWriter.Synchronized(text);
        List<Timer> timers = [];
        void Soon(Action action) => timers.Add(new(_ => action(), null, 1, Timeout.Infinite));

        using var engine = new Engine(Defaults with { Error = errors, MaxDepth = 1000 });
        engine.Define("soon", Soon);
        engine.Define("soon-for-int", (Func<int> get) => Soon(() => get()));
        engine.Define("soon-async", (Func<Task> run) => Soon(async void () => await run()));
        engine.Define("on-thread", (Action action) => new Thread(() => action()).Start());
        engine.Define("fail", int () => throw new FormatException("the host's own"));
        (string Source, string Report)[] failures =
        [
            ("(soon (lambda () (car 5)))", "car: expected a pair, given 5\n  at script:1:18"),
            ("(on-thread (lambda () (raise 'up)))", "uncaught raise of up"),
            ("(soon (lambda () (fail)))", "the host's own"),
            ("(soon-for-int (lambda () 'none))", "expected Int32"),
            ("(soon-async (lambda () (error \"late\")))", "late"),
        ];
        foreach ((string source, string report) in failures)
        {
            engine.Eval(source);
            Eventually(() => { lock (errors) { return text.ToString().Contains(report); } }, source);
        }

        Soon(engine.Eval<Action>("(lambda () (let deeper () (+ 1 (deeper))))"));
        Eventually(() => { lock (errors) { return text.ToString().Contains("1000 calls deep"); } });
        using var careless = new Engine(Defaults with { Error = new Refusing() });
        careless.Define("soon", Soon);
        careless.Eval("(import (feersum builtin fibers)) (soon (lambda () (car 1))) (spawn (lambda () (car 1))) #f");
        Eventually(() =>
        {
            GC.Collect();
            return Refusing.Refusals >= 2;
        });
        Check(!Engine.TryReportUnhandled(new FormatException()));
        GC.KeepAlive(timers);
    }

    sealed class Refusing : TextWriter
    {
        public static int Refusals;

        public override System.Text.Encoding Encoding => System.Text.Encoding.UTF8;

        public override void Write(char value)
        {
            Interlocked.Increment(ref Refusals);
            throw new InvalidOperationException();
        }
    }
}
