using System;

namespace Feersum;

/// <summary>What the process can run, which the compiler writes in a program's <c>runtimeconfig.json</c>.</summary>
internal static class Reach
{
    /// <summary>
    /// Whether no value can come from .NET, and only one thread runs Scheme. The JIT takes this for a constant, and
    /// drops the tests for such values and the locks.
    /// </summary>
    public static readonly bool IsOnlyScheme = AppContext.TryGetSwitch("Feersum.OnlyScheme", out bool isSet) && isSet;
}
