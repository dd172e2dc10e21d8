using System;
using System.Threading;

namespace Feersum;

/// <summary>What has an <see cref="Alarm"/>.</summary>
internal interface IAlarmed
{
    /// <summary>Called on the thread pool, and perhaps before the alarm is due.</summary>
    void OnTimer();
}

/// <summary>One of .NET's timers, set so that it can be trusted never to be early and to reach any time.</summary>
internal struct Alarm
{
    private const double LongestMilliseconds = int.MaxValue;

    private ITimer? timer;

    /// <summary>In seconds of the monotonic clock.</summary>
    private double deadline;

    public readonly bool IsSet => timer is not null;

    private static TimeSpan Never => Timeout.InfiniteTimeSpan;

    public static double Now => TimeProvider.System.GetTimestamp() / (double)TimeProvider.System.TimestampFrequency;

    /// <summary>A time of infinity sets nothing.</summary>
    public void Set(IAlarmed owner, double seconds)
    {
        if (!double.IsPositiveInfinity(seconds))
        {
            deadline = Now + seconds;
            timer = TimeProvider.System.CreateTimer(
                static owner => ((IAlarmed)owner!).OnTimer(), owner, Never, Never);
            Start(seconds);
        }
    }

    /// <summary>If it isn't, the timer is set again.</summary>
    public readonly bool IsDue()
    {
        double left = deadline - Now;
        if (left > 0)
        {
            Start(left);
        }

        return left <= 0;
    }

    public readonly void Clear() => timer?.Dispose();

    private readonly void Start(double seconds) => timer!.Change(
        TimeSpan.FromMilliseconds(Math.Clamp(Math.Ceiling(seconds * 1000), 0, LongestMilliseconds)), Never);
}
