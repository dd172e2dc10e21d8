using System;
using System.Threading;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>Code that is cancelled together: all that a fiber runs, or a <see cref="NestedScope"/> of that.</summary>
/// <remarks>
/// Cancelling raises an <see cref="OperationCanceledException"/> at the code's next wait. A handler may swallow that,
/// so each later wait raises it again, but past the handlers inside the scope. Code that doesn't wait is given some
/// time, and then <see cref="Preemption"/> brings it to the driver.
/// </remarks>
internal abstract class Scope
{
    /// <summary>How long busy code has to reach a wait, where it is likelier to expect the exception.</summary>
    private const short GraceMilliseconds = 50;

    /// <summary>How long a busy handler has before it is cancelled in its turn.</summary>
    private const short HandlerMilliseconds = 1000;

    /// <summary>
    /// The most that counts of the time between two visits to the driver. More than that is likelier to have gone to
    /// the JIT or to other threads than to the code.
    /// </summary>
    private const int LongestStepMilliseconds = 5;

    private CancellationTokenSource? source;
    private Stage stage;

    /// <summary>Whether the handlers inside have had their one look, or are to get none.</summary>
    private bool passesHandlers;

    /// <summary>How long busy code may still run, once it is cancelled.</summary>
    private short millisecondsLeft = GraceMilliseconds;

    /// <summary>The system's tick count when the driver last looked.</summary>
    private int lastSeen;

    private enum Stage : byte
    {
        Open,
        Cancelled,
        Ended,
    }

    public abstract Fiber Owner { get; }

    public bool IsCancelled => stage == Stage.Cancelled;

    /// <summary>The outermost scope that is cancelled, among this and those around it.</summary>
    public Scope? Cancelled
    {
        get
        {
            Scope? outermost = null;
            for (Scope? scope = this; scope is not null; scope = scope.Outer)
            {
                outermost = scope.IsCancelled ? scope : outermost;
            }

            return outermost;
        }
    }

    /// <summary>Whether a timer or .NET code may cancel it, or one around it.</summary>
    public virtual bool MayExpire => false;

    /// <summary>Is cancelled with this scope or any around it. Only the owner asks for it.</summary>
    public CancellationToken Token
    {
        get
        {
            if (source is null)
            {
                CancellationTokenSource made = new();
                _ = Interlocked.Exchange(ref source, made);
                FollowOuter(made);
                _ = IsCancelled ? made.CancelAsync() : null;
            }

            return source.Token;
        }
    }

    protected virtual Scope? Outer => null;

    /// <summary>The handlers that the scope starts with, of which the innermost leaves it.</summary>
    protected virtual Handler? OwnHandlers => null;

    /// <summary>
    /// The scope to <see cref="Raise"/> for at the start of an operation that can wait, even if it needn't this time.
    /// </summary>
    public static Scope? Unheard() =>
        Machine.Current.State.Scope?.Cancelled is { passesHandlers: false } cancelled ? cancelled : null;

    /// <summary>Any thread may call this, at any time.</summary>
    /// <param name="skipsHandlers">Whether only after thunks are to run.</param>
    public virtual void Cancel(bool skipsHandlers = false)
    {
        if (skipsHandlers)
        {
            passesHandlers = true;
        }

        if (Interlocked.CompareExchange(ref stage, Stage.Cancelled, Stage.Open) == Stage.Open)
        {
            Preemption.NoteCancelled();

            // The token changes at once, and its callbacks run on the thread pool.
            _ = source?.CancelAsync();
            Owner.Wait?.InterruptIfCancelled();
        }
    }

    public CancellationTokenRegistration CancelWith(CancellationToken token) =>
        token.UnsafeRegister(static scope => ((Scope)scope!).Cancel(), this);

    /// <summary>The code has left the scope, which can't be cancelled from now on.</summary>
    public virtual void End()
    {
        if (Interlocked.Exchange(ref stage, Stage.Ended) == Stage.Cancelled)
        {
            Preemption.NoteLeft();
        }
    }

    /// <summary>For the driver, the cancelled scope in which busy code has had all its time.</summary>
    public Scope? Overdue()
    {
        if (Cancelled is not { } cancelled)
        {
            return null;
        }

        int now = Environment.TickCount;
        cancelled.millisecondsLeft -= (short)Math.Min((uint)(now - cancelled.lastSeen), LongestStepMilliseconds);
        cancelled.lastSeen = now;
        return cancelled.millisecondsLeft <= 0 ? cancelled : null;
    }

    /// <summary>The result for a control primitive, or for the driver, that has found this scope cancelled.</summary>
    /// <param name="exception">What to raise, if the cancellation has already caused something.</param>
    public object? Raise(Site site, Exception? exception = null)
    {
        if (passesHandlers)
        {
            Machine.Current.State = Machine.Current.State.WithHandlers(OwnHandlers);
            exception = null;
        }

        (passesHandlers, millisecondsLeft) = (true, HandlerMilliseconds);
        return Raising.RaiseAfterUnwinding(
            exception ?? new OperationCanceledException(source?.Token ?? CancellationToken.None), site);
    }

    /// <summary>Whether a raised object is this scope's cancellation, on its way out of it.</summary>
    public bool IsOwnCancellation(object raised) => raised is OperationCanceledException && Cancelled == this;

    protected virtual void FollowOuter(CancellationTokenSource own)
    {
    }
}
