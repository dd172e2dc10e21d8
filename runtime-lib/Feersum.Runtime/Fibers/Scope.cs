using System;
using System.Runtime;
using System.Runtime.CompilerServices;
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
    private const short GraceMilliseconds = 15;

    /// <summary>How long a busy handler has before it is cancelled in its turn.</summary>
    private const short HandlerMilliseconds = 1000;

    /// <summary>
    /// The most that counts of the time between two visits to the driver. More than that is likelier to have gone to
    /// other threads than to the code.
    /// </summary>
    private const int LongestStepMilliseconds = 5;

    /// <summary>How many methods the JIT had compiled on this thread when a driver last looked.</summary>
    [ThreadStatic]
    private static long compiled;

    private CancellationTokenSource? source;
    private Stage stage;

    /// <summary>Whether the handlers inside have had their one look, or are to get none.</summary>
    private bool passesHandlers;

    /// <summary>How long busy code may still run, once it is cancelled.</summary>
    private short millisecondsLeft = GraceMilliseconds;

    /// <summary>The system's tick count when the driver last looked.</summary>
    private int lastSeen;

    [Flags]
    private enum Stage
    {
        Cancelled = 1,

        /// <summary>The code isn't inside it. A continuation may yet bring that back.</summary>
        Left = 2,
    }

    public abstract Fiber Owner { get; }

    public bool IsCancelled => stage.HasFlag(Stage.Cancelled);

    /// <summary>Whether <see cref="Raise"/> would show the handlers inside what it raises.</summary>
    public bool IsUnheard => !passesHandlers;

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

    /// <summary>The <see cref="Token"/> of the running code.</summary>
    public static CancellationToken CurrentToken => TokenOf(Machine.Current.State.Scope);

    protected virtual Scope? Outer => null;

    /// <summary>The handlers that the scope starts with, of which the innermost leaves it.</summary>
    protected virtual Handler? OwnHandlers => null;

    /// <summary>
    /// The scope to <see cref="Raise"/> for at the start of an operation that can wait, even if it needn't this time.
    /// </summary>
    public static Scope? Unheard() =>
        Machine.Current.State.Scope?.Cancelled is { IsUnheard: true } cancelled ? cancelled : null;

    /// <summary>Any thread may call this, at any time.</summary>
    /// <param name="skipsHandlers">Whether only after thunks are to run.</param>
    public virtual void Cancel(bool skipsHandlers = false)
    {
        if (skipsHandlers)
        {
            (passesHandlers, millisecondsLeft) = (true, 0);
        }

        if (!Change(Stage.Cancelled, isSet: true).HasFlag(Stage.Cancelled))
        {
            // The token changes at once, and its callbacks run on the thread pool.
            _ = source?.CancelAsync();
            Owner.CurrentWait?.InterruptIfCancelled();
        }
    }

    public CancellationTokenRegistration CancelWith(CancellationToken token) =>
        token.UnsafeRegister(static scope => ((Scope)scope!).Cancel(), this);

    public virtual void Leave() => Change(Stage.Left, isSet: true);

    /// <summary>For the driver, the cancelled scope in which busy code has had all its time.</summary>
    public Scope? Overdue()
    {
        if (Cancelled is not { } cancelled)
        {
            return null;
        }

        // Code that is being compiled is not busy, but only new.
        (int now, long compiledBefore) = (Environment.TickCount, compiled);
        compiled = JitInfo.GetCompiledMethodCount(currentThread: true);
        long elapsed = (uint)(now - cancelled.lastSeen);
        long step = compiled == compiledBefore ? Math.Min(elapsed, LongestStepMilliseconds) : 0;
        (cancelled.millisecondsLeft, cancelled.lastSeen) = ((short)(cancelled.millisecondsLeft - step), now);
        return cancelled.millisecondsLeft <= 0 ? cancelled : null;
    }

    /// <summary>The result for a control primitive, or for the driver, that has found this scope cancelled.</summary>
    /// <param name="exception">What to raise, if the cancellation has already caused something.</param>
    public object? Raise(Site site, Exception? exception = null)
    {
        exception ??= new OperationCanceledException(source?.Token ?? CancellationToken.None);
        if (passesHandlers)
        {
            (exception, millisecondsLeft) = (new Dismissal(this), Math.Max(millisecondsLeft, GraceMilliseconds));
        }
        else
        {
            (passesHandlers, millisecondsLeft) = (true, HandlerMilliseconds);
        }

        return Raising.RaiseAfterUnwinding(exception, site);
    }

    /// <summary>
    /// The state in which to raise an exception. For a later cancellation that has only the scope's own handlers, on
    /// each machine that it comes to, and however .NET code has wrapped it on the way.
    /// </summary>
    public static DynamicState StateToRaise(ref object payload, DynamicState state)
    {
        if (state.Scope?.Cancelled is { } cancelled
            && (payload as Exception)?.GetBaseException() is Dismissal dismissal && dismissal.Scope == cancelled)
        {
            payload = dismissal;
            return state.WithHandlers(cancelled.OwnHandlers);
        }

        return state;
    }

    /// <summary>Whether a raised object is this scope's cancellation, on its way out of it.</summary>
    public bool IsOwnCancellation(object raised) => raised is OperationCanceledException && Cancelled == this;

    protected void ComeBack()
    {
        _ = Change(Stage.Left, isSet: false);
        if (source is not null)
        {
            FollowOuter(source);
        }
    }

    protected virtual void FollowOuter(CancellationTokenSource own) => RegisterWithOuter(own);

    protected CancellationTokenRegistration RegisterWithOuter(CancellationTokenSource own) =>
        TokenOf(Outer).UnsafeRegister(static own => ((CancellationTokenSource)own!).CancelAsync(), own);

    private static CancellationToken TokenOf(Scope? scope) =>
        scope?.Token ?? Interrupts.Current?.Token ?? CancellationToken.None;

    /// <summary>Gives the stage that it had. This is a full fence.</summary>
    private Stage Change(Stage flag, bool isSet)
    {
        ref int bits = ref Unsafe.As<Stage, int>(ref stage);
        var before = (Stage)(isSet ? Interlocked.Or(ref bits, (int)flag) : Interlocked.And(ref bits, ~(int)flag));
        Stage after = isSet ? before | flag : before & ~flag;
        Preemption.CountCancelled((after == Stage.Cancelled ? 1 : 0) - (before == Stage.Cancelled ? 1 : 0));
        return before;
    }

    /// <summary>A cancellation after the first.</summary>
    private sealed class Dismissal(Scope scope)
        : OperationCanceledException(scope.source?.Token ?? CancellationToken.None)
    {
        public Scope Scope => scope;
    }
}
