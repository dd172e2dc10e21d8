using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Feersum.CompilerServices;

/// <summary>The arrays that compiled code builds: environments, argument lists and frames.</summary>
public static class ArgumentArrays
{
    /// <summary>
    /// Stores into an array that is exactly <c>object[]</c>, without the CLR's check of the element's type.
    /// Libraries that 0.1.0 compiled call it.
    /// </summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static void Store(object[] array, int index, object value) =>
        Unsafe.Add(ref MemoryMarshal.GetArrayDataReference(array), index) = value;

    /// <summary>The list for a rest parameter.</summary>
    public static object ListFrom(object[] arguments, int start) => Lists.FromArray(arguments.AsSpan(start));

    /// <summary>The array for a primitive's rest parameter, from that of its first-class procedure.</summary>
    public static object[] FromList(object list) => Lists.ToArray(list, Site.None);
}
