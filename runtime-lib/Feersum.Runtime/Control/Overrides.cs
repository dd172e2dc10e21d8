using System;
using System.Collections.Generic;
using System.Threading;
using Feersum.CompilerServices;

namespace Feersum;

/// <param name="Library">As <c>display</c> prints its name.</param>
internal sealed record OverrideName(string Library, string Procedure);

/// <summary>One <c>define-override</c> form that has been evaluated.</summary>
internal sealed record Override(object Library, Symbol Procedure, object Formals, Procedure Replacement)
{
    public OverrideName Name { get; } = new(Printer.Display(Library), Procedure.Name);
}

/// <summary>
/// A sandbox's overridable procedures. Each calls whatever is in the car of a pair, its slot, so
/// to replace one is a single store, and calls that are under way finish with the code they have.
/// </summary>
internal sealed class Overrides
{
    private readonly Dictionary<OverrideName, Overridable> known = [];

    /// <summary>Held by the thread that is evaluating a patch.</summary>
    private readonly Lock patching = new();
    private List<Override> collected = [];

    public void Add(OverrideName name, object formals, Pair slot)
    {
        lock (known)
        {
            known[name] = new(slot, slot.Car, formals);
        }
    }

    public bool Knows(OverrideName name)
    {
        lock (known)
        {
            return known.ContainsKey(name);
        }
    }

    public object Original(OverrideName name)
    {
        lock (known)
        {
            return Find(name).Original;
        }
    }

    /// <summary>The overrides that <paramref name="evaluatePatch"/> proposes.</summary>
    public List<Override> Collect(Action evaluatePatch)
    {
        lock (patching)
        {
            List<Override> outer = collected, own = collected = [];
            try
            {
                evaluatePatch();
                return own;
            }
            finally
            {
                collected = outer;
            }
        }
    }

    /// <summary>Fails unless this thread is inside <see cref="Collect"/>.</summary>
    public bool TryPropose(Override replacement)
    {
        if (patching.IsHeldByCurrentThread)
        {
            collected.Add(replacement);
        }

        return patching.IsHeldByCurrentThread;
    }

    /// <summary>Changes nothing unless every replacement fits a known procedure.</summary>
    public object Apply(List<Override> patch)
    {
        lock (known)
        {
            List<Pair> slots = patch.Count > 0
                ? patch.ConvertAll(SlotFor)
                : throw Site.None.Error("the patch has no define-override");
            for (int index = 0; index < slots.Count; index++)
            {
                Volatile.Write(ref slots[index].Car, patch[index].Replacement);
            }
        }

        return Box.Unspecified;
    }

    /// <summary>Restores the procedure of that name, or all of them. Returns whether there was any.</summary>
    public bool Restore(OverrideName? only = null)
    {
        bool isAny = false;
        lock (known)
        {
            foreach ((OverrideName name, (Pair slot, object original, _)) in known)
            {
                if (only is null || name == only)
                {
                    Volatile.Write(ref slot.Car, original);
                    isAny = true;
                }
            }
        }

        return isAny;
    }

    public void Clear()
    {
        lock (known)
        {
            known.Clear();
        }
    }

    /// <summary>
    /// Whether a procedure of these formals takes every count of arguments that one of <paramref name="others"/> does.
    /// </summary>
    private static bool Covers(object formals, object others)
    {
        while (formals is Pair own && others is Pair other)
        {
            (formals, others) = (own.Cdr, other.Cdr);
        }

        return formals is Symbol || (formals == Box.Null && others == Box.Null);
    }

    private Pair SlotFor(Override replacement)
    {
        (Pair slot, _, object formals) = Find(replacement.Name);
        return Covers(replacement.Formals, formals) ? slot : throw Site.None.Error(
            $"{replacement.Procedure} of {replacement.Name.Library} takes {Printer.Write(formals)}, "
            + $"but its override takes {Printer.Write(replacement.Formals)}");
    }

    private Overridable Find(OverrideName name) =>
        known.GetValueOrDefault(name)
        ?? throw Site.None.Error($"{name.Library} has no overridable procedure {name.Procedure}");

    private sealed record Overridable(Pair Slot, object Original, object Formals);
}
