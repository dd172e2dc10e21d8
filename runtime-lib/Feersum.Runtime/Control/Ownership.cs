using System;
using System.Runtime.Loader;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>Finds the sandbox that a procedure must run in, however .NET code has come by it.</summary>
internal static class Ownership
{
    /// <summary>
    /// Gives a sandbox for a procedure of the standard libraries that engines share. It is set once there is an engine.
    /// </summary>
    public static Func<Procedure, Sandbox>? OfStandardProcedure { get; set; }

    /// <summary>The sandbox for a call from .NET, if it needs one.</summary>
    public static Sandbox? ForCall(Procedure procedure, CallbackOrigin? origin) =>
        OfStandardProcedure is null
            ? origin?.Sandbox ?? Sandbox.Current
            : Of(procedure) ?? origin?.Sandbox ?? Sandbox.Current ?? OfShared(procedure);

    /// <summary>The engine whose own code it is, if any. A parameter's code is its converter.</summary>
    public static Sandbox? Of(Procedure procedure) => CodeOf(procedure) switch
    {
        SandboxedProcedure given => given.Owner,
        var code when code.GetType() is { IsCollectible: true } type && CodeGroup.Of(type.Assembly) is { } group =>
            group.Libraries.IsShared ? SharedCode.OwnerOf(code) : group.Libraries.Owner,
        _ => null,
    };

    private static Sandbox? OfShared(Procedure procedure) =>
        AssemblyLoadContext.GetLoadContext(CodeOf(procedure).GetType().Assembly) == StandardAssemblies.OfSandboxes
            ? OfStandardProcedure!(procedure)
            : null;

    private static Procedure CodeOf(Procedure procedure)
    {
        while (procedure is Parameter { Converter: { } converter })
        {
            procedure = converter;
        }

        return procedure;
    }
}
