namespace Feersum.CompilerServices;

/// <summary>The parameters that hold the ports a procedure uses when it is given none.</summary>
public static class CurrentPorts
{
    private static readonly object?[] ChosenPorts = new object?[3];
    private static readonly Parameter Input = new ConsoleParameter(StandardDevice.Input);
    private static readonly Parameter Output = new ConsoleParameter(StandardDevice.Output);
    private static readonly Parameter Error = new ConsoleParameter(StandardDevice.Error);

    [Primitive("%current-input-port", Effect.Pure, BuildTime.Runs)]
    public static Procedure InputParameter() => Input;

    [Primitive("%current-output-port", Effect.Pure, BuildTime.Runs)]
    public static Procedure OutputParameter() => Output;

    [Primitive("%current-error-port", Effect.Pure, BuildTime.Runs)]
    public static Procedure ErrorParameter() => Error;

    internal static TextualInputPort TextualInput(Site site) => Expect.TextualInputPort(Input.Value, site);

    internal static BinaryInputPort BinaryInput(Site site) => Expect.BinaryInputPort(Input.Value, site);

    internal static TextualOutputPort TextualOutput(Site site) => Expect.TextualOutputPort(Output.Value, site);

    internal static BinaryOutputPort BinaryOutput(Site site) => Expect.BinaryOutputPort(Output.Value, site);

    internal static OutputPort AnyOutput(Site site) => Expect.OutputPort(Output.Value, site);

    private sealed class ConsoleParameter(int descriptor) : Parameter(null)
    {
        protected override object Outermost
        {
            get => Chosen ?? Console;
            set => Chosen = value;
        }

        /// <summary>These parameters serve the whole process, but what code in a sandbox sets stays there.</summary>
        private ref object? Chosen => ref (Sandbox.Current?.ChosenPorts ?? ChosenPorts)[descriptor];

        private object Console => descriptor switch
        {
            StandardDevice.Input => ConsolePorts.Input,
            StandardDevice.Output => ConsolePorts.Output,
            _ => ConsolePorts.Error,
        };
    }
}
