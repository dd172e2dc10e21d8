// The variables that places.scm changes.
using System;
using System.Collections.Generic;
using System.Threading;

namespace Places;

public interface ICount
{
    int Count { get; set; }

    void Step();
}

public struct Tally : ICount
{
    public int Left;
    public int Right;

    public int Count { readonly get => Left; set => Left = value; }

    public int Next => ++Left;

    public void Step() => Left++;

    public void StepAtomically() => Interlocked.Increment(ref Left);

    public void StepAndFail() => throw new InvalidOperationException($"failed at {++Left}");

    public void StepAround(Action action)
    {
        action();
        Left++;
    }

    public void StepBySize<T>() => Left += typeof(T).Name.Length;

    public void StepByLength(ReadOnlySpan<char> text, out int total) => total = Left += text.Length;

    public override readonly string ToString() => $"{Left}/{Right}";
}

public struct Nest
{
    public Tally Inner;

    public Tally Property { get; set; }
}

public record Frozen(Tally Tally);

public class Holder
{
    public static Tally Shared;
    public static int Total;

    public readonly Tally Fixed;
    public Tally Field;
    public Nest Nest;
    public Tally? Maybe = new Tally();
    public Tally? Nothing;
    public object Boxed = new Tally();
    public object Listed = new List<int>();
    public int Hits;
    public volatile int Flag;
    public short Small;
    public bool IsTaken;
    public string Name;
    public int[] Numbers = [1, 2];
    public SpinLock Lock = new(enableThreadOwnerTracking: false);
    public List<int>.Enumerator Cursor = new List<int> { 1, 2 }.GetEnumerator();

    public Tally[] Items { get; } = new Tally[2];

    public List<ICount> Counters { get; } = [new Tally()];

    public Tally Property { get; set; }

    public Nest NestProperty { get; set; }

    public int Plain { get; set; }

    public ref Tally Reference => ref Field;

    public ref readonly Tally View => ref Field;

    public ref Tally Take() => ref Items[Hits++];
}

public class Heir : Holder
{
    public new Tally Field;
}

public static class Use
{
    private static void Main()
    {
    }

    public static void Bump(this ref Tally tally) => tally.Left++;

    public static void Reset(ref Tally tally) => tally = new() { Right = 9 };

    public static void Swap<T>(ref T first, ref T second) => (first, second) = (second, first);

    public static long Peek(in long value) => value;

    public static string Either(int value) => "value";

    public static string Either(ref int value) => $"reference {++value}";

    public static string Loose(object value) => $"object {value}";

    public static string Loose(ref int value) => $"reference {++value}";
}
