using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Text.Json;
using System.Threading.Tasks;
using Shop;

// The first use of the library is by several threads, of a method that needs all of its body to have run.
string[] quotes = await Task.WhenAll(Enumerable.Range(0, 8).Select(_ =>
    Task.Run(() => new Pricing().Quote(JsonSerializer.Deserialize<Order>("{\"Total\":2}")))));
Console.WriteLine($"{quotes.Distinct().Single()} {Order.Limit} {OrderLibrary.Started()}");

Order order = new() { Name = "tea" };
order.PropertyChanged += (sender, change) => Console.WriteLine($"{change.PropertyName} {sender == order}");
order.Total = 10.50m;
Console.WriteLine($"{JsonSerializer.Serialize(order)} {order[3]} {order + order}");
Console.WriteLine(new List<Order> { order, new() }.Order().First().Name);
Console.WriteLine($"{await new Sale().Quote(order, tax: 0)} {new Sale().TryHalve(7, out int half)} {half}");

const BindingFlags Own = BindingFlags.Public | BindingFlags.Instance | BindingFlags.Static | BindingFlags.DeclaredOnly;
Console.WriteLine(string.Join(" ", typeof(Order).GetMembers(Own).Select(member => member.Name).Order()));
Console.WriteLine(string.Join(" ", typeof(Order).Assembly.GetTypes()
    .Where(type => type.Namespace == "Shop").Select(type => $"{type.Name}:{type.IsPublic}").Order()));

class Sale : Pricing
{
    protected override decimal Discount(Order order) => 0.5m;
}
