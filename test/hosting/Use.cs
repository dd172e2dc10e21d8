static partial class Checks
{
    public static void Use()
    {
        var (output, error) = (new StringWriter(), new StringWriter());
        using var engine = new Engine(
            Defaults with
            {
                Input = new StringReader("(a \"λ😀\") rest\n"),
                Output = output,
                Error = error,
                Features = ["shop"]
            });
        Check(
            (long)engine.Eval("(define-syntax twice (syntax-rules () ((_ x) (* 2 x)))) (define (f n) (twice n)) (f 21)")
                == 42);
        Check((long)engine.Call("f", 4) == 8);
        Gives(engine, "(cond-expand (shop 'yes) (else 'no))", "yes");
        engine.Eval("; nothing");
        Gives(engine, "(define (area side) (square side)) (define (square x) 'own) (area 3)", "own");

        engine.Define("name", "Ada");
        engine.Define("name", "Grace");
        using (var spoiled = new Engine(Defaults))
        {
            spoiled.Eval("(define-syntax twice (syntax-rules () ((_) 2))) (define define 0)");
            spoiled.Define("twice", 5);
            spoiled.Define("abs", 6);
            Gives(spoiled, "(list twice abs define)", "(5 6 0)");
        }

        engine.Eval("(close-port (current-output-port))");
        engine.Eval("(write (list name (read) (read-line) (read-line))) (display 'oops (current-error-port))");
        Check(
            output.ToString() == "(\"Grace\" (a \"λ😀\") \" rest\" #<eof>)" && error.ToString() == "oops",
            $"the ports held {output} and {error}");

        engine.Define(
            "shout", (string text, int times) => string.Concat(Enumerable.Repeat(text.ToUpperInvariant(), times)));
        Check(engine.Eval<string>("(shout name 2)") == "GRACEGRACE" && engine.Call<decimal>("/", 1, 4) == 0.25m);
        Check(engine.Get<Func<int[], List<int>>>("vector->list")([1, 2]) is [1, 2]);
        Throws<InvalidCastException>(() => engine.Eval<int>("(expt 2 40)"), "doesn't fit");
        Check(Throws<SchemeException>(() => engine.Eval("(shout name -1)"))?.InnerException
            is ArgumentOutOfRangeException);
        Fails(engine, "(shout 1 2)", "shout: ");
        engine.Define("count", (params object[] items) => items.Length);
        Gives(engine, "(list (count #f) (count #f #f) (count '(1 2 3)))", "(1 2 3)");
        Gives(engine, "(guard (e ((error-object? e) 'caught)) (shout name -1))", "caught");

        File.WriteAllText("sàved.scm", "\uFEFF(define (g)\r\n  (car 5))\r\n(list (g))");
        Check(
            Throws<SchemeException>(() => engine.EvalFile("sàved.scm"), "car: expected a pair")!
                .ToString()
                .Contains("g (sàved.scm:2:3)"));
        Fails(engine, "(define unset 1)\n (if", "script:2:2");
        Fails(engine, "unset", "not defined");
        Throws<ArgumentException>(() => engine.Call("name"), "name is not a procedure");
        Throws<ArgumentOutOfRangeException>(() => new Engine(Defaults with { Timeout = TimeSpan.Zero }));
    }

    /// <summary>Formulas run with no machine, and must give what other procedures do.</summary>
    public static void Delegates()
    {
        using var engine = new Engine(Defaults);
        foreach (string effect in new[] { "", "(set! calls 1)" })
        {
            engine.Run(engine.Compile($"""
                (define calls 0) (define rate 1.5)
                (define (add a b) {effect} (+ a b))
                (define (scale x) {effect} (* x rate))
                (define (share a b) {effect} (quotient a b))
                (define (large? a) {effect} (> (* a a) 100))
                """));
            var (add, share) = (engine.Get<Func<long, long, long>>("add"), engine.Get<Func<int, int, int>>("share"));
            var (scale, isLarge) = (engine.Get<Func<double, double>>("scale"), engine.Get<Predicate<long>>("large?"));
            bool AllRight() => add(1L << 40, 2) == (1L << 40) + 2 && scale(2) == 3 && share(7000, 2) == 3500;
            Check(AllRight());
            long before = GC.GetAllocatedBytesForCurrentThread();
            for (int call = 0; call < 1000; call++)
            {
                _ = AllRight();
            }

            Check(GC.GetAllocatedBytesForCurrentThread() - before < 1000, "the calls allocate nothing");
            Check(add(long.MinValue, 0) == long.MinValue && double.IsNaN(scale(double.NaN)));
            Check(isLarge(long.MaxValue) && !isLarge(10));
            Check(engine.Get<Func<long, long, BigInteger>>("add")(long.MaxValue, 1) == BigInteger.One << 63);
            Throws<InvalidCastException>(() => add(long.MaxValue, 1), "doesn't fit");
            Throws<InvalidCastException>(() => share(int.MinValue, -1), "doesn't fit");
            Check(Throws<SchemeException>(() => share(1, 0), "quotient") is { Line: 4 });
            engine.Eval("(set! rate 1/2)");
            Check(scale(3) == 1.5);
            engine.Define("inside", () => add(long.MaxValue, -1) - add(long.MaxValue, -3));
            Gives(engine, "(inside)", "2");
        }

        var last = engine.Eval<Func<int, int>>("(lambda (n) (+ n 1))");
        engine.Dispose();
        Throws<ObjectDisposedException>(() => last(1));
    }

    public static void Isolation()
    {
        Engine[] engines = [new(Defaults), new(Defaults)];
        using var meeting = new Barrier(engines.Length);
        Task.WaitAll(engines.Select((engine, index) => Task.Factory.StartNew(
            () =>
            {
                engine.Reference("bin/rules.dll");
                engine.Import("(shop rules)");
                engine.Define("mine", index);
                engine.Define("meet", (Func<object[], object>)(_ => meeting.SignalAndWait(Timeout.Infinite)));
                Gives(
                    engine,
                    "(count!) (close-port (current-error-port)) (begin (meet) (list mine (count!)))",
                    $"({index} 2)");
            },
            TaskCreationOptions.LongRunning)));
        Check((long)Shop.Rules.Count() == 1);

        // A procedure stays in its own engine, and is itself again when it goes back there.
        Check(engines[0].Get("car") == engines[0].Get("car") && engines[0].Get("car") != engines[1].Get("car"));
        engines[1].Define("theirs", engines[0].Eval("(lambda (f) (list (eval 'mine) (f) f))"));
        Gives(engines[1], "(let* ((f (lambda () (eval 'mine))) (all (theirs f))) (list-head all 2))", "(0 1)");
        engines[0].Define("again", engines[0].Get("car"));
        Gives(engines[0], "(eq? again car)", "True");

        // The SRFIs that keep state start afresh in each engine.
        const string State =
            "(list (random-integer 1000000) (test-runner-current) (=? (make-default-comparator) car cdr))";
        Array.ForEach(engines, engine => engine.Eval("(import (srfi 27) (srfi 64) (srfi 128))"));
        string fresh = engines[0].Eval(State).ToString()!;
        engines[0].Eval(
            "(test-runner-current (test-runner-null)) "
            + "(comparator-register-default! (make-comparator procedure? (lambda (a b) #t) #f #f))");
        Gives(engines[1], State, fresh);

        // One engine's parameters don't reach another that it calls.
        engines[0].Define("other", (Func<object[], object>)(_ => engines[1].Eval("(current-output-port)")));
        Gives(
            engines[0],
            "(let ((port (open-output-string))) (parameterize ((current-output-port port)) (eq? port (other))))",
            "False");

        using var running = new ManualResetEventSlim();
        engines[0].Define("started", (Func<object[], object>)(_ => { running.Set(); return true; }));
        Task endless = Task.Run(() =>
            Throws<ObjectDisposedException>(() => engines[0].Eval("(begin (started) (let loop () (loop)))")));
        running.Wait();
        engines[0].Dispose();
        endless.Wait();
        Throws<ObjectDisposedException>(() => engines[0].Eval("1"));
        engines[1].Dispose();
    }

    public static void Overrides()
    {
        using var engine = new Engine(Defaults);
        using var bystander = new Engine(Defaults);
        engine.Reference(typeof(Shop.Rules).Assembly);
        bystander.Reference("bin/rules.dll");

        // The library hasn't started yet, and `rebate` is private to it.
        engine.Override(
            "(define-override (shop rules) (rebate total) (+ 1 ((original-procedure (shop rules) rebate) total)))");
        Gives(engine, "(import (shop rules)) (price 100)", "89");
        Gives(bystander, "(import (shop rules)) (price 100)", "90");

        // The process's own instance starts here, inside a call of the engine, and stays apart from it.
        engine.Define("process-price", (Func<object[], object>)(total => Shop.Rules.Price(total[0])));
        Gives(engine, "(process-price 100)", "90");

        const string Free = "(define-override (shop rules) (rebate total) total)";
        Throws<SchemeException>(
            () => engine.Override($"{Free} (define-override (shop rules) (price total) 0)"),
            "(shop rules) has no overridable procedure price");
        Throws<SchemeException>(() => engine.Override($"{Free} (car 5)"), "car");
        Throws<SchemeException>(() => engine.Override("(define (rebate total) total)"), "no define-override");
        Throws<SchemeException>(
            () => engine.Override($"{Free} (define-override (shop rules) (sum a b) 0)"),
            "takes (first . rest), but its override takes (a b)");
        Throws<SchemeException>(() => engine.OverrideFromAssembly("bin/rules.dll"), "its own copy of (shop rules)");
        Fails(engine, Free, "only a patch");

        // A patch's definitions are its own, so a later one that fails can't change them.
        engine.Define("bonus", 1);
        engine.Override(
            "(import (srfi 1)) (define base (last '(1 10))) "
            + "(define-override (shop rules) (rebate total) (+ base bonus))");
        Throws<SchemeException>(
            () => engine.Override("(define base 99) (define-override (shop rules) (rebate total) (+ bsae 1))"),
            "script:1:66: `bsae` is not defined");
        Fails(engine, "base", "not defined");
        Gives(engine, "(price 100)", "89");
        Gives(engine, "(price 100)", "89");

        foreach ((string version, string expected) in new[] { ("one", "(50 0)"), ("two", "(25 0)") })
        {
            File.Copy($"{version}/patch.dll", "patch.dll", overwrite: true);
            engine.OverrideFromAssembly("patch.dll");
            Gives(engine, "(list (price 100) (sum 1 2))", expected);
        }

        Check((long)Shop.Rules.Price(100) == 90 && (long)Shop.Rules.Sum(1, 2, 3) == 6);
        engine.Restore("(shop rules)", "rebate");
        Gives(engine, "(list (price 100) (sum 1 2))", "(90 0)");
        engine.Restore();
        Gives(engine, "(list (price 100) (sum 1 2))", "(90 3)");
        Throws<ArgumentException>(() => engine.Restore("(shop rules)", "price"));
        Throws<SchemeException>(() => engine.OverrideFromAssembly("rules.sld"), "not a .NET assembly");
    }
}
