// A till whose pricing rules are Scheme, and can be replaced while it runs.
using System;
using System.IO;
using Feersum;
using Feersum.Hosting;

using var engine = new Engine(
    new() { Timeout = TimeSpan.FromSeconds(5), MaxAllocatedBytes = 64 << 20, MaxDepth = 10_000 });
engine.Reference(typeof(Pricing.Rules).Assembly);
engine.Import("(pricing rules)");
var total = engine.Get<Func<string, int, decimal>>("total");

while (Console.ReadLine() is { } line)
{
    try
    {
        Console.WriteLine(Obey(line.Split(' ', 2)));
    }
    catch (Exception failure) when (failure is SchemeException or LimitException or InvalidCastException or IOException)
    {
        Console.WriteLine($"Refused: {failure.Message}");
    }
}

string Obey(string[] words)
{
    switch (words)
    {
        case [var count, var item] when int.TryParse(count, out int quantity):
            return $"{quantity} {item}: {total(item, quantity):F2}";
        case ["patch", var path] when path.EndsWith(".dll"):
            engine.OverrideFromAssembly(path);
            return $"Applied {path}";
        case ["patch", var path]:
            engine.Override(File.ReadAllText(path));
            return $"Applied {path}";
        case ["restore"]:
            engine.Restore();
            return "Restored the rules";
        default:
            return "Type QUANTITY ITEM, patch FILE or restore";
    }
}
