using System.Runtime.CompilerServices;

namespace Feersum.CompilerServices;

/// <summary>
/// How a procedure whose callers are all known returns several values without allocating: it returns the first,
/// and leaves the others with the machine. Its caller takes them before any other Scheme code can run.
/// </summary>
public static class PassedValues
{
    [Primitive("%pass-value", Effect.Writes)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static void Pass(long index, object value)
    {
        ref HeapStack stack = ref Machine.Current.Stack;
        if (index == 1)
        {
            stack.Second = value;
        }
        else if (index == 2)
        {
            stack.Third = value;
        }
        else
        {
            stack.Fourth = value;
        }
    }

    [Primitive("%take-value", Effect.Writes)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static object Take(long index)
    {
        ref HeapStack stack = ref Machine.Current.Stack;
        ref object? slot = ref index == 1 ? ref stack.Second : ref index == 2 ? ref stack.Third : ref stack.Fourth;
        object value = slot!;
        slot = null;
        return value;
    }
}
