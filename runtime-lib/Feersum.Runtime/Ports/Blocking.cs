using System;
using System.Threading;
using System.Threading.Tasks;

namespace Feersum;

/// <summary>For asynchronous work that a thread may come to block on.</summary>
internal static class Blocking
{
    /// <summary>Starts it so that no part of it is posted to the context of that thread.</summary>
    public static TTask Start<TTask>(Func<TTask> start)
        where TTask : Task
    {
        SynchronizationContext? context = SynchronizationContext.Current;
        SynchronizationContext.SetSynchronizationContext(null);
        try
        {
            return start();
        }
        finally
        {
            SynchronizationContext.SetSynchronizationContext(context);
        }
    }

    /// <summary>The thread pool makes up for a thread that waits so.</summary>
    public static void Run(Func<Task> start) => Start(start).GetAwaiter().GetResult();
}
