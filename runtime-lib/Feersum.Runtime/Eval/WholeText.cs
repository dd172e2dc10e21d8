using System;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Threading;

namespace Feersum;

/// <summary>
/// A text that was compiled whole, and that any sandbox's evaluator can run with no compiler.
/// <c>src/eval/whole_texts.rs</c> makes it.
/// </summary>
internal sealed class WholeText
{
    private Loaded? shared;
    private ConditionalWeakTable<Evaluator, Use>? uses;

    public required byte[] Image { get; init; }

    /// <summary>The variables that its code takes.</summary>
    public required string[] Variables { get; init; }

    /// <summary>Those of them that it defines in the interaction environment.</summary>
    public required string[] Declared { get; init; }

    /// <summary>Those that its macros introduced, which no other text's names mean.</summary>
    public required string[] Private { get; init; }

    /// <summary>The names that it makes imports or macros.</summary>
    public required string[] Hidden { get; init; }

    /// <summary>The libraries that it needs, but for the standard ones.</summary>
    public required AssemblyImage[] Libraries { get; init; }

    public required bool NeedsClr { get; init; }

    /// <summary>A class has static fields, so no two sandboxes may share it.</summary>
    public required bool DefinesClasses { get; init; }

    /// <summary>The text itself, if it has imports or macros that later forms are to see.</summary>
    public required SourceText? Lesson { get; init; }

    public static WholeText Of(Reply reply, SourceText source) => new()
    {
        Image = reply.All(Part.Code)[0],
        Variables = reply.Texts(Part.Variable),
        Declared = reply.Texts(Part.Defined),
        Private = reply.Texts(Part.Private),
        Hidden = reply.Texts(Part.Bound),
        Libraries = reply.Images(Part.CarriedName, Part.Carried),
        NeedsClr = reply.Has(Part.NeedsClr),
        DefinesClasses = reply.Has(Part.DefinesClasses),
        Lesson = reply.Has(Part.MacrosDefined) ? source : null,
    };

    /// <summary>The entry of the one instance that sandboxes share, or null if this one needs its own.</summary>
    public Procedure? SharedEntryFor(LibraryContext libraries)
    {
        if (DefinesClasses || Libraries.Length > 0)
        {
            return null;
        }

        Loaded loaded = shared ?? LazyInitializer.EnsureInitialized(ref shared, LoadShared);
        foreach (AssemblyName needed in loaded.Needs)
        {
            if (libraries.HasOwn(needed))
            {
                return null;
            }
        }

        return loaded.Entry;
    }

    /// <summary>It is kept here, so that it goes with the text as well as with the evaluator.</summary>
    public Use UseBy(Evaluator evaluator) =>
        LazyInitializer.EnsureInitialized(ref uses, static () => [])
            .GetOrAdd(evaluator, static (_, names) => new(names), Private);

    private Loaded LoadShared()
    {
        Assembly assembly = CodeGroup.LoadAlone(new(owner: null) { IsShared = true }, Image);
        return new(EvaluatedCode.EntryOf(assembly), assembly.GetReferencedAssemblies());
    }

    /// <summary>What one evaluator has of a text.</summary>
    public sealed class Use(string[] privateNames)
    {
        public Procedure? OwnEntry { get; set; }

        public TopLevelVariable[] Private { get; } = Array.ConvertAll(privateNames, name => new TopLevelVariable(name));

        /// <summary>The generation that the compiler last came to by learning the text.</summary>
        public long? LearntIn { get; set; }
    }

    private sealed record Loaded(Procedure Entry, AssemblyName[] Needs);
}
