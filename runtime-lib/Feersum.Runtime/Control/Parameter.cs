using Feersum.CompilerServices;

namespace Feersum;

/// <summary>A parameter object.</summary>
internal class Parameter(object? initial, Procedure? converter = null) : Procedure
{
    /// <summary>What new values pass through.</summary>
    public Procedure? Converter => converter;

    /// <summary>The value in the running thread's dynamic state.</summary>
    public object Value => Binding?.Cell.Value ?? Outermost;

    /// <summary>The value where no <c>parameterize</c> has bound it.</summary>
    protected virtual object Outermost
    {
        get => initial!;
        set => initial = value;
    }

    private ParameterBinding? Binding => ParameterBinding.Find(Machine.CurrentState.Bindings, this);

    public override object Call0(int budget) => Value;

    /// <summary>Sets the innermost binding, as SRFI 39 asks.</summary>
    public override unsafe object? Call1(object a, int budget) =>
        (converter is null ? a : converter.Call1(a, budget - ControlPrimitives.FrameCost)) is { } converted
            ? Assign(converted)
            : Unwinding.Save1((nint)(delegate*<Frame, object, int, object?>)&ResumeAssignment, Site.None, this);

    public override object? CallMany(object[] arguments, int budget) =>
        throw Site.None.Error($"{this}: expected 0 or 1 arguments, given", (long)arguments.Length);

    public override string ToString() => "#<parameter>";

    /// <summary>Becomes the parameter that a packed heap describes.</summary>
    public void Reassemble(object value, Procedure? itsConverter) => (initial, converter) = (value, itsConverter);

    private static object? ResumeAssignment(Frame frame, object converted, int budget) =>
        ((Parameter)((Frame1)frame).A).Assign(converted);

    private object Assign(object value)
    {
        if (Binding is { } binding)
        {
            binding.Cell.Value = value;
        }
        else
        {
            Sandbox.Current?.BeforeSetting(this);
            Outermost = value;
        }

        return Box.Unspecified;
    }
}
