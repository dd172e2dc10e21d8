namespace Feersum;

/// <summary>What was in force when a procedure was handed to .NET.</summary>
internal sealed record CallbackOrigin(Sandbox? Sandbox, Interrupts? Interrupts, ParameterBinding? Bindings)
{
    /// <summary>Null outside Scheme.</summary>
    public static CallbackOrigin? Current =>
        Machine.Running is { } machine ? new(machine.Sandbox, machine.Interrupts, machine.State.Bindings) : null;

    public bool IsThatOf(Machine machine) =>
        Bindings == machine.State.Bindings && Interrupts == machine.Interrupts && Sandbox == machine.Sandbox;
}
