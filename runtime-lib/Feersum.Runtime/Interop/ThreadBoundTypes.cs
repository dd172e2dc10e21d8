using System;

namespace Feersum;

/// <summary>
/// The types of .NET that tie what they hold to a thread. A fiber that uses one is never made to give way, since it
/// would go on on another thread.
/// </summary>
internal static class ThreadBoundTypes
{
    /// <summary>In <c>System.Threading</c>. The compiler has the same list for direct calls.</summary>
    private static readonly string[] ThreadBound =
    [
        "Lock", "Monitor", "Mutex", "ReaderWriterLock", "ReaderWriterLockSlim", "SpinLock", "ThreadLocal`1",
        "WaitHandle",
    ];

    public static bool Has(Type? type) =>
        type?.Namespace == "System.Threading" && Array.IndexOf(ThreadBound, type.Name) >= 0;

    public static void KeepThread() => (Machine.Running?.Fiber as SpawnedFiber)?.KeepThread();
}
