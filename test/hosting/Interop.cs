public sealed class Basket
{
    public List<string> Items { get; } = ["tea"];
}

static partial class Checks
{
    public static void Interop()
    {
        using var engine = new Engine(Defaults);
        engine.Reference(typeof(Basket).Assembly);
        string[] refused =
        [
            "(import (clr System.Math))", "(import (clr Basket))", "(eval 'PI (environment '(clr System.Math)))",
            "(define-library (wrapper) (import (clr System.Math)) (export PI))",
        ];
        Array.ForEach(refused, source => Fails(engine, source, "has not granted the permission Clr"));
        Gives(engine, "(cond-expand ((library (clr System.Math)) 'yes) (else 'no))", "no");
        Throws<SchemeException>(() => engine.Reference("clock/clock.dll"), "has not granted the permission Clr");

        // Arrays are shared, with no permission, and decimals come back as they went.
        (int[] counts, object?[] mixed) = ([1, 2], [1, "a", null]);
        engine.Define("counts", counts);
        engine.Define("mixed", mixed);
        engine.Define("price", 20.00m);
        engine.Eval("(vector-set! counts 0 9) (vector-set! mixed 2 \"c\")");
        (counts[1], mixed[0]) = (8, false);
        Check(counts is [9, 8] && mixed is [false, "a", "c"]);
        Gives(engine, "(list counts mixed (not (vector-ref mixed 0)))", "(#(9 8) #(#f \"a\" \"c\") #t)");
        Check(engine.Get("counts") == counts && engine.Get("mixed") == mixed && engine.Get<object[]>("mixed") == mixed);
        Check(
            engine.Get("price") is decimal { Scale: 2 }
                && engine.Eval("(/ price 8)") is 2.5m
                && engine.Get<int>("price") == 20);
        Check(engine.Get<Action>("list") == engine.Get<Action>("list"));

        // A callback on another thread has its engine's ports, permissions and evaluator, and its parameters.
        var output = new StringWriter();
        using var trusted = new Engine(Defaults with { Permissions = Permissions.Clr, Output = output });
        trusted.Reference(typeof(Basket).Assembly);
        trusted.Reference("clock/clock.dll");
        trusted.Define("basket", new Basket());
        trusted.Import(
            "(feersum builtin clr) (clock) (only (clr Basket) Items) (only (clr System.Threading.Tasks.Task) Run)");
        trusted.Eval("(define colour (make-parameter 'plain)) (define (elsewhere thunk) (clr-await (Run thunk)))");
        Gives(trusted, "(list (clr->list (Items basket)) MinutesPerHour)", "((\"tea\") 60)");
        trusted.Eval(
            "(parameterize ((colour 'red)) "
            + "(elsewhere (lambda () (write (eval '(colour) (interaction-environment))))))");
        Check(output.ToString() == "red", $"the callback wrote {output}");
        Fails(trusted, "(elsewhere command-line)", "has not granted the permission Environment");

        using var limited = new Engine(Defaults with { Permissions = Permissions.Clr, MaxDepth = 10_000 });
        limited.Import("(feersum builtin clr) (only (clr System.Threading.Tasks.Task) Run)");
        Passes(Limit.Depth, limited, "(clr-await (Run (lambda () (let deeper () (+ 1 (deeper))))))");
    }
}
