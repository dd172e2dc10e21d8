// Uses the libraries of data.sld, and prints only what is wrong.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.CompilerServices;
using System.Threading.Tasks;
using Feersum;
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
    Check(calls.StartsWith("  at Faults.Inner(String text)\n  at Faults.Outer(String text)\n  at call-twice ("), calls);
    Check(calls.Split("Faults.Inner").Length == 2, calls);
}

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

static class Faults
{
    public static object Outer(string text) => Inner(text).GetAwaiter().GetResult();

    static async Task<object> Inner(string text) => throw new FormatException(await Task.FromResult(text));
}
