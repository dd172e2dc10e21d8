using System;
using Feersum;
using Feersum.Hosting;

Console.WriteLine(Released.Language.Area(2, 3));
Console.WriteLine(Released.Language.PointX(Released.Language.MakePoint("x", 0)));
Console.WriteLine(Released.Language.Constants is Pair { Car: Symbol });
Console.WriteLine(Released.Interop.Larger(1, 2));

// That release copied an array. Its code works on one that is shared.
int[] numbers = new int[4];
object[] objects = [1, 2];
Console.WriteLine(Released.Language.SumVector(Released.Language.FillSquares(numbers)) + " " + numbers[3]);
Console.WriteLine(Released.Language.DescribeVector(objects));

using var engine = new Engine(new() { CompilerPath = "feersum" });
engine.Reference("bin/Shipping.dll");
engine.Import("(released shipping)");
var postage = engine.Get<Func<int, int>>("postage");
Console.WriteLine(postage(10));
engine.OverrideFromAssembly("bin/Surcharge.dll");
Console.WriteLine(postage(10));
engine.Override("(define-override (released shipping) (rate) 0)");
Console.WriteLine(postage(10));
