using System;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;
using Feersum;
using Feersum.Hosting;

const int Many = 200_000;
FieldInfo entries = typeof(Symbol).Assembly.GetType("Feersum.SymbolTable")
    .GetField("entries", BindingFlags.NonPublic | BindingFlags.Static);
Symbol[] kept = [.. Enumerable.Range(0, 100).Select(number => Symbol.Intern($"kept {number}"))];
WeakReference dropped = MakeMany();
for (int round = 0; round < 4; round++)
{
    GC.Collect();
    GC.WaitForPendingFinalizers();
}

bool isSmall = ((Array)entries.GetValue(null)).Length <= 1024;

// Threads intern the same few names, which the collector keeps taking away.
bool isOneObject = Enumerable.Range(0, Many).AsParallel().All(number =>
{
    if (number % 5000 == 0)
    {
        GC.Collect();
    }

    return Symbol.Intern($"racing {number % 50}") == Symbol.Intern($"racing {number % 50}");
});
Console.WriteLine(
    $"collected: {!dropped.IsAlive}, kept: {kept.All(symbol => Symbol.Intern(symbol.Name) == symbol)}, "
    + $"shrunk: {isSmall}, one object: {isOneObject}");

using Engine engine = new(new() { CompilerPath = args[0] });
engine.Eval("(import (only (rnrs syntax-case) syntax datum->syntax))");
engine.Eval("(define (doubled join) (do ((n 60 (- n 1)) (x '() (join x x))) ((= n 0) x)))");
string[] cut =
[
    "(doubled cons)",
    "(list (doubled vector))",
    "(make-list 100000 (make-string 100000 #\\x))",
    "(datum->syntax (syntax here) (doubled cons))",
    "(guard (raised (else raised)) (error \"large\" (doubled cons)))",
];
Console.WriteLine($"cut: {string.Join(' ', cut.Select(IsCut))}");
Console.WriteLine(
    $"whole: {Text("(make-list 1000000 1.25)").Length == 5_000_001} "
    + $"{Text("(list (make-string 3000000 #\\x) 'end)").EndsWith("x\" end)")} {Text("'#0=(1 2 . #0#)")}");

string Text(string source) => engine.Eval(source).ToString();

bool IsCut(string source) => Text(source) is { Length: < 20_000_000 } text && text.TrimEnd('>').EndsWith("...");

[MethodImpl(MethodImplOptions.NoInlining)]
static WeakReference MakeMany() =>
    new(Enumerable.Range(0, Many).Select(number => Symbol.Intern($"dropped {number}")).ToArray()[0]);
