using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Threading;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>
/// One world of evaluated code: an interaction environment, the libraries that were compiled for
/// it, and a compiler process. Evaluators share nothing, and any thread may use one.
/// </summary>
internal sealed partial class Evaluator : IDisposable
{
    private static Evaluator? ofProgram;

    private readonly Gate gate = new();
    private readonly CompilerService compiler;
    private readonly LibraryContext libraries;
    private readonly CodeCache cache = new();
    private readonly Dictionary<string, TopLevelVariable> variables = [];

    /// <summary>The text that each call of <c>load</c> has read, by its path.</summary>
    private readonly ConditionalWeakTable<SchemeString, Script> loading = [];

    /// <summary>The objects with no written form that macros may hold, by place.</summary>
    private readonly Dictionary<long, object> heldByMacros = [];

    /// <summary>The place at which a datum starts, which is past all of <see cref="heldByMacros"/>.</summary>
    private long origin;

    /// <summary>Counts the changes to what the interaction environment's names mean.</summary>
    private long generation;

    /// <param name="owner">The sandbox that all of the code belongs to, if any.</param>
    public Evaluator(CompilerService compiler, Sandbox? owner = null)
        : this(compiler, new LibraryContext(owner))
    {
    }

    public Evaluator(CompilerService compiler, LibraryContext libraries)
    {
        (this.compiler, this.libraries) = (compiler, libraries);
        (forNewProcedures, forOtherProcedures, forExpressions) =
            (new(libraries, 512), new(libraries, 32), new(libraries, 32));
        Interaction = new TopLevel(this, "");
    }

    /// <summary>The running machine's evaluator, or else the program's.</summary>
    public static Evaluator Current =>
        Machine.Current.Evaluator
        ?? LazyInitializer.EnsureInitialized(ref ofProgram, () => new Evaluator(CompilerService.BesideProgram()));

    public TopLevel Interaction { get; }

    /// <summary>The environment of some import sets. They are checked when it is first used.</summary>
    public TopLevel Sealed(object importSets) =>
        new(this, Printer.Write(new Pair(Symbol.Intern("import"), importSets)));

    /// <summary>A thunk that evaluates <paramref name="datum"/>.</summary>
    public Procedure Compile(object datum, TopLevel environment)
    {
        using (gate.TakeTurn())
        {
            DeclareShared();
            var written = new WrittenDatum(datum, origin);
            var key = new CodeKey(environment.Imports, environment.IsSealed ? 0 : generation, origin, written.Text);
            if (cache.Find(key) is { } known)
            {
                return Link(known, written);
            }

            Reply reply = Ask(["compile", environment.Imports, Text(origin), written.Text], null, written);
            if (reply.Has(Part.MacrosDefined) && written.Unwritten.Count > 0)
            {
                foreach ((long place, object held) in written.Unwritten)
                {
                    heldByMacros[place] = held;
                }

                origin += written.Text.Length;
            }

            return Accept(reply, written, key);
        }
    }

    /// <summary>A thunk that evaluates one form of a file, or null if the file has too few.</summary>
    public Procedure? CompileFormOfFile(SchemeString path, long index, TopLevel environment)
    {
        using (gate.TakeTurn())
        {
            DeclareShared();
            if (!loading.TryGetValue(path, out Script? script))
            {
                string name = path.ToString();
                string[] found =
                    Ask("read", name, Path.IsPathRooted(name) ? "" : Environment.CurrentDirectory).Texts(Part.Text);
                loading.Add(path, script = new Script(found[0], found[1], name));
            }

            return index > script.LastIndex ? null : Accept(AskForForm(script, index, environment));
        }
    }

    /// <summary>A thunk that evaluates one form of a script in the interaction environment.</summary>
    public Procedure CompileFormOfScript(Script script, long index, out bool isLast)
    {
        using (gate.TakeTurn())
        {
            isLast = true;
            if (index == 0 && cache.Find(script.Key(generation)) is { } known)
            {
                return Link(known, null);
            }

            Procedure thunk = Accept(AskForForm(script, index, Interaction), null, script.Key(generation));
            isLast = index == script.LastIndex;
            if (isLast)
            {
                // A later call's limits shouldn't pay for this script.
                RunWaiting();
            }

            return thunk;
        }
    }

    /// <summary>Defines a variable of the interaction environment, whatever <c>define</c> means there.</summary>
    public void Define(Symbol name, object value)
    {
        using (gate.TakeTurn())
        {
            TopLevelVariable variable = Variable(name.Name);
            if (variable.DeclaredIn != generation)
            {
                Ask("declare", name.Name);
                variable.DeclaredIn = generation;
            }

            variable.Value = value;
        }
    }

    /// <summary>
    /// A thunk that evaluates a whole script in a scope of its own, inside the interaction environment.
    /// </summary>
    public Procedure CompilePatch(Script script)
    {
        using (gate.TakeTurn())
        {
            return Accept(Ask(["patch", script.Id], script));
        }
    }

    /// <summary>
    /// Lets evaluated code import the libraries of an assembly, and of those beside it that it needs.
    /// </summary>
    /// <param name="loaded">The host's own instance of the assembly, if it is known.</param>
    public void Reference(string path, byte[] image, Assembly? loaded)
    {
        using (gate.TakeTurn())
        {
            Inspect("reference", path, image);
            if (loaded is not null)
            {
                libraries.Share(loaded);
            }
        }
    }

    /// <summary>A thunk that starts the libraries of an assembly. No code can import them.</summary>
    public Procedure LoadApart(string path, byte[] image)
    {
        using (gate.TakeTurn())
        {
            Inspect("inspect", path, image);
            return new DelegateProcedure(StartAll(libraries.AddApart(image)));
        }

        static bool IsOfUsersLibrary(Type type) =>
            type.Namespace == "Feersum.Libraries"
            && !type.Name.StartsWith("(feersum snippet ", StringComparison.Ordinal);

        static Func<object[], object> StartAll(Assembly assembly) => _ =>
        {
            foreach (Type library in Array.FindAll(assembly.GetExportedTypes(), IsOfUsersLibrary))
            {
                RuntimeHelpers.RunClassConstructor(library.TypeHandle);
            }

            return Box.Unspecified;
        };
    }

    /// <summary>Replaces the compiler process now, if it has been lost.</summary>
    public void Recover()
    {
        if (compiler.IsLost)
        {
            using (gate.TakeTurn())
            {
                if (compiler.IsLost)
                {
                    compiler.Recover();
                }
            }
        }
    }

    /// <summary>A thunk that starts a library afresh from its source, and those that import it.</summary>
    public Procedure Reload(object library)
    {
        using (gate.TakeTurn())
        {
            return Accept(Ask("reload", Printer.Write(library)));
        }
    }

    /// <summary>What the compiler makes of a datum, as far as <paramref name="stage"/>: "expand" or "il".</summary>
    public string List(string stage, object datum)
    {
        using (gate.TakeTurn())
        {
            return Ask(stage, new WrittenDatum(datum, origin).Text).Text(Part.Text);
        }
    }

    /// <summary>Lets the user edit an input on the terminal. Null when they have no more.</summary>
    public string? ReadFromTerminal()
    {
        using (gate.TakeTurn())
        {
            // Until the user answers, no other thread could have a definition compiled.
            RunWaiting();
            Reply reply = Ask("edit");
            return reply.Has(Part.End) ? null : reply.Text(Part.Text);
        }
    }

    /// <summary>Ends a sandbox's evaluator, none of whose code may be running.</summary>
    public void Dispose()
    {
        using (gate.TakeTurn())
        {
            compiler.Dispose();
            cache.Clear();
            variables.Clear();
            heldByMacros.Clear();
            macros = null;
            waiting = new();
            EndContexts();
            libraries.Release();
        }
    }

    private static string Text(long number) => number.ToString(CultureInfo.InvariantCulture);

    /// <summary>
    /// The compiler gets the image itself, because the file may have changed by the time that a request is repeated.
    /// </summary>
    private void Inspect(string verb, string path, byte[] image)
    {
        foreach (string needed in Ask(verb, path, Convert.ToBase64String(image)).Texts(Part.Text))
        {
            Inspect("reference", needed, File.ReadAllBytes(needed));
        }

        libraries.NoteFile(path);
    }

    private Reply Ask(params string[] request) => Ask(request, null);

    private Reply Ask(string[] request, Script? script, WrittenDatum? written = null)
    {
        (WrittenDatum? outer, compiling) = (compiling, written);
        try
        {
            return Note(compiler.Ask(request, PerformMacroTask, script));
        }
        finally
        {
            compiling = outer;
            if (!compiler.IsBusy)
            {
                macros?.EndSessions();
            }
        }
    }

    private Reply Note(Reply reply)
    {
        foreach (byte[] image in reply.All(Part.Library))
        {
            libraries.Add(image);
            cache.Clear();
            EndContexts();
        }

        string[] standardNames = reply.Texts(Part.StandardName);
        for (int index = 0; index < standardNames.Length; index++)
        {
            StandardAssemblies.Offer(standardNames[index], reply.All(Part.StandardImage)[index]);
        }

        generation += reply.Has(Part.Changed) ? 1 : 0;
        if (reply.Has(Part.Library))
        {
            // Later forms may mean another library by the same name.
            RunWaiting();
        }

        reply.ThrowIfError();
        return reply;
    }

    private Reply AskForForm(Script script, long index, TopLevel environment)
    {
        Reply reply = Ask(["form", script.Id, environment.Imports, Text(index)], script);
        if (reply.Has(Part.End))
        {
            script.LastIndex = index;
        }

        return reply;
    }
}
