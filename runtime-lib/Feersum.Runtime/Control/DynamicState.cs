using System.Runtime.CompilerServices;

namespace Feersum;

/// <summary>What a continuation restores besides its frames. It is immutable, as are its lists.</summary>
internal class DynamicState
{
    public static readonly DynamicState Empty = new(null, null, null);

    public readonly Wind? Winds;
    public readonly Handler? Handlers;
    public readonly ParameterBinding? Bindings;

    private DynamicState(Wind? winds, Handler? handlers, ParameterBinding? bindings) =>
        (Winds, Handlers, Bindings) = (winds, handlers, bindings);

    /// <summary>What can cancel the code, if anything can.</summary>
    public Scope? Scope
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        get => !Reach.IsOnlyScheme && this is Scoped scoped ? scoped.OwnScope : null;
    }

    /// <summary>The same state, in which nothing can be cancelled.</summary>
    public DynamicState Shielded => Scope is null ? this : WithScope(null);

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static DynamicState Of(Wind? winds, Handler? handlers, ParameterBinding? bindings, Scope? scope) =>
        scope is null ? new DynamicState(winds, handlers, bindings) : new Scoped(winds, handlers, bindings, scope);

    public DynamicState WithWind(Procedure before, Procedure after) =>
        Of(new Wind(before, after, this), Handlers, Bindings, Scope);

    public DynamicState WithHandlers(Handler? installed) => Of(Winds, installed, Bindings, Scope);

    public DynamicState WithScope(Scope? inner) => Of(Winds, Handlers, Bindings, inner);

    public DynamicState WithBinding(Parameter parameter, object value) =>
        Of(
            Winds,
            Handlers,
            new ParameterBinding(
                parameter, new StrongBox<object>(value), ParameterBinding.Without(Bindings, parameter)),
            Scope);

    /// <summary>A class of its own, so that code that can't be cancelled allocates no room for a scope.</summary>
    private sealed class Scoped(Wind? winds, Handler? handlers, ParameterBinding? bindings, Scope scope)
        : DynamicState(winds, handlers, bindings)
    {
        public Scope OwnScope => scope;
    }
}

/// <summary>An active <c>dynamic-wind</c>.</summary>
internal sealed class Wind(Procedure before, Procedure after, DynamicState outside)
{
    public readonly Procedure Before = before;
    public readonly Procedure After = after;

    /// <summary>The state in which both thunks run, the after thunk shielded from cancellation.</summary>
    public readonly DynamicState Outside = outside;

    public readonly int Depth = (outside.Winds?.Depth ?? 0) + 1;
}

internal sealed class Handler(Procedure procedure, Handler? next)
{
    public readonly Procedure Procedure = procedure;
    public readonly Handler? Next = next;
}

/// <summary>A list with one binding for each parameter, so that recursion doesn't lengthen lookups.</summary>
internal sealed class ParameterBinding(Parameter parameter, StrongBox<object> cell, ParameterBinding? next)
{
    public readonly Parameter Parameter = parameter;

    /// <summary>The copies of a binding share it, since calling the parameter with a value sets it.</summary>
    public readonly StrongBox<object> Cell = cell;

    public readonly ParameterBinding? Next = next;

    public static ParameterBinding? Find(ParameterBinding? bindings, Parameter parameter)
    {
        while (bindings is not null && bindings.Parameter != parameter)
        {
            bindings = bindings.Next;
        }

        return bindings;
    }

    public static ParameterBinding? Without(ParameterBinding? bindings, Parameter parameter)
    {
        if (Find(bindings, parameter) is not { } old)
        {
            return bindings;
        }

        ParameterBinding? kept = old.Next;
        for (ParameterBinding binding = bindings!; binding != old; binding = binding.Next!)
        {
            kept = new ParameterBinding(binding.Parameter, binding.Cell, kept);
        }

        return kept;
    }
}
