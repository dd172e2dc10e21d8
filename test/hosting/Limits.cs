static partial class Checks
{
    const string Helpers = """
        (define (doubled n) (do ((n n (- n 1)) (tree '() (cons tree tree))) ((= n 0) tree)))
        (define (ring . items) (set-cdr! (list-tail items (- (length items) 1)) items) items)
        (define (forever) (forever))
        (define (huge bits) (- (expt 2 bits) 1))
        """;

    /// <summary>Each piece of work would take minutes or more, and is cancelled once it has begun.</summary>
    public static void Stopping()
    {
        using var engine = new Engine(Defaults with { Output = TextWriter.Null });
        engine.Reference("bin/rules.dll");
        engine.Eval($"(import (shop rules)) {Helpers} (define trace '())");
        var cancellation = new CancellationTokenSource();
        engine.Define("begun", (Func<object[], object>)(_ => { cancellation.CancelAfter(10); return true; }));
        engine.Define("swallow", (Func<object[], object>)(thunk =>
        {
            try { return ((Procedure)thunk[0]).Invoke(); }
            catch (Exception) { return false; }
        }));
        engine.Define(
            "elsewhere", (Action work) => Task.Factory.StartNew(work, TaskCreationOptions.LongRunning).Wait());
        string doubling = string.Concat(
            Enumerable.Range(1, 30).Select(n => $"(define (f{n}) (f{n - 1}) (f{n - 1}) (f{n - 1}) (f{n - 1}))"));
        string[] endless =
        [
            "(forever)", "(do () (#f))", "(let ((k (call/cc values))) (k k))", "(spin)", "(for-each values (ring 1))",
            "(let fib ((n 100)) (if (< n 2) n (+ (fib (- n 1)) (fib (- n 2)))))",
            $"(let () (define n 0) (define (f0) (set! n (- n))) {doubling} (f30))",
            "(let retry () (guard (e (#t (retry))) (forever)))", "(let retry () (guard (e (#t #f)) (car 5)) (retry))",
            "(dynamic-wind list forever (lambda () (set! trace 'wound) (forever)))",
            "(with-exception-handler (lambda (e) (set! trace 'handled) 0) forever)",
            "(let retry () (swallow forever) (retry))",
            "(swallow forever)",
            "(elsewhere (lambda () (begun) (forever)))",
            "(list-tail (ring 1) (expt 2 62))",
            "(write (doubled 60))",
            "(error \"long\" (doubled 60))",
            "(write-simple (ring 1))",
            "(equal? (make-list 500000 (make-string 500000)) (make-list 500000 (make-string 500000)))",
            "(expt 3 160000000)", "(square (huge 130000000))", "(quotient (huge 200000000) (+ 2 (huge 100000000)))",
            "(number->string (huge 100000000))", "(exact-integer-sqrt (huge 200000000))",
            "(let ((digits (make-string 20000000 #\\7))) (begun) (string->number digits))",
            "(let-syntax ((m (lambda (form) (begun) (forever)))) m)",
            "(eval '(letrec-syntax ((grow (syntax-rules () ((_ x ...) (grow x ...))))) (grow 1 2 3)))",
        ];
        foreach (string work in endless)
        {
            cancellation = new();
            string source = work.Contains("(begun)") ? work : $"(begin (begun) {work})";
            Throws<OperationCanceledException>(() => engine.Eval(source, cancellation.Token), "", work);
        }

        Gives(engine, "(list trace (price 100) (doubled 1))", "(() 90 (()))");
        Throws<OperationCanceledException>(() => engine.Call("price", [100], cancellation.Token));

        // A library whose start was stopped is only an error afterwards, and can be defined again.
        cancellation = new();
        engine.Eval(
            "(define-library (hook) (export hook) (import (scheme base)) (begin (define hook (list #f)))) "
            + "(import (hook)) (set-car! hook begun)");
        const string Stuck =
            "(define-library (stuck) (export x) (import (scheme base) (hook)) "
            + "(begin (define x 1) ((car hook)) (do () (#f)))) (import (stuck))";
        Throws<OperationCanceledException>(() => engine.Eval(Stuck, cancellation.Token));
        Fails(engine, "x", "canceled");
        Gives(engine, "(define-library (stuck) (export x) (import (scheme base)) (begin (define x 2))) x", "2");
    }

    public static void Limits()
    {
        using var hurried = new Engine(Defaults with { Timeout = TimeSpan.FromMilliseconds(50) });
        Passes(Limit.Time, hurried, "(do () (#f))");
        hurried.Define("wait-until", (Func<bool> isDone) => SpinWait.SpinUntil(isDone));
        Passes(Limit.Time, hurried, "(wait-until (lambda () #f))");
        Passes(
            Limit.Time,
            hurried,
            "(define-library (stuck) (import (scheme base)) (begin (do () (#f)))) (import (stuck))");

        const long Most = 16 << 20;
        using var engine =
            new Engine(Defaults with { MaxAllocatedBytes = Most, MaxDepth = 10_000, Output = new StringWriter() });
        engine.Eval(
            $"(import (srfi 151)) {Helpers} (define block (make-vector 100000)) "
            + "(define (depth n) (if (= n 0) 0 (+ 1 (depth (- n 1)))))");
        string[] greedy =
        [
            "(make-vector 1000000000)",
            "(make-vector (expt 2 62))",
            "(make-string 1000000000)",
            "(make-bytevector 2000000000)",
            "(make-list 100000000)",
            "(expt 7 1000000000)",
            "(arithmetic-shift 1 250000000)",
            "(apply vector-append (make-list 1000 block))",
            "(apply append (make-list 10000 (vector->list block)))",
            "(guard (e (#t 'caught)) (make-vector 1000000000))",
            "(do ((all '() (cons 1 all))) (#f))",
            "(do ((all '() (cons (vector-copy block) all))) (#f))",
            "(let tree ((n 40)) (if (= n 0) '() (cons (tree (- n 1)) (tree (- n 1)))))",
            "(do ((text \"x\" (string-append text text))) (#f))",
            "(do ((n 3 (* n n))) (#f))",
            "(write-simple (ring 1) (open-output-string))",
            "(do () (#f) (display \"flood\"))",
        ];
        Array.ForEach(greedy, source => Passes(Limit.Allocation, engine, source));
        Gives(engine, "(vector-length (make-vector 1000000))", "1000000");

        Gives(engine, "(list (depth 9900) (do ((n 0 (+ n 1))) ((= n 100000) n)))", "(9900 100000)");
        Passes(Limit.Depth, engine, "(depth 12000)");
        Passes(Limit.Depth, engine, "(guard (e (#t 'caught)) (depth -1))");
        engine.Define("again", (Func<object[], object>)(_ => engine.Call("again")));
        var small = new Thread(() => Passes(Limit.Depth, engine, "(guard (e (#t 'caught)) (again))"), 512 << 10);
        small.Start();
        small.Join();
        Check(Throws<LimitException>(() => ((Procedure)engine.Get("depth")).Invoke(-1))?.Limit == Limit.Depth);
        Check(Throws<LimitException>(() => engine.Get<Func<int, int>>("depth")(-1))?.Limit == Limit.Depth);
        Gives(engine, "(depth 10)", "10");
    }

    /// <summary>An engine works on long integers in pieces, and must get what the class library does.</summary>
    public static void LongIntegers()
    {
        using var engine = new Engine(Defaults);
        var random = new Random(8);
        BigInteger Next(int bytes)
        {
            byte[] digits = new byte[bytes];
            random.NextBytes(digits);
            return new BigInteger(digits);
        }

        foreach ((int leftBytes, int rightBytes) in new[] { (20_000, 19_000), (40_000, 9_000), (12_000, 30_000) })
        {
            BigInteger left = Next(leftBytes), right = Next(rightBytes), product = left * right;
            Check(engine.Call("*", left, right).Equals(product));
            foreach (BigInteger dividend in new[] { product, product - 1, -product + Next(5_000) })
            {
                (BigInteger quotient, BigInteger rest) = BigInteger.DivRem(dividend, right);
                Check(
                    ((MultipleValues)engine.Call("truncate/", dividend, right)).Items.SequenceEqual(
                        [Conversions.ToScheme(quotient), Conversions.ToScheme(rest)]));
            }
        }

        BigInteger common = Next(500), first = common * Next(17_000), second = common * Next(16_950);
        Check(engine.Call("gcd", first, second).Equals(BigInteger.GreatestCommonDivisor(first, second)));
        Check(engine.Call("expt", -3, 200_001).Equals(BigInteger.Pow(-3, 200_001)));
        Check(engine.Call("number->string", first).ToString() == first.ToString());
        Check(engine.Call("string->number", first.ToString()).Equals(first));
    }
}
