using System;
using Feersum.CompilerServices;

namespace Feersum.Prepack;

/// <summary>
/// A form's surroundings at build time. The compiler has already replaced the primitives that need the
/// world outside, but only here is it known whether a port is the console.
/// </summary>
internal sealed class Isolation : Sandbox
{
    public override TextualInputPort Input => throw Refuse("standard input");

    public override TextualOutputPort Output => throw Refuse("standard output");

    public override TextualOutputPort Error => throw Refuse("standard error");

    /// <summary>What a form does to the standard libraries' variables is packed for the program.</summary>
    public override SandboxValues? Values => null;

    /// <summary>Only the errors that would be the same at run time, where the memory is different.</summary>
    public override bool Raises(Exception exception) =>
        exception is PrimitiveFailure { Error.Kind: not ErrorKind.Memory };

    public override void BeforeSetting(Parameter parameter) =>
        Rehearsal.BeforeWrite(
            PackedHeap.Singletons.Contains(parameter) ? throw Refuse("the current ports") : parameter);

    public override Exception Exit(int code) => Refuse("`exit`");

    protected override void Admit(Access access, Site site, SchemeString? subject) => throw Refuse("the world outside");

    private static FormStays Refuse(string what) => new(Reason.World, what);
}
