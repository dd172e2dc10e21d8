using System.Threading;

namespace Feersum;

/// <summary>
/// The scope of a form such as <c>with-timeout</c>. It is made in the running code's scope, and does nothing until it
/// is entered. A continuation may leave it and enter it again.
/// </summary>
/// <param name="seconds">How long from now until it is cancelled.</param>
internal class NestedScope(double seconds = double.PositiveInfinity, CancellationToken token = default)
    : Scope, IAlarmed
{
    private readonly double deadline = Alarm.Now + seconds;
    private Alarm alarm;
    private CancellationTokenRegistration byToken;
    private CancellationTokenRegistration byOuter;
    private Handler? handlers;

    public override Fiber Owner { get; } = Machine.Current.Fiber;

    public override bool MayExpire => alarm.IsSet || token.CanBeCanceled || Outer?.MayExpire == true;

    /// <summary>The after thunk of its wind.</summary>
    public Procedure Leaving => new Leaver(this);

    protected override Scope? Outer { get; } = Machine.Current.State.Scope;

    protected override Handler? OwnHandlers => handlers;

    /// <summary>What the before thunk of its wind does.</summary>
    public virtual void Enter()
    {
        ComeBack();
        byToken = CancelWith(token);
        if (deadline - Alarm.Now is > 0 and var left)
        {
            alarm.Set(this, left);
        }
        else
        {
            Cancel();
        }
    }

    /// <summary>Gives the state for its code. That of its caller has the handler that leaves it.</summary>
    public DynamicState Inside(DynamicState state)
    {
        handlers = state.Handlers;
        return state.WithScope(this);
    }

    public void OnTimer()
    {
        if (alarm.IsDue())
        {
            Cancel();
        }
    }

    public override void Leave()
    {
        base.Leave();
        alarm.Clear();
        _ = byToken.Unregister();

        // A cancellation that is on its way must still reach the token.
        _ = Outer?.Cancelled is null && byOuter.Unregister();
    }

    protected override void FollowOuter(CancellationTokenSource own) => byOuter = RegisterWithOuter(own);

    private sealed class Leaver(Scope scope) : Cleanup
    {
        protected override void Run() => scope.Leave();
    }
}
