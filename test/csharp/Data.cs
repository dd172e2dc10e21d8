// Uses the libraries of data.sld, and prints only what is wrong.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.CompilerServices;
using System.Text.Json;
using System.Threading.Tasks;
using Feersum;
using Geometry;
using Shop;

Check((string)Data.Name() == "Ada" && "Ada".Equals(await Data.NameAsync()) && Data.Title is "Dr");
Check(new Dictionary<object, int> { ["Ada"] = 1 }.ContainsKey(Data.Name()));
Check(Data.Words() is Pair { Car: "a", Cdr: Pair { Car: Pair { Car: "b", Cdr: "c" } } });
Check(Conversions.FromList(Data.Words()) is ["a", _, object[] vector]
    && vector[0].Equals(new SchemeString("d"))
    && Conversions.FromScheme<object[]>(vector) is ["d"]);
Check(Data.Several() is MultipleValues { Items: ["a", 1L] });
Check(Data.Same(new Func<object[], object>(_ => Data.Several())).ToString() == "(#t #f)");
Check(Data.CallTwice(new Func<object[], object>(given => (string)given[0] + "!")).ToString() == "(\"a!\" \"b!\")");
Check(Thrown<SchemeException>(() => Data.Complain()).Payload is "no");

var shared = new SchemeString("ab");
Data.Shout(shared);
Check(shared.ToString() == "!b");

Check(Data.Words().Equals(Data.Words()) && new HashSet<object> { Data.Words(), Data.Words() }.Count == 1);
Check(Data.Prices() is { Count: 2 } prices && prices["tea"] == 1.5m);
Check(Conversions.FromScheme<Dictionary<int, string>>(Data.Counts())[1] == "one");
Check(Thrown<InvalidCastException>(() => Conversions.FromScheme<IDictionary<int, int>>(Data.Counts())).Message
    == "expected Int32, given \"one\"");

Func<string, object> nested = _ => Data.CallTwice(new Func<string, object>(Faults.Outer));
foreach (Func<string, object> failing in new[] { Faults.Outer, nested })
{
    string calls = Thrown<SchemeException>(() => Data.CallTwice(failing)).Backtrace;
    Check(calls.StartsWith("  at Faults.Inner(String text)\n  at Faults.Outer(String text)\n  at call-twice"), calls);
    Check(calls.Split("Faults.Inner").Length == 2, calls);
}

var point = new Point(x: 1.5, y: "two");
point.Y = ((Point)Shapes.Double(point)).X;
Check(((Ticket)Shapes.Issue()).Description is "one");
Check(point is { X: 1.5, Y: 3.0 } && Shapes.PointY(point) is 3.0 && Shapes.IsPoint(point) is true);
point.Y = "text";
Check(point.Y is "text" && Shapes.Show(point) is "(1.5 \"text\")");
Check(Members<Point>() == ".ctor(Object, Object) Object X Object Y=");
Check(Members<Ticket>() == "Object Description");
Check(Members<Order>() == ".ctor(Int32, Decimal, String[]) Int32 Id Decimal UnitPrice= List`1 Tags");
Check(Members<Circle>() == ".ctor(Object, Object) Object Radius= Object Name");
Check(Members<Logged>() == "Object Name" && Members<ShapesRecord>() == ".ctor()");
Check(typeof(Point).Assembly.GetType("Geometry.Secret") is null && typeof(Point).GetFields() is []);

Shape circle = new Circle("c", 2);
Check(circle.Name is "c" && ((Circle)circle).Radius is 2L && Figures.IsCircle(circle) is true);
Check(Thrown<SchemeException>(() => _ = new Circle("c", -1)).Message.Contains("negative"));
Check(Conversions.FromScheme<List<Shape>>(Conversions.ToList([circle]))[0] == circle);
Check(Thrown<NotSupportedException>(() => _ = new Oval()).Message.Contains("Geometry.Shape"));

using (var till = new Till(2.5m))
{
    Check(till.Total == 2.5m && Till.Open == 0 && Tills.MakeTill() is TillRecord);
}

foreach (JsonSerializerOptions options in new[] { JsonSerializerOptions.Default, JsonSerializerOptions.Web })
{
    foreach (object sample in Conversions.FromList(Samples.All))
    {
        string json = JsonSerializer.Serialize(sample, options);
        object read = JsonSerializer.Deserialize(json, sample is Shape ? typeof(Shape) : sample.GetType(), options);
        Check(Samples.Contents(read).Equals(Samples.Contents(sample)), json);
    }
}

Check(JsonSerializer.Serialize(new Point(new Point(1, 2.0), false)) == """{"x":{"x":1,"y":2.0},"y":false}""");
Check(JsonSerializer.Serialize(new Order(7, 1.50m, ["a"]), JsonSerializerOptions.Web)
    == """{"id":7,"unitPrice":1.50,"tags":["a"]}""");
var order =
    JsonSerializer.Deserialize<Order>("""{"UNITPRICE":"2.10","tags":["b"],"z":0}""", JsonSerializerOptions.Web);
Check(order is { Id: 0, UnitPrice: 2.1m, Tags: ["b"] });
Check(Samples.Contents(order).ToString() == "(order 0 21/10 (\"b\"))");
Check(JsonSerializer.Deserialize<List<Point>>("""[{"X":null},null]""") is [{ X: false, Y: false }, null]);
Check(Thrown<JsonException>(() => JsonSerializer.Deserialize<Order>("""{"id":"x"}""")).Message.Contains("Int32"));
Check(Thrown<JsonException>(() => JsonSerializer.Deserialize<Point>("[1]")).Message.Contains("is an object"));
Check(Thrown<JsonException>(() => JsonSerializer.Deserialize<Shape>("""{"$type":"Geometry.Point"}""")).Message
    == "\"Geometry.Point\" is not a kind of Geometry.Shape.");
Check(Thrown<JsonException>(() => JsonSerializer.Deserialize<Point>("""{"x":{"name":1}}""")).Message
    .StartsWith("An object could be a Geometry.Dot or a Geometry.Logged or a Geometry.Shape."));

static string Members<T>() => string.Join(" ", [
    .. typeof(T).GetConstructors()
        .Select(it => $".ctor({string.Join(", ", it.GetParameters().Select(given => given.ParameterType.Name))})"),
    .. typeof(T).GetProperties()
        .OrderBy(it => (it.DeclaringType != typeof(T), it.MetadataToken))
        .Select(it => $"{it.PropertyType.Name} {it.Name}{(it.CanWrite ? "=" : "")}"),
]);

static T Thrown<T>(Action action)
    where T : Exception
{
    try
    {
        action();
    }
    catch (T expected)
    {
        return expected;
    }

    throw new InvalidOperationException($"There was no {typeof(T)}.");
}

static void Check(bool holds, [CallerArgumentExpression(nameof(holds))] string what = "")
{
    if (!holds)
    {
        Console.WriteLine(what);
    }
}

class Oval() : Shape("oval");

static class Faults
{
    public static object Outer(string text) => Inner(text).GetAwaiter().GetResult();

    static async Task<object> Inner(string text) => throw new FormatException(await Task.FromResult(text));
}
