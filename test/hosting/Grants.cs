namespace Shop
{
    public enum Status { Open, Paid }

    public enum Rank { Low, High }

    public struct Point
    {
        public int X;

        public void Move(int by) => X += by;
    }

    public interface INamed
    {
        string Name { get; }
    }

    public interface IPriced
    {
        string Name { get; }

        long Price(long count);
    }

    public class Entity
    {
        public int Id { get; set; } = 7;
    }

    public class Order : Entity
    {
        public const int MostLines = 50;
        public readonly int Year = 2000;
        public Point Corner;
        Point hidden;

        public event Action? Changed;

        public static string Currency { get; set; } = "GBP";
        public decimal Total { get; set; } = 12.5m;
        public string Code { get; init; } = "A";
        public Status Status { get; set; }
        public Rank Rank => Rank.High;
        public List<string> Lines { get; } = ["tea", "jam"];
        public int[] Counts { get; } = [1, 2];
        public IReadOnlyList<int[]> Rows { get; } = new[] { new[] { 1 } };
        public Secret Secret { get; } = new();
        public Type Kind => typeof(Order);
        public ref Point Inner => ref hidden;

        public string this[int line] { get => Lines[line]; set => Lines[line] = value; }

        public string Describe(long count) => $"{count} items";
        public string Describe(string text) => $"text {text}";
        public string Echo(string text) => text;
        public bool Owns(Secret secret) => secret == Secret;
        public string NameOf<T>() => typeof(T).Name;
        public long Apply(Func<long, long> function) => function(20);
        public long Ask(IPriced priced) => priced.Price(2);
        public void Change() => Changed?.Invoke();
        public override string ToString() => $"order of {Total}";

        public class Note
        {
            public string Text => "note";
        }
    }

    public class RushOrder : Order
    {
        public string Courier => "bicycle";
    }

    public sealed class Secret : IDisposable
    {
        public bool IsDisposed;

        public string Password => "hunter2";

        public static implicit operator string(Secret secret) => secret.Password;
        public static implicit operator Secret(long number) => new();
        public static explicit operator long(Secret secret) => 42;

        public TaskAwaiter<string> GetAwaiter() => Task.FromResult(Password).GetAwaiter();
        public void Dispose() => IsDisposed = true;
        public override string ToString() => Password;
    }

    public static class Pricing
    {
        public static decimal Doubled(this Order order) => 2 * order.Total;
    }

    sealed record Product(string Name, long Cost) : INamed, IPriced
    {
        public long Price(long count) => count * Cost;
    }
}

static partial class Checks
{
    const string NotExposed = "the host has not exposed";

    public static void Grants()
    {
        ExposedTypes();
        OpaqueValues();
        NarrowGrants();
        FreeCollectionsAndTasks();
        CodeOfOtherEngines();
        RefusedTypes();
    }

    public static void Unloading()
    {
        Collects("a class that a script defined", () =>
        {
            using Engine engine = WithClrForms(Permissions.Clr);
            engine.Eval("(define-clr-class Own) (define type (clr-typeof Own)) (define own (Own.new))");
            PassToSharedMembers(engine);
            return engine.Get("type");
        });
        Collects("a type of a host's own load context", () =>
        {
            var context = new System.Runtime.Loader.AssemblyLoadContext("plugin", isCollectible: true);
            Type type = context.LoadFromAssemblyPath(typeof(Shop.Order).Assembly.Location).GetType("Shop.Order")!;
            foreach (Permissions permissions in new[] { Permissions.None, Permissions.Clr })
            {
                using Engine engine = WithClrForms(permissions);
                engine.Expose(type);
                engine.Expose(typeof(Convert));
                engine.Expose(typeof(Enumerable));
                engine.Eval("(import (prefix (clr Shop.Order) Order.)) (define type Order.typeof)");
                engine.Eval("(define own (Order.new))");
                Check(engine.Get("own").GetType() == type);
                Gives(engine, "(list (Order.Id own) (clr-send own Id))", "(7 7)");
                PassToSharedMembers(engine);
            }

            context.Unload();
            return type;
        });
    }

    static Engine WithClrForms(Permissions permissions = Permissions.None)
    {
        var engine = new Engine(Defaults with { Permissions = permissions, LibraryFolders = ["lib"] });
        engine.Import("(feersum builtin clr)");
        return engine;
    }

    static void Refuses(Engine engine, params string[] sources) =>
        Array.ForEach(sources, source => Fails(engine, source, NotExposed));

    static void ExposedTypes()
    {
        using Engine engine = WithClrForms();
        var order = new Shop.Order();
        engine.Define("order", order);
        engine.Define("rush", new Shop.RushOrder());
        Refuses(engine, "(import (clr Shop.Order))", "(clr-send order Total)");

        engine.Expose<Shop.Order>();
        engine.Import("(prefix (clr Shop.Order) Order.)");
        Gives(
            engine,
            "(list (Order.Total order) (Order.Id order) Order.MostLines (Order.Currency) (Order.Item order 1)"
            + " (Order.is? rush) (Order.is? 1) (clr-send order (Describe 2))"
            + " (Order.Describe order (clr-named text \"a\"))"
            + " (Order.Apply order -) (clr-send rush Total) (Order.Id (clr-new (Shop.Order) (Id 3)))"
            + " ((clr-generic Order.NameOf (clr-typeof System.Int32)) order))",
            "(25/2 7 50 \"GBP\" \"jam\" #t #f \"2 items\" \"text a\" -20 25/2 3 \"Int32\")");
        engine.Eval("(Order.set-Total! order 3) (clr-send order (set-Status! 'Paid))");
        Check(order is { Total: 3, Status: Shop.Status.Paid });
        Gives(engine, "(Order.add-Changed! order (lambda () (Order.set-Id! order 1))) (Order.Change order) 0", "0");
        Check(order.Id == 1);
        Refuses(
            engine,
            "(clr-send rush Courier)", "(import (clr Shop.RushOrder))", "(import (clr Shop.Entity))",
            "(clr-typeof System.IO.File)", "(clr-new (Shop.Secret))", "(clr-send \"text\" Length)",
            "(clr-send order GetType)", "(import (only (clr Shop.Order) GetType))", "(clr-send order Kind)",
            "(clr-send Order.typeof Assembly)", "(clr-send Order.Total Method)",
            "(import (only (clr System.Int32) Parse))",
            "(clr-send order (set-Code! \"B\"))", "(clr-send order (set-Year! 1))",
            "(clr-new (Shop.Order) (Code \"B\"))",
            "(clr-case Shop.Status (Order.Status order) ((Open) 1))");

        Type[] plain =
        [
            typeof(bool), typeof(char), typeof(string), typeof(object), typeof(sbyte), typeof(byte), typeof(short),
            typeof(ushort), typeof(int), typeof(uint), typeof(long), typeof(ulong), typeof(nint), typeof(nuint),
            typeof(Int128), typeof(UInt128), typeof(BigInteger), typeof(Half), typeof(float), typeof(double),
            typeof(decimal), typeof(Complex),
        ];
        Array.ForEach(plain, it => Gives(engine, $"((clr-generic Order.NameOf (clr-typeof {it})) order)", it.Name));

        // However code comes to be compiled, it has the same grants and can make no class.
        File.WriteAllText(
            "lib/totals.sld",
            "(define-library (totals) (export total) (import (scheme base) (clr Shop.Order))"
            + " (begin (define (total order) (Total order))))");
        Gives(engine, "(import (totals)) (total order)", "3");
        Gives(engine, "(eval 'MostLines (environment '(clr Shop.Order)))", "50");
        Gives(engine, "(let-syntax ((m (lambda (form) (Order.Id (Order.new))))) m)", "7");
        Refuses(engine, "(let-syntax ((m (lambda (form) (clr-send (Order.new) Secret Password)))) m)");
        string[] classes =
        [
            "(define-clr-class Bare)", "(clr-lambda () System.Int32 1)",
            "(eval '(clr-lambda () System.Int32 1) (interaction-environment))",
            "(define-library (sly) (import (feersum builtin clr)) (begin (define-clr-class Bare)))",
            "(let-syntax ((m (lambda (form) (clr-lambda () System.Int32 1) 1))) m)",
        ];
        Array.ForEach(classes, source => Fails(engine, source, "has not granted the permission Clr"));

        engine.Expose<Shop.Status>();
        engine.Expose<Shop.Point>();
        engine.Expose<Shop.Order.Note>();
        engine.Expose<List<string>>();
        engine.Expose<TimeSpan>();
        engine.Expose(typeof(Shop.Pricing));
        engine.Import(
            "(only (clr Shop.Status) Paid) (prefix (clr Shop.Point) Point.) (only (clr Shop.Pricing) Doubled)"
            + " (prefix (clr System.Collections.Generic.List System.String) List.)");
        engine.Eval("(Point.Move (Order.Corner order) 2) (Point.set-X! (Order.Inner order) 5)");
        engine.Eval("(List.Add (Order.Lines order) \"bun\") (clr-send order Lines (RemoveAt 0))");
        Check(order is { Corner.X: 2, Inner.X: 5, Lines: ["jam", "bun"] });
        Gives(
            engine,
            "(list (eqv? Paid (Order.Status order))"
            + " (clr-case Shop.Status (Order.Status order) ((Open) 'no) ((Paid) 'yes))"
            + " (clr-cast (clr-typeof System.Int32) Paid) (Point.X (Point.new)) (clr-send order Doubled)"
            + " (clr-send (clr-new (Shop.Order.Note)) Text) (clr-send (clr-new (System.TimeSpan 1 0 0)) TotalMinutes))",
            "(#t yes 1 0 6 \"note\" 60.0)");

        // A type argument can be written, and is granted no more for that.
        const string Table = "System.Collections.Generic.Dictionary Shop.Secret (System.Array System.Int32)";
        engine.Expose<Dictionary<Shop.Secret, int[]>>();
        engine.Import($"(prefix (clr {Table}) Table.)");
        engine.Eval($"(define table (clr-new (({Table})) (Add (Order.Secret order) #(1))))");
        Gives(engine, "(vector-ref (Table.Item table (Order.Secret order)) 0)", "1");
        Refuses(
            engine,
            "(import (clr Shop.Secret))", "(clr-new (Shop.Secret))", "(clr-cast (clr-typeof Shop.Secret) 1)");

        // An interface shows nothing of the class behind it.
        engine.Define("product", new Shop.Product("tea", 4));
        engine.Expose<Shop.INamed>();
        Gives(engine, "(import (prefix (clr Shop.INamed) INamed.)) (INamed.Name product)", "tea");
        Refuses(engine, "(clr-send product Cost)", "(clr-send product (Price 1))", "(clr-send product ToString)");
        engine.Expose<Shop.IPriced>();
        Gives(engine, "(list (clr-send product Name) (clr-send product (Price 2)))", "(\"tea\" 8)");
        Gives(
            engine,
            "(import (prefix (clr Shop.IPriced) IPriced.))"
            + " (Order.Ask order (clr-implement IPriced.typeof (Name list) (Price -)))",
            "-2");

        using Engine trusted = WithClrForms(Permissions.Clr);
        trusted.Expose<Shop.Order>(readOnly: true);
        Gives(trusted, "(import (clr Shop.Order)) (clr-send (new) Secret Password)", "hunter2");
    }

    static void OpaqueValues()
    {
        using Engine engine = WithClrForms();
        var order = new Shop.Order();
        engine.Expose<Shop.Order>();
        engine.Define("order", order);
        engine.Define("type", typeof(Shop.Secret));
        engine.Define("contract", typeof(IDisposable));
        engine.Define("stream", new MemoryStream([65]));
        engine.Define("writer", new StringWriter());
        engine.Define("echo", (string text) => text);
        engine.Define("text-of", (Func<string> make) => make());
        engine.Define("later-text-of", (Func<Task<string>> make) => make());
        engine.Import("(prefix (clr Shop.Order) Order.) (only (feersum builtin fibers) sleep)");
        engine.Eval("(define secret (Order.Secret order))");
        engine.Eval("(define (shown it) (let ((port (open-output-string))) (write it port) (get-output-string port)))");
        Gives(engine, "(Order.Owns order secret)", "True");
        Gives(engine, "(shown (list secret order (Order.Rank order)))", "(#<Secret> order of 12.5 High)");
        string[] uses =
        [
            "(clr-send secret Password)", "(Order.Echo order secret)", "(echo secret)", "(Order.Owns order 5)",
            "(clr-cast (clr-typeof System.Int64) secret)", "(clr-cast (clr-typeof System.String) secret)",
            "(clr-cast type 5)", "((clr-generic Order.NameOf type) order)", "(clr-await secret)",
            "(clr-async-sequence type list)", "(clr-using ((it secret)) 1)", "(text-of (lambda () secret))",
            "(clr-await (later-text-of (lambda () (sleep 0.01) secret)))",
        ];
        Refuses(engine, uses);
        Refuses(
            engine,
            "(clr-cast (clr-typeof System.Int32) (Order.Rank order))", "(clr-implement contract (Dispose list))",
            "(clr->input-port stream)", "(clr->binary-output-port stream)", "(clr->output-port writer)",
            "(clr-send ((clr-nullable Order.Secret) order) Password)");
        Check(!order.Secret.IsDisposed);

        engine.Expose<Shop.Secret>();
        Array.ForEach(uses, source => engine.Eval(source));
        Check(order.Secret.IsDisposed);
        engine.Expose<Stream>(readOnly: true);
        Refuses(engine, "(clr->input-port stream)");
        engine.Expose<Stream>();
        Gives(engine, "(read-line (clr->input-port stream))", "A");
    }

    static void NarrowGrants()
    {
        var order = new Shop.Order();
        using Engine reader = WithClrForms();
        reader.Define("order", order);
        reader.Expose<Shop.Order>(readOnly: true);
        reader.Expose<Shop.Point>();
        reader.Import("(prefix (clr Shop.Order) Order.) (prefix (clr Shop.Point) Point.)");
        Gives(reader, "(list (Order.Total order) (clr-send order (Item 0)) (Order.Year order))", "(25/2 \"tea\" 2000)");
        Refuses(
            reader,
            "(clr-send order (set-Total! 1))", "(clr-send order (set-Item! 0 \"x\"))", "(clr-send order Change)",
            "(clr-send order (add-Changed! list))", "(clr-new (Shop.Order))", "(clr-send order Lines Clear)",
            "(clr-send order (set-Corner! (Point.new)))", "(import (only (clr Shop.Order) set-Currency!))");
        Fails(reader, "(Point.set-X! (Order.Corner order) 1)", "changes only a copy");
        reader.Eval("(Point.Move (Order.Corner order) 1) (Point.Move (Order.Inner order) 1)");
        reader.Eval(
            "(do ((turn 0 (+ turn 1))) ((= turn 2500))"
            + " (vector-set! (Order.Counts order) 0 9) (vector-set! (vector-ref (Order.Rows order) 0) 0 9))");
        Check(order is { Corner.X: 0, Inner.X: 0, Counts: [1, 2], Rows: [[1]] });

        using Engine filtered = WithClrForms();
        List<System.Reflection.MemberInfo> asked = [];
        filtered.Define("order", order);
        filtered.Expose<Shop.Order>(member =>
        {
            asked.Add(member);
            return member.Name == "Total" || member.ToString() == "System.String Describe(Int64)";
        });
        Check(asked.Count(member => member.Name.EndsWith("Total")) == 1);
        Check(asked.Single(member => member.Name.EndsWith("Changed")) is System.Reflection.EventInfo);
        Check(!asked.Exists(member => member.Name is "GetType" or "Kind"));
        filtered.Import("(only (clr Shop.Order) Describe set-Total!)");
        filtered.Eval("(define describe Describe) (define (send text) (clr-send order (Describe text)))");
        Gives(filtered, "(set-Total! order 4) (list (describe order 1) (send 2))", "(\"1 items\" \"2 items\")");
        Refuses(
            filtered,
            "(clr-send order Id)", "((clr-overload Describe (clr-typeof System.String)) order \"a\")");
        Array.ForEach(["(Describe order \"a\")", "(send \"a\")"], source => Fails(filtered, source, "no overload"));
        Fails(filtered, "(error \"it is\" order (car order))", "#<Order>");

        // The host may call a member that a script gives it, which does no more than the script could.
        var describe = (Procedure)filtered.Get("describe");
        Throws<SchemeException>(() => describe.Invoke(order, "a"), "no overload");
        filtered.Expose<Shop.Order>(member => member.Name == "Describe");
        Gives(
            filtered,
            "(list (describe order \"a\") (send \"b\") (clr-send order Total))",
            "(\"text a\" \"text b\" 4)");
        Check(describe.Invoke(order, "a") is "text a");
    }

    static void FreeCollectionsAndTasks()
    {
        static async IAsyncEnumerable<int> Later()
        {
            await Task.Yield();
            yield return 1;
        }

        using Engine engine = WithClrForms();
        engine.Define("numbers", new List<int> { 1, 2 });
        engine.Define("names", new HashSet<string> { "a" });
        engine.Define("ages", new Dictionary<string, int> { ["Ada"] = 36 });
        engine.Define("products", new List<Shop.Product> { new("tea", 4) });
        engine.Define("later", Later());
        engine.Define("fetch", async (int n) => { await Task.Delay(1); return n + 1; });
        engine.Define("quick", () => new ValueTask<string>("quick"));
        Gives(
            engine,
            "(list (clr->list numbers) (clr->list later) (clr-send numbers Count) (clr-send numbers (Item 1))"
            + " (clr-send numbers (Contains 2)) (clr-send names (Contains \"b\")) (clr-send ages (Item \"Ada\"))"
            + " (clr-send ages (ContainsKey \"Ada\")) (clr->list (clr-send ages Keys)) (clr-send ages Values Count)"
            + " (call-with-values (lambda () (clr-send ages (TryGetValue \"Ada\"))) list) (clr-send products Count)"
            + " (map (lambda (entry) (cons (clr-send entry Key) (clr-send entry Value))) (clr->list ages)))",
            "((1 2) (1) 2 2 #t #f 36 #t (\"Ada\") 1 (#t 36) 1 ((\"Ada\" . 36)))");
        Refuses(
            engine,
            "(clr-send numbers (Add 3))", "(clr-send numbers (set-Item! 0 3))", "(clr-send names Clear)",
            "(clr-send ages (Remove \"Ada\"))", "(clr-send numbers SyncRoot)", "(clr-send products (Item 0) Name)",
            "(clr-send (fetch 1) AsyncState)");
        engine.Import("(feersum builtin fibers) (only (srfi 18) make-thread thread-start! thread-join!)");
        Gives(
            engine,
            "(list (clr-await (fetch 1)) (clr-await (quick)) (join (fetch 2)) (select ((join (fetch 3) n) n))"
            + " (join (spawn (lambda () 5))) (parallel-map - '(1 2))"
            + " (thread-join! (thread-start! (make-thread list))))",
            "(2 \"quick\" 3 4 5 (-1 -2) ())");
        Refuses(engine, "(join (spawn (lambda () (clr-send numbers Clear))))");
    }

    // Code and members that have often served one engine are checked again for the next that runs them.
    static void CodeOfOtherEngines()
    {
        var order = new Shop.Order();
        string[] thunks =
        [
            "(lambda () (clr-send order Id))", "(lambda () (apply Order.Id (list order)))",
            "(let ((member Order.Id)) (lambda () (member order)))",
            "(let ((member (clr-nullable Order.Id))) (lambda () (member order)))",
            "(let ((member (clr-generic Order.NameOf Order.typeof))) (lambda () (member order)))",
        ];
        string[] compiledInIfTrusted =
        [
            "(lambda () (Order.Id order))", "(lambda () Order.MostLines)", "(lambda () (Order.is? order))",
            "(lambda () (Order.new))", "(lambda () Paid)", "(lambda () (clr-case Shop.Status status ((Open) 1)))",
            "(lambda () (Point.set-X! (Order.Corner order) 1))",
        ];
        using Engine plain = WithClrForms();
        using Engine same = WithClrForms();
        void Expose(Engine engine) =>
            Array.ForEach([typeof(Shop.Order), typeof(Shop.Status), typeof(Shop.Point)], type => engine.Expose(type));
        Expose(same);
        foreach (Permissions permissions in new[] { Permissions.None, Permissions.Clr })
        {
            using Engine maker = WithClrForms(permissions);
            Expose(maker);
            maker.Define("order", order);
            maker.Define("status", Shop.Status.Open);
            maker.Import(
                "(prefix (clr Shop.Order) Order.) (prefix (clr Shop.Point) Point.) (only (clr Shop.Status) Paid)");
            foreach (string source in permissions == Permissions.Clr ? thunks : [.. thunks, .. compiledInIfTrusted])
            {
                maker.Eval($"(define thunk {source}) (do ((turn 0 (+ turn 1))) ((= turn 2500)) (thunk))");

                // By itself, the procedure would go on running in the engine that made it.
                plain.Define("thunks", maker.Eval("(list thunk)"));
                same.Define("thunks", maker.Eval("(list thunk)"));
                same.Eval("((car thunks))");
                Throws<SchemeException>(() => plain.Eval("((car thunks))"), NotExposed, source);
            }
        }
    }

    static void RefusedTypes()
    {
        using var engine = new Engine(Defaults);
        (string Reason, Type[] Types)[] refused =
        [
            ("reflection", [
                typeof(Type), typeof(System.Reflection.Assembly), typeof(System.Reflection.MethodInfo),
                typeof(Activator), typeof(AppDomain), typeof(Delegate), typeof(Action), typeof(List<Type>),
                typeof(Unsafe), typeof(System.Linq.Expressions.Expression),
                typeof(System.Runtime.Loader.AssemblyLoadContext),
            ]),
            ("not public", [typeof(Shop.Product), typeof(List<Shop.Product>)]),
            ("lacks type arguments", [typeof(List<>)]),
            ("is a vector", [typeof(int[])]),
            ("belongs to Scheme", [typeof(Procedure)]),
            ("no script can name", [typeof(Span<int>)]),
            ("has no file", [
                System.Reflection.Assembly.Load(File.ReadAllBytes(typeof(Shop.Order).Assembly.Location))
                    .GetType("Shop.Order")!,
            ]),
        ];
        foreach ((string reason, Type[] types) in refused)
        {
            Array.ForEach(types, type => Throws<ArgumentException>(() => engine.Expose(type), reason, type.Name));
        }

        // The compiler reads an assembly's file only later, and its loss spoils nothing else.
        File.Copy(typeof(Shop.Order).Assembly.Location, "gone.dll");
        var context = new System.Runtime.Loader.AssemblyLoadContext("gone");
        Type lost = context.LoadFromAssemblyPath(Path.GetFullPath("gone.dll")).GetType("Shop.Order")!;
        File.Move("gone.dll", "moved.dll");
        engine.Expose(lost);
        Fails(engine, "(import (clr Shop.Order))", "gone.dll");
        Gives(engine, "(+ 1 2)", "3");

        engine.Dispose();
        Throws<ObjectDisposedException>(() => engine.Expose<Shop.Order>());
    }

    // Often enough for each choice to get a shortcut.
    static void PassToSharedMembers(Engine engine) => engine.Eval(
        "(import (only (clr System.Convert) ToString) (only (clr System.Linq.Enumerable) Empty Repeat Count))"
        + " (do ((turn 0 (+ turn 1))) ((= turn 2500))"
        + " (apply ToString (list own)) (apply Repeat (list own 1)) (apply Count (list (list own)))"
        + " ((clr-generic Empty type)) (clr-send own GetHashCode))");

    static void Collects(string what, Func<object> make)
    {
        [MethodImpl(MethodImplOptions.NoInlining)]
        WeakReference Make() => new(make());

        WeakReference? weak = null;
        var thread = new Thread(() => weak = Make());
        thread.Start();
        thread.Join();
        for (int tries = 0; weak!.IsAlive && tries < 50; tries++)
        {
            GC.Collect();
            GC.WaitForPendingFinalizers();
            Thread.Sleep(20);
        }

        Check(!weak.IsAlive, $"{what} is unloaded");
    }
}
