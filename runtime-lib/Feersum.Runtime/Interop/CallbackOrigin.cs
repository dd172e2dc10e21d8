namespace Feersum;

/// <summary>What was in force when a procedure was handed to .NET.</summary>
internal sealed record CallbackOrigin(Sandbox? Sandbox, Interrupts? Interrupts, ParameterBinding? Bindings)
{
    /// <summary>Null outside Scheme.</summary>
    public static CallbackOrigin? Current
    {
        get
        {
            Machine? machine = Machine.Running;
            machine?.Interrupts?.NoteKept();
            return machine is null ? null : new(machine.Sandbox, machine.Interrupts, machine.State.Bindings);
        }
    }

    public bool IsThatOf(Machine machine) =>
        Bindings == machine.State.Bindings && Interrupts == machine.Interrupts && Sandbox == machine.Sandbox;
}
