static partial class Checks
{
    static readonly EngineOptions NoCompiler = new() { CompilerPath = "./absent" };

    static void Gives(Engine engine, Script script, string expected)
    {
        string actual = engine.Run(script).ToString()!;
        Check(actual == expected, $"{script.Name} gave {actual}, not {expected}");
    }

    static Script Reloaded(Script script)
    {
        script.Save("saved script é");
        return Script.Load("saved script é");
    }

    public static void Scripts()
    {
        var output = new StringWriter();
        using var author = new Engine(Defaults with { Output = output, LibraryFolders = ["lib"] });
        Script tally = author.Compile(
            "(display \"ran\") (define seen '(0)) (define (note!) (set-car! seen (+ (car seen) step)) seen) (note!)",
            "tally.scm");
        Check(output.ToString() == "");
        Fails(author, "seen", "not defined");
        Check(tally.Diagnostics is [{ IsError: false, Code: "SCM252", File: "tally.scm", Line: 1, Column: 81 }],
            string.Concat(tally.Diagnostics));

        // Engines share its code, and none of its data.
        foreach (Script script in new[] { tally, tally, Reloaded(tally) })
        {
            using var runner = new Engine(NoCompiler with { Output = output });
            runner.Define("step", 2);
            Gives(runner, script, "(2)");
            Check(runner.Call("note!").ToString() == "(4)" && runner.Get("seen").ToString() == "(4)");
            Gives(runner, script, "(2)");
            Fails(runner, "1", "cannot start the compiler");
        }

        // A host's variable comes before the library procedure of that name, as it would in Eval.
        Script counting = author.Compile("(if (procedure? count) (count odd? '(1 2 3)) count)");
        using var plain = new Engine(Defaults);
        Gives(plain, counting, "2");
        plain.Define("count", 7);
        Gives(plain, counting, "7");

        // Later text sees a script's imports, its macros, and the variables that those introduced.
        Script prelude = Reloaded(author.Compile("""
            (import (only (srfi 151) bit-count))
            (define-syntax define-counter
              (syntax-rules ()
                ((_ name) (begin (define n 0)
                                 (define-syntax name (syntax-rules () ((_) (begin (set! n (+ n 1)) n))))))))
            (define-counter next)
            (define (halved x) (/ x 2))
            (define-syntax half (lambda (form) (syntax-case form () ((_ n) (halved (syntax->datum #'n))))))
            (define-record-type point (make-point x) point? (x point-x))
            (list (next) (half 8))
            """));
        plain.Eval("(define-syntax hide (syntax-rules () ((_ f) (begin (define n 50) (define (f) n))))) (hide fifty)");
        Gives(plain, prelude, "(1 4)");
        Gives(plain, "(list (next) (half 6) (bit-count 7) (point-x (make-point 1)) (fifty))", "(2 3 3 1 50)");
        plain.Run(prelude);
        plain.Define("next", 9);
        Gives(plain, "next", "9");
        plain.Eval("(define-syntax next (syntax-rules () ((_) 0)))");
        Throws<SchemeException>(() => plain.Get("next"));

        // A script brings its libraries, of which each engine has one instance.
        author.Reference("bin/rules.dll");
        Script shopping = Reloaded(author.Compile("(import (shop rules) (tools)) (list tool (price 100) (count!))"));
        using var bare = new Engine(NoCompiler);
        Gives(bare, shopping, "(included 90 1)");
        Gives(bare, shopping, "(included 90 2)");
        using var later = new Engine(Defaults);
        later.Define("price", 0);
        later.Run(shopping);
        Check(later.Call<int>("price", 100) == 90);
        Gives(later, "(list tool (count!))", "(included 2)");
        Gives(author, "(import (shop rules)) (count!)", "1");
        Gives(author, shopping, "(included 90 2)");
        const string Counter =
            "(define-library (counter) (export bump!) (import (scheme base)) "
            + "(begin (define n 0) (define (bump!) (set! n (+ n 1)) n))) (import (counter)) ";
        Script bumping = author.Compile(Counter + "(bump!)");
        Fails(author, "(import (counter))", "cannot find library");
        Gives(plain, Counter + "(bump!)", "1");
        Gives(plain, bumping, "2");

        // Its procedures are those of the engine that ran it, however the host comes by them.
        Script handlers = author.Compile("(list (lambda () (display 'here)) (lambda () (do () (#f))) exit)");
        var own = new StringWriter();
        using var hurried = new Engine(NoCompiler with { Output = own, Timeout = TimeSpan.FromSeconds(1) });
        Procedure[] procedures = [.. Conversions.FromList(hurried.Run(handlers)).Cast<Procedure>()];
        procedures[0].Invoke();
        Check(own.ToString() == "here");
        Throws<LimitException>(() => procedures[1].Invoke());
        Throws<SchemeException>(() => procedures[2].Invoke(), "has not granted the permission Exit");

        using var trusted = new Engine(Defaults with { Permissions = Permissions.Clr });
        Script direct = Reloaded(trusted.Compile("(import (only (clr System.Math) Max)) (Max 1 2)"));
        Gives(trusted, direct, "2");
        Throws<SchemeException>(() => plain.Run(direct), "permission Clr");
        Script classy = trusted.Compile("""
            (import (feersum builtin clr))
            (define-clr-class Named (override (ToString self) System.String name))
            (Named.new)
            """);
        object[] named = [.. new[] { "one", "two" }.Select(name =>
        {
            var engine = new Engine(NoCompiler with { Permissions = Permissions.Clr });
            engine.Define("name", name);
            return engine.Run(classy);
        })];
        Check(string.Concat(named) == "onetwo");

        byte[] saved = File.ReadAllBytes("saved script é");
        Throws<InvalidDataException>(() => Script.Load(new MemoryStream(saved[..^40])), "damaged");
        Throws<InvalidDataException>(() => Script.Load("rules.sld"), "rules.sld is not a compiled script");
    }

    public static void Places()
    {
        using var engine = new Engine(Defaults);
        SchemeException? wrong = Throws<SchemeException>(
            () => engine.Compile("(define (f)\r\n  (if))\r\n(let ((λ)) 1)", "rules/a b.scm"));
        Check(wrong is { File: "rules/a b.scm", Line: 2, Column: 3 });
        Check(wrong?.Diagnostics is [{ IsError: true, Code: "SCM202", Line: 2 }, { Line: 3, Column: 7 }]);
        Check(wrong!.Diagnostics[0].ToString().StartsWith("rules/a b.scm:2:3: error SCM202: "));
        Check(Throws<SchemeException>(() => engine.Compile("\n (list"))?.Diagnostics is [{ Line: 2, Column: 2 }]);
        Check(Throws<SchemeException>(() => engine.Eval("1\n(if)")) is { File: "script", Line: 2, Column: 1 });

        engine.Run(engine.Compile("(define (first-of x)\n  (+ 1 (car x)))\n(define (g)\n (list (boom)))", "rule.scm"));
        engine.Define("boom", int () => throw new FormatException());
        Check(
            Throws<SchemeException>(() => engine.Call("first-of", 5))
                is { File: "rule.scm", Line: 2, Column: 8, Diagnostics: [] });
        Check(Throws<SchemeException>(() => engine.Call("g")) is { File: "rule.scm", Line: 4, Column: 8 });
        Check(Throws<SchemeException>(() => engine.Eval("\n\n (raise 1)")) is { File: "script", Line: 3, Column: 2 });
        Check(Throws<SchemeException>(() => engine.Eval("(list\n nowhere)")) is { Line: 2, Column: 2 });
    }
}
