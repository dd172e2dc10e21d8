using System;
using System.Collections.Generic;
using System.Linq;
using Feersum;
using Feersum.CompilerServices;
using Feersum.Hosting;

// Each procedure comes with the arguments for which it must allocate nothing.
const long Large = 1L << 40;
(string Source, object[][] Calls)[] cases =
[
    ("(lambda (a b) (+ a b))", [[Large, Large], [0.5, 0.25], [Large, 0.5], [0.5, Large]]),
    ("(begin (define (scale x) (* x 1.5)) scale)", [[Large], [0.5]]),
    ("(lambda (x) (+ x 1))", [[Large], [0.5]]),
    ("(lambda (n) (even? n))", [[Large]]),
    ("(lambda (x) (> x 100))", [[Large], [0.5]]),
    ("(lambda (x) x)", [[Large], [long.MinValue], [double.NaN]]),
    ("(lambda (a b) b)", [[Large, Large], [0.5, 0.25]]),
    ("(lambda (n) (case n ((1099511627776) 'large) (else 'other)))", [[Large]]),
    ("(let ((k (string->number \"2.5\"))) (lambda (x) (* x k)))", [[0.5], [Large]]),
    ("(begin (define rate 0.5) (lambda () (* rate 3)))", [[]]),
    ("(lambda (text x) (* (string-length text) x))", [[new SchemeString("four"), 0.5]]),
    ("(lambda (a b c d) (- (* a b) (* c d)))", [[Large, 2L, Large, 5L], [0.5, 1.5, 2.5, 3.5]]),
    ("(lambda (a b) (if (< a b) a b))", [[Large, -Large], [0.5, 0.25]]),
    ("(lambda (x) (if (< x 0) (error \"negative\" x) (* x x)))", [[100_000L], [0.5]]),
    ("(begin (define (up a b) (if (= b 0) a (up b (remainder a b)))) up)", [[6 * Large, 4 * Large]]),
    ("(begin (define (fact n) (if (< 0 n 30) (* n (fact (- n 1))) 1)) fact)", [[15L]]),
    ("(lambda (x) (if (< x 0) 0 (and (< x 1e15) (* x 2))))", [[0.5], [-0.5], [Large], [1e20]]),
    ("(lambda (a . rest) (list a rest))", []),
];
object[] operands = [0L, -7L, 25L, long.MaxValue, long.MinValue, 2.5, -0.0, double.NaN, Symbol.Intern("other")];

using Engine engine = new(new() { CompilerPath = args[0] });
engine.Eval(
    @"(define (outcome procedure . arguments)
        (guard (raised (else (cons (error-object-message raised) (error-object-irritants raised))))
          (list (apply procedure arguments))))");
foreach ((string source, object[][] calls) in cases)
{
    // A procedure that is given out by itself is wrapped.
    engine.Define("made", engine.Eval(source));
    var procedure = (Procedure)Conversions.FromList(engine.Eval("(list made)"))[0];
    var unboxing = new Unboxing(procedure);
    IEnumerable<object[]> all = [[]];
    for (int count = calls is [var first, ..] ? first.Length : 2; count > 0; count--)
    {
        all = all.SelectMany(some => operands.Select(object[] (next) => [.. some, next]));
    }

    foreach (object[] arguments in all.Concat(calls))
    {
        string usual = engine.Call("outcome", [procedure, .. arguments]).ToString();
        string unboxed = engine.Call("outcome", [unboxing, .. arguments]).ToString();
        if (usual != unboxed)
        {
            Console.WriteLine($"{source} of {string.Join(' ', arguments)} gives {unboxed}, not {usual}");
        }
    }

    foreach (object[] arguments in calls)
    {
        engine.Call("outcome", [unboxing, .. arguments]);
        if (unboxing.Allocated != 0)
        {
            Console.WriteLine($"{source} of {string.Join(' ', arguments)} allocates {unboxing.Allocated}");
        }
    }
}

Console.WriteLine($"checked {cases.Length}");

/// <summary>Makes a tail call of a procedure's number entry.</summary>
internal sealed class Unboxing(Procedure inner) : Procedure
{
    public long Allocated { get; private set; }

    public override object CallMany(object[] arguments, int budget)
    {
        object[] p = Array.ConvertAll(
            arguments, it => it is long ? NumberCalls.Fixnum : it is double ? NumberCalls.Flonum : it);
        long[] b = Array.ConvertAll(
            arguments, it => it is double x ? BitConverter.DoubleToInt64Bits(x) : it as long? ?? 0);
        object result;
        long before = GC.GetAllocatedBytesForCurrentThread();
        long bits = arguments.Length switch
        {
            0 => inner.CallWithNumbers0(out result, budget),
            1 => inner.CallWithNumbers1(p[0], b[0], out result, budget),
            2 => inner.CallWithNumbers2(p[0], b[0], p[1], b[1], out result, budget),
            3 => inner.CallWithNumbers3(p[0], b[0], p[1], b[1], p[2], b[2], out result, budget),
            _ => inner.CallWithNumbers4(p[0], b[0], p[1], b[1], p[2], b[2], p[3], b[3], out result, budget),
        };
        Allocated = GC.GetAllocatedBytesForCurrentThread() - before;
        return result is null ? null : NumberCalls.Join(result, bits);
    }
}
