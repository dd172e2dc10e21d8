// The probes use the process's instance of the standard libraries, whichever engine calls them.
using System;
using System.Collections.Generic;
using Feersum;
using Feersum.Hosting;

EngineOptions options = new() { CompilerPath = args[0], Permissions = Permissions.Clr };
using Engine changer = new(options), before = new(options), after = new(options);
changer.Define("probes", (Func<object>)(() => Probes.All()));
changer.Eval("(define (call procedure) (list (procedure)))");
before.Eval("(define (call procedure) (list (procedure)))");
after.Eval("(define (call procedure) (list (procedure)))");

// An engine is the first to start the libraries.
List<string> names = [];
for (object rest = changer.Eval("(probes)"); rest is Pair probes; rest = probes.Cdr)
{
    var probe = (Pair)probes.Car;
    string name = probe.Car.ToString();
    var change = (Procedure)((Pair)probe.Cdr).Car;
    var look = (Procedure)((Pair)((Pair)probe.Cdr).Cdr).Car;
    string Seen(Engine engine) => engine.Call("call", look).ToString();

    string first = Seen(before);
    changer.Call("call", change);
    string[] others = [Seen(before), Seen(after), Pair.Of(look.Invoke(), Conversions.ToList(new object[0])).ToString()];

    // The engine changed only a copy of the message.
    bool isKept = Seen(changer) != first || name == "message";
    bool isPrivate = Array.TrueForAll(others, seen => seen == first);
    names.Add(isKept && isPrivate ? name : $"[{name}: {string.Join(' ', others)}]");
}

Console.WriteLine(string.Join(' ', names));
