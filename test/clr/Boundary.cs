// What boundary.scm changes, and the values that it carries to and fro.
using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;
using System.Threading.Tasks;

namespace Boundary;

public interface IMovable
{
    void Move(int by);
}

public struct Spot : IMovable
{
    public int X;

    public void Move(int by) => X += by;

    public override readonly string ToString() => $"<{X}>";
}

public struct Frame
{
    public Spot Corner;

    public Spot Middle { get; set; }
}

public class Sheet
{
    public readonly Spot Fixed;
    public Spot Origin;
    public Frame Frame;

    public Spot Cursor { get; set; }

    public Spot Computed => Origin;

    public IMovable Boxed { get; } = new Spot();

    public Spot[] Spots { get; } = new Spot[2];

    public int[] Numbers { get; } = [3, 1, 2];

    public int[] Large { get; } = new int[100_000];

    public string[] Names { get; } = ["b", null, "a"];

    public char[] Letters { get; } = ['h', 'i'];

    public object[] Mixed { get; } = [1, "two", null, false];

    public object[] Reals { get; } = [1.5, 2.5];

    public int[][] Rows { get; } = [[1], [2, 3]];

    public ref Spot Anchor() => ref Origin;

    public override string ToString() =>
        $"{Origin} {Cursor} {Frame.Corner} {Frame.Middle} {Boxed} {Spots[0]} {Spots[1]}";
}

public class Bus
{
    private Action handlers;

    public event Action Rang;

    public void Subscribe(Action handler) => handlers += handler;

    public void Unsubscribe(Action handler) => handlers -= handler;

    public void Publish() => (handlers + Rang)?.Invoke();
}

public readonly struct Metres(int length)
{
    public int Length => length;

    public static implicit operator int(Metres metres) => metres.Length;

    public static implicit operator Uri(Metres metres) => new($"length:{metres.Length}");
}

[Flags]
public enum Mask : ulong { Low = 1, Top = 1UL << 63 }

public enum Tone : sbyte { Dark = -1, Light = 1 }

public static class Use
{
    public static string Show(IEnumerable items) => string.Join(" ", items.Cast<object>().Select(TypeOf));

    public static string TypeOf(object value) => $"{value?.GetType().Name}:{value}";

    public static object Same(object value) => value;

    public static int[] Negate(int[] numbers)
    {
        Array.Copy(numbers.Select(n => -n).ToArray(), numbers, numbers.Length);
        return numbers;
    }

    public static long Total(long[] numbers) => numbers.Sum();

    public static string Unsigned(uint[] numbers) => string.Join(" ", numbers);

    public static int Lend(Action<int[]> borrower)
    {
        int[] cell = [0];
        borrower(cell);
        return cell[0];
    }

    public static async Task<int> FillLater(int[] buffer, Task start)
    {
        await start;
        Array.Fill(buffer, 7);
        return buffer.Length;
    }

    public static async ValueTask ClearLater(IList<int> buffer, Task start)
    {
        await start;
        buffer[0] = 0;
    }

    public static void FillAndFail(int[] buffer)
    {
        buffer[0] = 9;
        throw new InvalidOperationException("failed");
    }

    public static void Corner(IEnumerable<int[]> rows) => rows.Last()[0] = 9;

    public static void Sort(List<int> numbers) => numbers.Sort();

    public static void Grow(List<int> numbers) => numbers.Add(0);

    public static void Nudge(IMovable movable) => movable.Move(1);

    public static bool Advance(IEnumerator enumerator) => enumerator.MoveNext();

    public static bool AreEqual(Action first, Action second) => first == second;

    public static string Number(long _) => "long";

    public static string Number(int _) => "int";

    public static string Number(float _) => "float";

    public static string Number(double _) => "double";

    public static string Number(decimal number) => $"decimal {number}";

    public static string Wide(int _) => "int";

    public static string Wide(double _) => "double";

    public static string Real(double real) => $"{real}";

    public static string Link(Uri link) => link.ToString();

    public static string Name(Mask mask) => mask.ToString();

    public static string Defaults(
        [Optional, DefaultParameterValue(5)] long wide,
        nint size = 7,
        nuint? limit = 64,
        in Tone tone = Tone.Dark) =>
        $"{size} {limit} {tone} {wide}";

    private static void Main()
    {
    }
}

public static class Stock
{
    public static string Show(IReadOnlyDictionary<string, int> counts) => string.Join("", counts);

    public static string Untyped(IDictionary counts) => $"{counts[1]} {counts[new object[] { 2L }]}";

    public static int Total(IEnumerable<Dictionary<string, List<int>>> shelves) =>
        shelves.SelectMany(shelf => shelf.Values).Sum(counts => counts.Sum());

    public static int Count(Func<IDictionary<string, int>> make) => make().Count;

    public static string Kind(object value) => "object";

    public static string Kind(IDictionary<string, int> value) => "dictionary";

    public static string Shape(IEnumerable<object> value) => "sequence";

    public static string Shape(IDictionary value) => "dictionary";

    public static void Add(IDictionary<string, int> counts, string key) =>
        counts[key] = counts.TryGetValue(key, out int count) ? count + 1 : 1;

    public static void Sort(Dictionary<string, List<int>> lists) => lists["b"].Sort();

    public static void RemoveAndFail(IDictionary<string, int> counts, string key)
    {
        counts.Remove(key);
        throw new InvalidOperationException("failed");
    }

    public static async Task AddLater(IDictionary<string, int> counts, Task start)
    {
        await start;
        Add(counts, "late");
    }
}
