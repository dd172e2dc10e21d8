using System;
using System.Runtime.CompilerServices;

namespace Feersum.CompilerServices;

/// <summary>Lets <see cref="Interrupts"/> stop work that the driver doesn't see: that of primitives.</summary>
public static class Polling
{
    /// <summary>How many elements a primitive may go through between two polls.</summary>
    internal const int Stretch = 1 << 16;

    /// <summary>Whether something is due for some machine. The <see cref="Watchdog"/> sets it.</summary>
    internal static volatile bool IsAlert;

    /// <summary>
    /// Throws if the running machine is to stop. Outside programs it precedes each primitive that isn't inlined,
    /// so a primitive calls it only if its work can be out of proportion to the size of its arguments.
    /// </summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static void Poll()
    {
        if (IsAlert)
        {
            Check();
        }
    }

    /// <summary>Fills memory that is new, and so may take long to touch.</summary>
    internal static void Fill<T>(Span<T> items, T value)
    {
        for (; items.Length > Stretch; items = items[Stretch..])
        {
            items[..Stretch].Fill(value);
            Poll();
        }

        items.Fill(value);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static void Check() => Interrupts.Current?.Check();
}
