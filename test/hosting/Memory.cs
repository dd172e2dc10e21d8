static partial class Checks
{
    /// <summary>The test limits the heap to 512 MB, so an engine with no options may have 64 MB.</summary>
    public static void Memory()
    {
        const string Copies = "(apply values (make-list 1000 (make-string 1000000)))";
        string[] greedy =
        [
            "(do ((all '() (cons 1 all))) (#f))",
            "(make-vector 1000000000)",
            "(do ((all '() (cons (make-string 5000000) all))) (#f))",
            "(do ((text \"x\" (string-append text text))) (#f))",
            "(let deeper ((n 0)) (if (< n 0) 0 (vector (make-vector 10000) (deeper (+ n 1)))))",
            "(let retry () (guard (e (#t (retry))) (do ((all '() (cons (vector 1.5) all))) (#f))))",
            "(let ((port (open-output-string))) (do () (#f) (write-string \"flood flood flood\" port)))",
            "(import (srfi 69)) (do ((table (make-hash-table)) (n 0 (+ n 1))) (#f) (hash-table-set! table n n))",
            "(do ((n 0 (+ n 1)) (all '() (cons (string->symbol (number->string n)) all))) (#f))",
            "(do ((f list (let ((block (make-vector 100))) (lambda () (list f block))))) (#f))",
            "(define (literal) '(())) (do () (#f) (set-car! (literal) (cons (make-vector 100) (car (literal)))))",
            "(define-library (hoard) (export hoard!) (import (scheme base)) (begin (define all '()) "
                + "(define (hoard!) (set! all (cons (make-vector 100) all))))) (import (hoard)) (do () (#f) (hoard!))",
            "(import (srfi 18)) (let ((me (current-thread))) "
                + "(do () (#f) (thread-specific-set! me (cons (make-vector 100) (thread-specific me)))))",
            "(let-syntax ((m (lambda (form) (do ((all '() (cons 1 all))) (#f))))) m)",
            "(apply append (make-list 100000 (make-list 100000)))",
            "(let nest () (let ((block (make-vector 1000000))) (call-back nest) (vector-length block) block))",
            "(do ((all '() (cons (load-order) all))) (#f))",
            Copies,
            $"(import (feersum builtin fibers)) (join (spawn (lambda () {Copies})))",
            "(import (feersum builtin fibers)) (define text (make-string 1000000)) "
                + "(do ((all '() (cons (spawn (lambda () text)) all))) (#f) (sleep 0.001))",
        ];
        foreach (string source in greedy)
        {
            using var engine = new Engine(Defaults);
            engine.Define("call-back", (Action action) => action());
            engine.Define("load-order", () => new List<byte[]> { new byte[20_000] });
            Passes(Limit.Memory, engine, source);
            Gives(engine, "(+ 1 2)", "3");
        }

        using (var engine = new Engine(Defaults))
        {
            Faults<LimitException>(engine.EvalAsync($"(import (feersum builtin fibers)) (sleep 0.01) {Copies}"));

            // What blocked calls hold is added up.
            engine.Eval(
                "(define gate (make-channel)) "
                + "(define (hold) (let ((it (make-vector 3000000))) (channel-get! gate) it))");
            Task[] holders = [.. Enumerable.Range(0, 8).Select(n => Task.Factory.StartNew(
                () => { Thread.Sleep(200 * n); engine.Call("hold"); }, TaskCreationOptions.LongRunning))];
            Faults<LimitException>(holders[Task.WaitAny(holders)]);
            engine.Dispose();
        }

        using (var engine = new Engine(Defaults))
        {
            const string Shared = "(make-vector 1000 (make-vector 1000 (make-string 100000)))";
            Throws<LimitException>(() => engine.Eval<string[][]>(Shared));
            Throws<LimitException>(() => engine.Eval<Func<string[][]>>($"(lambda () {Shared})")());
        }

        using (var engine = new Engine(Defaults with { MaxMemoryBytes = 4_000_000 }))
        {
            // Code counts, unless only a cache or the host's reloading keeps it.
            Gives(engine, "(do ((n 0 (+ n 1))) ((= n 200) n) (eval `((lambda () ,n))))", "200");
            string padding = new(' ', 100_000);
            for (int n = 0; n < 50; n++)
            {
                engine.Eval($"(define-syntax m (syntax-rules ())) {padding}");
            }

            Passes(Limit.Memory, engine, "(do ((n 0 (+ n 1)) (all '() (cons (eval `(lambda () ,n)) all))) (#f))");
        }

        // Over many calls, a script can recover, or else it spends its engine.
        using (var engine = new Engine(Defaults))
        {
            engine.Eval("(define all '()) (define (grow) (set! all (cons (make-vector 1000) all)))");
            var grow = engine.Get<Action>("grow");
            void GrowUntilStopped(string message) =>
                Throws<LimitException>(() => { while (true) { grow(); } }, message);

            GrowUntilStopped("needs more than");
            Gives(engine, "(set! all '()) (vector-length (make-vector 5000000))", "5000000");
            Enumerable.Range(0, 10).ToList().ForEach(_ => GrowUntilStopped(""));
            Throws<LimitException>(() => engine.Eval("1"), "Make another engine");
        }

        // Garbage doesn't count, nor does the host's memory, even if the script holds it.
        using (var engine = new Engine(Defaults))
        {
            List<byte[]> hosts = [];
            engine.Define("hosts", hosts);
            engine.Define("enlarge", () => hosts.Add(new byte[1 << 20]));
            Gives(
                engine,
                "(define kept (make-list 1000000 0)) "
                + "(do ((n 0 (+ n 1)) (last #f (make-list 100000))) ((= n 150) (length kept)) (enlarge))",
                "1000000");
        }

        // Many engines can't fill the heap between them.
        Script hoard = Compiled("(define all '()) (do () (#f) (set! all (cons (make-vector 1000) all)))");
        List<Engine> crowd = [.. Enumerable.Range(0, 60).Select(_ => new Engine(Defaults))];
        crowd.ForEach(each => Throws<LimitException>(() => each.Run(hoard)));
        crowd.ForEach(each => each.Dispose());

        // An expansion can outgrow the compiler, with no harm to it.
        using (var engine = new Engine(Defaults))
        {
            engine.Eval("(define kept 1) (define-syntax wide (syntax-rules () ((_ () x) x) "
                + "((_ (n . rest) x) (wide rest (list x x x x)))))");
            string huge = string.Concat(Enumerable.Repeat("(wide (1 2 3 4 5 6 7 8 9) (car kept))", 100));
            Throws<SchemeException>(() => engine.Compile(huge), "takes more than 256 MB");
            Gives(engine, "(wide (1) kept)", "(1 1 1 1)");
        }
    }

    public static void Collection()
    {
        Func<int, int>? kept = null;
        WeakReference[] dropped = [.. new[] { false, true }.SelectMany(isDisposed => Drop(isDisposed, out kept))];
        Eventually(() =>
        {
            GC.Collect();
            GC.WaitForPendingFinalizers();
            return !dropped.Any(each => each.IsAlive);
        });

        // A delegate keeps its engine working, with code that is first needed after the collections.
        Check(kept!(5) == 6);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static WeakReference[] Drop(bool isDisposed, out Func<int, int> kept)
    {
        var (engine, busy, other) = (new Engine(Defaults), new Engine(Defaults), new Engine(Defaults));
        engine.Define("itself", () => engine);
        engine.Reference("bin/rules.dll");
        engine.OverrideFromAssembly("one/patch.dll");
        engine.Override("(import (shop rules)) (define-override (shop rules) (sum . numbers) (map price numbers))");
        engine.Eval("(import (shop rules)) (define (literal) '(1)) (set-car! (literal) itself) (count!)");
        engine.Run(engine.Compile("(define (shared) (set-car! '(1) itself))"));
        engine.Get<Action>("shared")();
        Throws<SchemeException>(() => engine.Eval("(car itself)"));
        object[] made =
            Conversions.FromList(engine.Eval("(list price literal (string->symbol (make-string 99 #\\s)))"));

        object held = new();
        busy.Define("held", held);
        busy.Eval("(import (feersum builtin fibers)) (spawn (lambda () (do () (#f) (sleep 0.01) (list held))))");
        other.Eval(
            "(define-library (one) (export one) (import (scheme base)) (begin (define (one) 1))) (import (one))");
        kept = other.Eval<Func<int, int>>("(lambda (n) (+ (eval n) (one)))");
        if (isDisposed)
        {
            engine.Dispose();
            busy.Dispose();
        }

        return [new(engine), new(made[0].GetType().Assembly), new(made[1].GetType().Assembly), new(made[2]), new(held)];
    }
}
