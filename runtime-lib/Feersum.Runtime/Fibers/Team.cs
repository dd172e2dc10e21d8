using System;
using System.Threading;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>
/// The workers of a <c>parallel-map</c>, which take numbered jobs in turn. There is one for each core, and another
/// whenever one waits, so neither are there many for jobs that compute nor few for jobs that wait.
/// </summary>
internal sealed class Team(long jobs) : Group
{
    private long taken;
    private Action? hire;

    /// <summary>The number of a job that nobody has, or -1.</summary>
    public long TakeJob() =>
        !IsCancelled && Interlocked.Increment(ref taken) is var next && next <= jobs ? next - 1 : -1;

    public void Start(Procedure worker, Site site)
    {
        CallbackOrigin? origin = CallbackOrigin.Current;
        ExecutionContext? context = ExecutionContext.Capture();
        void Hire(object? _) => new SpawnedFiber(worker, origin, site).Launch(this);

        // A worker's own context has what its job has put there.
        hire = context is null ? () => Hire(null) : () => ExecutionContext.Run(context, Hire, null);
        for (int count = 0; count < Math.Min(jobs, Environment.ProcessorCount); count++)
        {
            hire();
        }
    }

    /// <summary>Its job has no result, so the whole has none.</summary>
    public override void NoteCancelled(SpawnedFiber fiber)
    {
        if (!IsCancelled && TryBlame(fiber))
        {
            Cancel();
        }
    }

    public override void NoteWaiting()
    {
        try
        {
            if (Volatile.Read(ref taken) < jobs && !IsCancelled)
            {
                hire!();
            }
        }
        catch (ObjectDisposedException)
        {
            // Its engine has been disposed of, which is stopping the other workers.
        }
    }
}
