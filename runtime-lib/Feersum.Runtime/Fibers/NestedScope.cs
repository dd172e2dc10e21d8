using System.Threading;

namespace Feersum;

/// <summary>The scope of a form such as <c>with-timeout</c>. It is made in the running code's scope.</summary>
internal class NestedScope : Scope, IAlarmed
{
    private Alarm alarm;
    private CancellationTokenRegistration byToken;
    private CancellationTokenRegistration byOuter;
    private Handler? handlers;

    public override Fiber Owner { get; } = Machine.Current.Fiber;

    public override bool MayExpire => alarm.IsSet || byToken != default || Outer?.MayExpire == true;

    protected override Scope? Outer { get; } = Machine.Current.State.Scope;

    protected override Handler? OwnHandlers => handlers;

    /// <summary>Gives the state for its code. That of its caller has the handler that leaves it.</summary>
    public DynamicState Enter(DynamicState state)
    {
        Sharing.NoteSecondRunner();
        handlers = state.Handlers;
        return state.WithScope(this);
    }

    public void CancelAfter(double seconds)
    {
        if (seconds <= 0)
        {
            Cancel();
        }
        else
        {
            alarm.Set(this, seconds);
        }
    }

    public void Follow(CancellationToken token) => byToken = CancelWith(token);

    public void OnTimer()
    {
        if (alarm.IsDue())
        {
            Cancel();
        }
    }

    public override void End()
    {
        base.End();
        alarm.Clear();
        _ = byToken.Unregister();

        // A cancellation that is on its way must still reach the token.
        _ = Outer?.Cancelled is null && byOuter.Unregister();
    }

    protected override void FollowOuter(CancellationTokenSource own) =>
        byOuter = Outer?.Token.UnsafeRegister(static own => ((CancellationTokenSource)own!).CancelAsync(), own)
            ?? default;
}
