static partial class Checks
{
    static void Faults<T>(Task task, string message = "", [CallerArgumentExpression(nameof(task))] string what = "")
        where T : Exception => Throws<T>(() => task.GetAwaiter().GetResult(), message, what);

    static void Eventually(Func<bool> holds, [CallerArgumentExpression(nameof(holds))] string what = "") =>
        Check(SpinWait.SpinUntil(holds, TimeSpan.FromMinutes(1)), what);

    public static void Async()
    {
        var answer = new TaskCompletionSource<int>(TaskCreationOptions.RunContinuationsAsynchronously);
        int asked = 0;
        using var engine = new Engine(Defaults);
        engine.Define("fetch", async (int n) =>
        {
            Interlocked.Increment(ref asked);
            return n + await answer.Task;
        });
        engine.Eval("(import (feersum builtin clr) (feersum builtin fibers)) (define (f n) (clr-await (fetch n)))");
        Script script = engine.Compile("(define later (f 2)) (+ later 1)");

        // No thread could be held for each of these.
        Task<int>[] calls = [.. Enumerable.Range(0, 5000).Select(n => engine.CallAsync<int>("f", n))];
        Task<object> text = engine.EvalAsync("(define x (f 1)) (define-syntax m (syntax-rules () ((_) x))) (m)");
        Task<long> run = engine.RunAsync<long>(script);
        Eventually(() => asked == 5002);
        Check(!text.IsCompleted && !run.IsCompleted && ThreadPool.ThreadCount < 100);
        answer.SetResult(10);
        Check(text.Result is 11L && run.Result == 13 && calls.Select((call, n) => call.Result - n).All(n => n == 10));
        Check(engine.EvalAsync<Func<int, int>>("(lambda (n) (* n 2))").Result(4) == 8);
        Faults<SchemeException>(engine.EvalAsync("(sleep 0.01) (car 5)"), "car");
        Faults<SchemeException>(engine.EvalAsync("(if)"), "script:1:1");

        string[] endless =
        [
            "(do () (#f))", "(let fib ((n 100)) (if (< n 2) n (+ (fib (- n 1)) (fib (- n 2)))))",
            "(let retry () (guard (e (#t (retry))) (sleep 1000)))", "(join (spawn (lambda () (do () (#f)))))",
            "(let-syntax ((m (lambda (form) (do () (#f))))) m)",
        ];
        foreach (string source in endless)
        {
            using var cancellation = new CancellationTokenSource();
            Task call = engine.EvalAsync(source, cancellation.Token);
            cancellation.CancelAfter(50);
            Faults<OperationCanceledException>(call, "", source);
            Check(call.IsCanceled);
        }

        using var stop = new CancellationTokenSource();
        Task busy = engine.RunAsync(engine.Compile(endless[1]), stop.Token);
        stop.Cancel();
        Faults<OperationCanceledException>(busy);

        // The token of a call inside another is only that call's.
        engine.Define("inner", async () =>
        {
            using var own = new CancellationTokenSource();
            Task<object> call = engine.RunAsync(engine.Compile("(sleep 1000)"), own.Token);
            await own.CancelAsync();
            await Task.WhenAny(call);
            return call.IsCanceled;
        });
        Check(engine.EvalAsync<bool>("(clr-await (inner))").Result);

        Task waiting = engine.EvalAsync("(channel-get! (make-channel))");
        engine.Dispose();
        Faults<ObjectDisposedException>(waiting);
    }

    /// <summary>A fiber is held to the limits of the call that spawned it, even when that has returned.</summary>
    public static void Fibers()
    {
        const string Chain = "(define (chain) (spawn (lambda () (note (current-cancellation-token)) (sleep 1000))))";
        var errors = new StringWriter();
        Engine Start(EngineOptions options, List<CancellationToken> tokens)
        {
            var engine = new Engine(options with { Error = TextWriter.Synchronized(errors) });
            engine.Define("note", (CancellationToken token) => { lock (tokens) { tokens.Add(token); } });
            engine.Run(Compiled($"(import (feersum builtin fibers)) {Chain}"));
            return engine;
        }

        void Stops(EngineOptions options, Action<Engine> start, Action<Engine> stop)
        {
            List<CancellationToken> tokens = [];
            using Engine engine = Start(options, tokens);
            start(engine);
            Eventually(() => tokens.Count == 1);
            stop(engine);
            Eventually(() => tokens[0].IsCancellationRequested);
        }

        using var cancellation = new CancellationTokenSource();
        Stops(Defaults, engine => engine.Call("chain", [], cancellation.Token), _ => cancellation.Cancel());
        Stops(Defaults, engine => engine.Call("chain"), engine => engine.Dispose());
        Stops(Defaults with { Timeout = TimeSpan.FromSeconds(2) }, engine => engine.Call("chain"), _ => { });

        // Neither a relay of short fibers nor a crowd of small ones gets more than one call would.
        using Engine hurried = Start(Defaults with { Timeout = TimeSpan.FromMilliseconds(500) }, []);
        Throws<LimitException>(
            () => hurried.Run(Compiled(
                "(import (feersum builtin fibers)) (define (relay) (sleep 0.001) (join (spawn relay))) (relay)")),
            "longer");
        using Engine frugal = Start(Defaults with { MaxAllocatedBytes = 20_000_000 }, []);
        Passes(Limit.Allocation, frugal, "(parallel-map (lambda (n) (length (make-list 10000))) (make-list 1000))");
        Passes(Limit.Allocation, frugal, "(do () (#f) (join (spawn (lambda () (make-vector 10000)))))");
        using Engine small = Start(Defaults with { MaxMemoryBytes = 8_000_000 }, []);
        Passes(Limit.Memory, small, "(do () (#f) (spawn (lambda () (sleep 1000))))");
    }

    /// <summary>What the host is doing for a script ends with the script.</summary>
    public static void Abandonment()
    {
        int disposed = 0;
        IEnumerable<int> Rows()
        {
            try
            {
                while (true)
                {
                    yield return 1;
                }
            }
            finally
            {
                disposed++;
            }
        }

        using var engine = new Engine(Defaults with { Timeout = TimeSpan.FromMilliseconds(300) });
        engine.Define("rows", Rows);
        engine.Define("block", (CancellationToken token) => Task.Delay(-1, token).Wait());
        const string Imports = "(import (feersum builtin clr) (feersum builtin fibers))";
        Throws<LimitException>(() => engine.Run(Compiled($"{Imports} (clr-for-each list (rows))")));
        Check(disposed == 1);

        const string Block = "(block (current-cancellation-token))";
        foreach (string body in new[] { Block, $"(join (spawn (lambda () {Block})))", $"(guard (e (#t 1)) {Block})" })
        {
            Script script = Compiled($"{Imports} {body}");
            Throws<LimitException>(() => engine.Run(script), "longer", body);
            Faults<LimitException>(engine.RunAsync(script), "longer", body);
            using var soon = new CancellationTokenSource(20);
            Throws<OperationCanceledException>(() => engine.Run(script, soon.Token), "", body);
        }
    }

    static Script Compiled(string source)
    {
        using var engine = new Engine(Defaults);
        return engine.Compile(source);
    }
}
