using System;
using System.Numerics;
using System.Runtime.InteropServices;

namespace Feersum;

/// <summary>Finds the symbol that has a name, and doesn't keep it from being collected.</summary>
/// <remarks>
/// The table is open-addressed, and at most half full. The entries of collected symbols are dropped when it fills,
/// and after each full collection if it is large.
/// </remarks>
internal static class SymbolTable
{
    private const int LeastSize = 1 << 10;

    /// <summary>A smaller table isn't worth sweeping until it fills.</summary>
    private const int LeastSwept = 1 << 13;

    private static readonly object Gate = new();

    private static Entry[] entries = new Entry[LeastSize];
    private static int count;
    private static bool hasSweeper;

    /// <param name="whole">The name as a string, if the caller has one that a new symbol can keep.</param>
    public static Symbol Intern(ReadOnlySpan<char> name, string? whole)
    {
        // This hash has a secret key, so no one can choose names that collide.
        int hash = string.GetHashCode(name);
        lock (Gate)
        {
            if (2 * count >= entries.Length)
            {
                Sweep();
            }

            (int mask, int dead) = (entries.Length - 1, -1);
            int index = hash & mask;
            for (; entries[index].Handle.IsAllocated; index = (index + 1) & mask)
            {
                if (entries[index].Hash != hash)
                {
                    continue;
                }

                if (entries[index].Handle.Target is not Symbol known)
                {
                    dead = dead < 0 ? index : dead;
                }
                else if (name.SequenceEqual(known.Name))
                {
                    return known;
                }
            }

            var made = new Symbol(whole ?? name.ToString());
            if (dead >= 0)
            {
                // A name that keeps coming back leaves no trail of dead entries.
                entries[dead].Handle.Target = made;
                return made;
            }

            // What a finalizer brings back may hold the symbol, so its name must stay taken until then.
            entries[index] = new() { Handle = GCHandle.Alloc(made, GCHandleType.WeakTrackResurrection), Hash = hash };
            count++;
            return made;
        }
    }

    /// <summary>Moves the live entries to a table that is at most a third full.</summary>
    private static void Sweep()
    {
        int live = 0;
        foreach (Entry entry in entries)
        {
            live += entry.IsLive ? 1 : 0;
        }

        int size = Math.Max(LeastSize, (int)BitOperations.RoundUpToPowerOf2((uint)(3 * live)));
        if (2 * count < entries.Length && size >= entries.Length)
        {
            return;
        }

        // Nothing has changed yet, in case there is no room for this.
        var kept = new Entry[size];
        count = 0;
        foreach (Entry entry in entries)
        {
            if (entry.IsLive)
            {
                int index = entry.Hash & (size - 1);
                while (kept[index].Handle.IsAllocated)
                {
                    index = (index + 1) & (size - 1);
                }

                kept[index] = entry;
                count++;
            }
            else if (entry.Handle.IsAllocated)
            {
                entry.Handle.Free();
            }
        }

        entries = kept;
        if (size >= LeastSwept && !hasSweeper)
        {
            _ = new Sweeper();
            hasSweeper = true;
        }
    }

    private struct Entry
    {
        public GCHandle Handle;
        public int Hash;

        public readonly bool IsLive => Handle.IsAllocated && Handle.Target is not null;
    }

    /// <summary>
    /// Nothing refers to it, so it is finalized by each collection of its generation, soon the oldest.
    /// </summary>
    private sealed class Sweeper
    {
        ~Sweeper()
        {
            lock (Gate)
            {
                try
                {
                    Sweep();
                }
                catch (OutOfMemoryException)
                {
                    // The table is as it was, and an exception here would end the process.
                }

                hasSweeper = entries.Length >= LeastSwept;
                if (hasSweeper)
                {
                    GC.ReRegisterForFinalize(this);
                }
            }
        }
    }
}
