using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;

namespace Zoo;

[Flags]
public enum Diet : byte { None = 0, Plants = 1, Meat = 128 }

public enum Wide : ulong { Most = ulong.MaxValue }

public interface INamed
{
    string Name { get; }
}

public interface IKeeper : INamed
{
    bool TryFeed(Animal animal, out int portions);

    string Greet() => $"Hello from {Name}";
}

public delegate void Adjust(ref int value);

public abstract class Animal(string name) : INamed
{
    public static int Population;
    public const string Kingdom = "Animalia";
    public double Weight;

    public event Action<string> Spoke;

    public string Name => name;

    public Diet Diet { get; init; }

    public int? Age { get; set; }

    public abstract string Sound { get; }

    public string Kind() => "animal";

    public void Speak() => Spoke?.Invoke(Sound);
}

public class Dog(string name) : Animal(name), IComparable<Dog>
{
    public override string Sound => "woof";

    public new string Kind() => "dog";

    public int CompareTo(Dog other) => string.CompareOrdinal(Name, other.Name);
}

public struct Counter : IEnumerable<int>
{
    public int Count;

    public void Bump() => Count++;

    public readonly IEnumerator<int> GetEnumerator() => Enumerable.Range(0, Count).GetEnumerator();

    readonly IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();
}

public class Pen<T>
{
    public static string Label = typeof(T).Name;
    public T Only;

    public class Gate
    {
        public T Open(T visitor) => visitor;
    }

    public string this[int row, string column] => $"{row}{column}";

    public TResult Map<TResult>(Func<T, TResult> function) => function(Only);
}

public class Escape(string animal) : InvalidOperationException($"{animal} got out")
{
    public string Animal => animal;
}

public static class Keeping
{
    public static string Shout(this INamed named) => named.Name.ToUpperInvariant();

    public static string Pick(int _) => "int";

    public static string Pick(long _) => "long";

    public static string Pick(double _) => "double";

    public static string Pick(string _) => "string";

    public static string Pick(Animal _) => "animal";

    public static string Pick(Dog _) => "dog";

    public static string Pick(object _) => "object";

    public static string Narrow(byte _) => "byte";

    public static string Either(INamed _) => "named";

    public static string Either(IComparable<Dog> _) => "comparable";

    public static string Order(
        string what,
        int count = 2,
        Diet diet = Diet.Meat,
        DateTime when = default,
        params string[] notes) =>
        $"{what} {count} {diet} {when.Year} [{string.Join(",", notes)}]";

    public static int Total(params IEnumerable<int> numbers) => numbers.Sum();

    public static int Spread(params ReadOnlySpan<int> numbers) => numbers.Length;

    public static void Split(int whole, out int half, ref string note) => (half, note) = (whole / 2, note + "!");

    public static int Twice(in int value) => 2 * value;

    public static int Apply(Adjust adjust, int value)
    {
        adjust(ref value);
        return value;
    }

    public static Func<int, int> Adder(int addend) => value => value + addend;

    public static T Larger<T>(T first, T second) where T : IComparable<T> =>
        first.CompareTo(second) > 0 ? first : second;

    public static string TypeName<T>() => typeof(T).Name;

    public static string Visit(IKeeper keeper) =>
        $"{keeper.Greet()} {keeper.TryFeed(new Dog("Rex"), out int portions)} {portions}";

    public static ulong Bits(Wide wide) => (ulong)wide;

    public static uint Large() => uint.MaxValue;

    public static int[,] Grid() => new int[2, 3];

    public static async Task<int> Later(Func<Task<int>> source) => await source() + 1;

    public static async IAsyncEnumerable<int> Countdown(int from)
    {
        for (; from > 0; from--)
        {
            await Task.Yield();
            yield return from;
        }
    }

    public static void Open(string animal) => throw new Escape(animal);

    private static void Main()
    {
    }
}
