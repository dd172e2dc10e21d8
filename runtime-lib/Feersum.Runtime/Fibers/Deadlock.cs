using System;
using System.Collections.Generic;
using System.Reflection;
using System.Text;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>
/// Finds that a program's main thread and all its fibers wait for one another. The main thread looks, now and then
/// while it is blocked, so a program that is getting on pays nothing.
/// </summary>
/// <remarks>
/// It never raises a false alarm, so it says nothing while .NET code has any way to call Scheme. In a host that is
/// always.
/// </remarks>
internal sealed class Deadlock
{
    private const int MostListed = 10;
    private const int LongestPauseMilliseconds = 1000;

    private static readonly WeakSet<Suspendable> Fibers = new(static fiber => fiber.IsFinished);

    /// <summary>The objects through which .NET code can call Scheme.</summary>
    private static readonly WeakSet<object> Entrances = new(static _ => false);

    private static readonly WeakReference<object?> Shared = new(null, trackResurrection: true);

    private readonly long started = Environment.TickCount64;
    private long nextLook;
    private long nextCollection;

    /// <summary>What the last look found, if every fiber was stuck.</summary>
    private (int Fibers, ulong Slices)? last;

    public static bool HasHadEntrance { get; private set; }

    public static void Watch(Suspendable fiber)
    {
        if (Process.IsProgram)
        {
            Fibers.Add(fiber);
        }
    }

    /// <summary>For as long as the object lives, .NET code may call Scheme on any thread.</summary>
    public static void NoteEntrance(object entrance)
    {
        if (Process.IsProgram)
        {
            HasHadEntrance = true;
            Entrances.Add(entrance);
        }
    }

    /// <summary>An entrance that any number of objects can hold, which costs less than to note each of them.</summary>
    public static object? SharedEntrance()
    {
        if (!Shared.TryGetTarget(out object? entrance) && Process.IsProgram)
        {
            Shared.SetTarget(entrance = new());
            NoteEntrance(entrance);
        }

        return entrance;
    }

    /// <summary>
    /// Gives the report, if it is one. Two looks that find the same fibers in the same waits prove that, between them,
    /// all were waiting at once.
    /// </summary>
    public string? Look(Wait main)
    {
        long waited = Environment.TickCount64 - started;
        if (waited < nextLook)
        {
            return null;
        }

        nextLook = waited + Math.Min(waited, LongestPauseMilliseconds);
        var before = last;
        last = Census(main);
        if (last is null || last != before)
        {
            return null;
        }

        List<Suspendable> stuck = Fibers.ToList();
        return IsOpenToDotNet(waited) || Census(main) != last ? null : Describe(stuck, main);
    }

    private static (int, ulong)? Census(Wait main)
    {
        (int count, ulong slices) = (0, 0);
        bool IsStuck(Suspendable fiber)
        {
            bool isStuck = fiber.CurrentWait is { IsStuck: true };
            (count, slices) = (count + 1, slices + fiber.Slices);
            return isStuck;
        }

        return main.IsStuck && Fibers.TrueForAll(IsStuck) && main.IsStuck ? (count, slices) : null;
    }

    /// <summary>Such code could keep a procedure as an object, or call a compiled library.</summary>
    private static bool IsCallerOfScheme(Assembly assembly) =>
        !assembly.IsDynamic
        && Array.Exists(
            assembly.GetReferencedAssemblies(), static name => name.Name == typeof(Deadlock).Assembly.GetName().Name)
        && !SiteTable.IsIn(assembly);

    private static string Describe(List<Suspendable> stuck, Wait main)
    {
        StringBuilder text = new("deadlock: the program and all its fibers are waiting for one another");
        foreach (Suspendable fiber in stuck[..Math.Min(stuck.Count, MostListed)])
        {
            Wait wait = fiber.CurrentWait!;
            text.Append('\n').Append($"{fiber.Name} {Activity(wait)}\n{Backtrace.Of(wait)}".TrimEnd());
        }

        text.Append(stuck.Count > MostListed ? $"\n... and {stuck.Count - MostListed} more fibers" : "");
        return $"{text}\nthe program {Activity(main)}";
    }

    private static string Activity(Wait wait) =>
        SiteTable.Find(wait.Site)?.Operation is { } operation ? $"waits in {operation}" : "waits";

    /// <summary>Only a collection tells whether .NET has dropped its callbacks. Those get ever rarer.</summary>
    private bool IsOpenToDotNet(long waited)
    {
        if (waited >= nextCollection && !Entrances.IsEmpty)
        {
            nextCollection = 4 * waited;
            GC.Collect();
        }

        return !Entrances.IsEmpty || Array.Exists(AppDomain.CurrentDomain.GetAssemblies(), IsCallerOfScheme);
    }
}
