using System;
using System.Linq;
using System.Numerics;
using System.Threading;
using Feersum;
using Geometry;

Show("call", () => (double)Shapes.CircleArea(radius: 2));
Show("renamed", () => Shapes.Area(1.5f));
Show("variable", () => Shapes.Pi);
Show("can be written", () =>
    $"{typeof(Shapes).GetProperties().Any(it => it.CanWrite)} {typeof(Shapes).GetFields().Length}");
Show("assigned", () =>
    $"{Shapes.Count} {GeometryLibrary.FirstCount} {Shapes.Bump()} {Shapes.Count} {GeometryLibrary.Count}");
Show("evaluated", () => Judge.Evaluate(Symbol.Intern("count")));
Show("closure", () => $"{Shapes.NextId()} {Shapes.NextId()}");
Show("rest", () => $"{Shapes.Sum(1)} {Shapes.Sum(1, 2L, (byte)3)}");
Show("clauses", () => $"{Shapes.Greet()}, {Shapes.Greet("Ada")}");
Show("clash", () => $"{Shapes.Sort()} {Shapes.Sort_2()}");
Show("record", () => $"{Shapes.MakePoint(1, 2)} {Shapes.PointX(Shapes.MakePoint(1, 2))} {Shapes.IsPoint(0)}");
Show("reached by a macro", () => Shapes.AddOne(long.MaxValue).GetType());
Show("re-exported", () => ((Procedure)Shapes.Car).Invoke(Conversions.ToList(new[] { 7, 8 })));
Show("thunk", () => ((Procedure)Shapes.SumProcedure).ToThunk()([1, 2]));
Show("delegate", () => Shapes.Twice(new Func<object[], object>(arguments => (int)(long)arguments[0] * 3), 2));
Show("list", () => Conversions.ToList([1, "a", 'b', Symbol.Intern("c")]));
Show("items", () => Conversions.FromList(Conversions.ToList("abc")).Length);
Show("not a list", () => Conversions.FromList(1L));
Show("new pair", () => Shapes.Truths(new Pair(false, null)));
Show("changed pair", () =>
{
    var pair = (Pair)Conversions.ToList([1]);
    (pair.Car, pair.Cdr) = (false, 2);
    return $"{Shapes.Truths(pair)} {pair.Cdr.GetType()} {Shapes.Show(Pair.Of("a", 'b'))}";
});
Show("values", () => ((MultipleValues)Shapes.Split()).Items[1]);

object[] cycle = [1, 2];
cycle[1] = cycle;
foreach (object value in new object[]
{
    false, 'λ', "a\"b", ulong.MaxValue, -1.250m, (Half)0.5, new Complex(1, 2), new byte[] { 1 }, new sbyte[] { -1 },
    new[] { "a" }, new object[] { 1, new[] { new[] { true } } }, cycle, new object[] { null }, null, '\uD800',
    new int[1, 1], new Action(() => { }),
})
{
    Show($"argument {value?.GetType().Name}", () => Shapes.Show(value));
}

Show("small BigInteger", () => Shapes.Sum(new BigInteger(5)).GetType());
Show("narrower argument array", () => ((Procedure)Shapes.GreetProcedure).Invoke(new[] { "Bob" }));
Show("error", Shapes.Fail);
Show("wrong type", () => Shapes.CircleArea("one"));
Show("stack trace", () =>
{
    try
    {
        return Shapes.CircleArea("one");
    }
    catch (SchemeException error)
    {
        return error.ToString().Split(Environment.NewLine)[1];
    }
});
Show("failed body", Broken.Shapes.Get);
Show("failed body again", Broken.Shapes.Get);
Show("variable of a failed body", () => Broken.Shapes.Value);

Show("typed", () =>
    $"{Typed.Scale(size: 1.25) + Typed.Scale((byte)100)} {Typed.Words("a", 2).Length} {Typed.Words("a", null)[0]}");
Show("typed result that doesn't fit", () => Typed.Scale((byte)200));
Show("typed delegates", () => Typed.ApplyTo(n => (char)('a' + n))(2));
Show("typed interface", () => Typed.Shortest().CompareTo("any"));
Show("any delegate type", () => Conversions.FromScheme<Func<int, int, short>>(Shapes.SumProcedure)(1, 2));
Typed.Ignore(DayOfWeek.Monday);
Show("predicate", () => $"{Typed.IsSmall(1)} {Typed.IsSmall(3)}");

long[] depths = new long[8];
var threads = depths.Select((_, i) => new Thread(() => depths[i] = (long)Shapes.Depth(300_000 + i), 1 << 20)).ToList();
threads.ForEach(thread => thread.Start());
threads.ForEach(thread => thread.Join());
Show("threads", () => string.Join(" ", depths));

static void Show(string label, Func<object> action)
{
    try
    {
        Console.WriteLine($"{label}: {action()}");
    }
    catch (Exception exception)
    {
        Console.WriteLine($"{label}: {exception.GetType().Name}: {exception.Message}");
    }
}
