using System.Runtime.CompilerServices;
using System.Threading;

namespace Feersum.CompilerServices;

/// <summary>What <c>eval</c>, <c>load</c> and evaluated code are made of.</summary>
public static class EvalPrimitives
{
    private const string Feature = "`eval` or `load`";

    [Primitive("%interaction-environment", Effect.World, BuildTime.MayCapture, feature: Feature)]
    public static object InteractionEnvironment() => Evaluator.Current.Interaction;

    [Primitive("%sealed-environment", Effect.World, BuildTime.MayCapture, feature: Feature)]
    public static object SealedEnvironment([List] object importSets) => Evaluator.Current.Sealed(importSets);

    [Primitive("%environment?", Effect.Pure, BuildTime.MayCapture, feature: Feature)]
    public static bool IsEnvironment(object value) => value is TopLevel;

    /// <summary>A thunk that evaluates the datum.</summary>
    [Primitive("%compile", Effect.World, BuildTime.MayCapture, feature: Feature)]
    public static Procedure Compile(object datum, object environment)
    {
        var topLevel = (TopLevel)environment;
        return topLevel.Evaluator.CompileForEval(datum, topLevel);
    }

    /// <summary>A thunk that evaluates one form of a file, or false if the file has too few.</summary>
    /// <param name="path">A string that belongs to one call of <c>load</c>, for which the file is read once.</param>
    [Primitive("%load", Effect.World, BuildTime.MayCapture, feature: Feature)]
    public static object CompileFormOfFile(SchemeString path, long index, object environment, Site site)
    {
        Sandbox.Demand(Access.ReadFiles, site, path);
        var topLevel = (TopLevel)environment;
        return topLevel.Evaluator.CompileFormOfFile(path, index, topLevel) ?? Box.False;
    }

    [Primitive("%repl", Effect.World, BuildTime.MayCapture, feature: Feature)]
    public static void RunRepl(Site site)
    {
        Sandbox.Demand(Access.Terminal, site);
        Repl.Run(Evaluator.Current);
    }

    // Only the compiler writes the operations below, for evaluated code and for scripts that evaluate.

    [Primitive("%share-variable", Effect.World, BuildTime.NeedsWorld, feature: Feature)]
    public static object ShareVariable(Symbol name) => Evaluator.Current.ShareVariable(name);

    [Primitive("%share-macro", Effect.World, BuildTime.NeedsWorld, feature: Feature)]
    public static void ShareMacro(object definition) => Evaluator.Current.ShareMacro(definition);

    [Primitive("%input", Effect.Reads, BuildTime.MayCapture, feature: Feature)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static object Input(object inputs, long index) => Unsafe.As<object[]>(inputs)[index];

    [Primitive("%variable-ref", Effect.Reads, BuildTime.MayCapture, feature: Feature)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static object Read(object variable, Site site) =>
        Unsafe.As<TopLevelVariable>(variable).Value ?? ReadMissing(Unsafe.As<TopLevelVariable>(variable), site);

    /// <summary>Reads a variable only to compare its value, which is null if it is deferred.</summary>
    [Primitive("%defined-variable-ref", Effect.Reads, BuildTime.MayCapture, feature: Feature)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static object ReadDefined(object variable) => Unsafe.As<TopLevelVariable>(variable).Value!;

    [Primitive("%variable-set!", Effect.Writes, BuildTime.MayCapture, feature: Feature)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static void Assign(object variable, object value, Site site)
    {
        _ = Read(variable, site);
        Define(variable, value);
    }

    [Primitive("%variable-define!", Effect.Writes, BuildTime.MayCapture, feature: Feature)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static void Define(object variable, object value) => Unsafe.As<TopLevelVariable>(variable).Value = value;

    /// <summary>Gives a variable the value of the import that it replaces, unless it already has one.</summary>
    [Primitive("%variable-inherit!", Effect.Writes, BuildTime.MayCapture, feature: Feature)]
    public static void Inherit(object variable, object value)
    {
        if ((TopLevelVariable)variable is { Value: null, Definition: null } undefined)
        {
            undefined.Value = value;
        }
    }

    /// <summary>The value is read again, in order, so as to see the definition for which a thread cleared it.</summary>
    [MethodImpl(MethodImplOptions.NoInlining)]
    private static object ReadMissing(TopLevelVariable variable, Site site) =>
        Volatile.Read(ref variable.Value)
            ?? variable.Definition?.Evaluator.ReadDeferred(variable)
            ?? throw Violation.Undefined(Symbol.Intern(variable.Name), site);
}
