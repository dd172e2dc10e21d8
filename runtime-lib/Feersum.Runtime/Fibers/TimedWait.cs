using Feersum.CompilerServices;

namespace Feersum;

/// <summary>A wait that may have a time limit, at which its outcome is false.</summary>
internal class TimedWait : Wait, IAlarmed
{
    private Alarm alarm;

    protected bool HasLimit => alarm.IsSet;

    public void Limit(double seconds) => alarm.Set(this, seconds);

    public void OnTimer()
    {
        if (alarm.IsDue())
        {
            EndFromCallback(Box.False);
        }
    }

    protected override void Withdraw() => alarm.Clear();
}
