using System;
using System.Reflection;
using System.Runtime.CompilerServices;
using Feersum;
using Feersum.CompilerServices;
using Feersum.Hosting;

const int FirstClass = 0x0200_0002;
Type entry = Assembly.LoadFrom("shared.dll").ManifestModule.ResolveType(FirstClass);
using Engine one = new(new() { CompilerPath = args[0] }), other = new(new() { CompilerPath = args[0] });
foreach (Engine engine in new[] { one, other })
{
    engine.Define("entry", RuntimeHelpers.GetUninitializedObject(entry));
    engine.Eval("(define run (entry #())) (define (literal run) ((vector-ref run 0)))");
}

one.Eval(@"(string-set! (car (literal run)) 0 #\T) (bytevector-u8-set! (vector-ref (caddr (literal run)) 0) 0 2)");
Console.WriteLine(one.Eval("(literal run)"));
Console.WriteLine(one.Eval("(literal (entry #()))"));
Console.WriteLine(other.Eval("(literal run)"));
Console.WriteLine(other.Eval(
    @"(list (eq? (literal run) (cdddr (literal run)))
            (eq? (car (literal run)) (cadr (literal run)))
            (car ((vector-ref run 2)))
            (length ((vector-ref run 2))))"));

MethodInfo ownerOf = typeof(SharedCode).GetMethod("OwnerOf", BindingFlags.NonPublic | BindingFlags.Static);
object Owner(Engine engine, string procedure) =>
    ownerOf.Invoke(null, Conversions.FromList(engine.Eval($"(list {procedure})")));
object owner = Owner(one, "(vector-ref run 0)");
Console.WriteLine(
    $"owners: {owner is not null} {Owner(one, "((vector-ref run 1))") == owner} "
    + $"{Owner(one, "(vector-ref run 2)") == owner} {Owner(other, "(vector-ref run 0)") == owner}");
