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
/// it, and a session of the compiler. Evaluators share nothing, and any thread may use one.
/// </summary>
internal sealed partial class Evaluator : IDisposable
{
    private static Evaluator? ofProgram;

    private readonly Gate gate = new();
    private readonly CompilerSession compiler;
    private readonly LibraryContext libraries;
    private readonly CodeCache cache = new();

    /// <summary>It has a lock of its own, so that a host can find one while another thread compiles.</summary>
    private readonly Dictionary<string, TopLevelVariable> variables = [];

    /// <summary>The text that each call of <c>load</c> has read, by its path.</summary>
    private readonly ConditionalWeakTable<SchemeString, SourceText> loading = [];

    /// <summary>The objects with no written form that macros may hold, by place.</summary>
    private readonly Dictionary<long, object> heldByMacros = [];

    /// <summary>The place at which a datum starts, which is past all of <see cref="heldByMacros"/>.</summary>
    private long origin;

    /// <summary>Counts the changes to what the interaction environment's names mean.</summary>
    private long generation;

    /// <param name="owner">The sandbox that all of the code belongs to, if any.</param>
    public Evaluator(CompilerSession compiler, Sandbox? owner = null)
        : this(compiler, new LibraryContext(owner))
    {
    }

    public Evaluator(CompilerSession compiler, LibraryContext libraries)
    {
        (this.compiler, this.libraries, space) = (compiler, libraries, new(libraries));
        Interaction = new TopLevel(this, "");
        compiler.Listener = Note;
    }

    /// <summary>The running machine's evaluator, or else the program's.</summary>
    public static Evaluator Current =>
        Machine.Current.Evaluator
        ?? LazyInitializer.EnsureInitialized(ref ofProgram, () => new Evaluator(CompilerSession.BesideProgram()));

    public TopLevel Interaction { get; }

    /// <summary>The memory that its session holds in the compiler.</summary>
    public long CompilerBytes { get; private set; }

    public bool IsConnected => compiler.IsConnected;

    /// <summary>The environment of some import sets. They are checked when it is first used.</summary>
    public TopLevel Sealed(object importSets) =>
        new(this, Printer.Write(new Pair(Symbol.Intern("import"), importSets)));

    /// <summary>A thunk that evaluates <paramref name="datum"/>.</summary>
    public Procedure Compile(object datum, TopLevel environment)
    {
        using (gate.TakeTurn())
        {
            TellNews();
            return CompileDatum(datum, environment);
        }
    }

    /// <summary>A thunk that evaluates one form of a file, or null if the file has too few.</summary>
    public Procedure? CompileFormOfFile(SchemeString path, long index, TopLevel environment)
    {
        using (gate.TakeTurn())
        {
            TellNews();
            if (!loading.TryGetValue(path, out SourceText? script))
            {
                string name = path.ToString();
                string[] found =
                    Ask("read", name, Path.IsPathRooted(name) ? "" : Environment.CurrentDirectory).Texts(Part.Text);
                loading.Add(path, script = new SourceText(found[0], found[1], name));
            }

            return index > script.LastIndex ? null : Accept(AskForForm(script, index, environment));
        }
    }

    /// <summary>A thunk that evaluates one form of a script in the interaction environment.</summary>
    public Procedure CompileFormOfScript(SourceText script, long index, out bool isLast)
    {
        using (gate.TakeTurn())
        {
            TellNews();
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

    /// <summary>
    /// A thunk that evaluates a whole script in a scope of its own, inside the interaction environment.
    /// </summary>
    public Procedure CompilePatch(SourceText script)
    {
        using (gate.TakeTurn())
        {
            TellNews();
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
            return new DelegateProcedure(StartAll(CodeGroup.LoadAlone(libraries, image)));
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

    /// <summary>Begins its session now, or moves that to a new process if the compiler has died.</summary>
    public void Connect()
    {
        using (gate.TakeTurn())
        {
            if (!compiler.IsBusy)
            {
                compiler.Settle();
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

    /// <summary>Lets go of the code that only a cache keeps. Any thread may do so at any time.</summary>
    /// <returns>Whether there was more than a little.</returns>
    public bool DropUnusedCode()
    {
        bool wasMuch = cache.IsLarge || space.IsLarge;
        cache.Clear();
        space.Clear();
        return wasMuch;
    }

    /// <summary>Ends a sandbox's evaluator. Code that is still running is about to be stopped.</summary>
    public void Dispose()
    {
        using (gate.TakeState())
        {
            compiler.Dispose();
            lock (variables)
            {
                variables.Clear();
            }

            heldByMacros.Clear();
            news.Clear();
            macros?.EndSessions();
            (macros, waiting) = (null, new());
            _ = DropUnusedCode();
            libraries.Clear();
        }
    }

    private static string Text(long number) => number.ToString(CultureInfo.InvariantCulture);

    /// <summary>
    /// The compiler gets the image itself, because the file may have changed by the time that a request is repeated.
    /// </summary>
    private void Inspect(string verb, string path, byte[] image)
    {
        Reply reply = Ask(verb, path, Convert.ToBase64String(image));
        if (Array.Find(reply.Libraries(), library => !libraries.Add(library)) is { } other)
        {
            throw Site.None.Error($"cannot use {path}: a script has brought another assembly named {other.Name}");
        }

        foreach (string needed in reply.Texts(Part.Text))
        {
            Inspect("reference", needed, File.ReadAllBytes(needed));
        }

        libraries.NoteFile(path);
    }

    private Thunk CompileDatum(object datum, TopLevel environment)
    {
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

    private Reply Ask(params string[] request) => Ask(request, null);

    private Reply Ask(string[] request, SourceText? script, WrittenDatum? written = null)
    {
        (WrittenDatum? outer, compiling) = (compiling, written);
        try
        {
            Reply reply = compiler.Ask(request, PerformMacroTask, script);
            reply.ThrowIfError();
            return reply;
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

    private void Note(Reply reply)
    {
        if (reply.Has(Part.Library))
        {
            Array.ForEach(reply.Libraries(), library => libraries.Add(library));
            cache.Clear();

            // Later forms may mean another library by the same name.
            waiting = new();
        }

        if (reply.Has(Part.Changed))
        {
            Array.ForEach(reply.Texts(Part.Declared), name => Variable(name).IsVisible = true);
            Array.ForEach(reply.Texts(Part.Hidden), name => Variable(name).IsVisible = false);
        }

        if (reply.Has(Part.Weight) && libraries.Owner is { } owner)
        {
            long before = CompilerBytes;
            CompilerBytes = long.Parse(reply.Text(Part.Weight), CultureInfo.InvariantCulture);
            owner.NoteMemoryOutsideHeap(Math.Max(CompilerBytes - before, 0));
        }

        generation += reply.Has(Part.Changed) ? 1 : 0;
    }

    private Reply AskForForm(SourceText script, long index, TopLevel environment)
    {
        Reply reply = Ask(["form", script.Id, environment.Imports, Text(index)], script);
        if (reply.Has(Part.End))
        {
            script.LastIndex = index;
        }

        return reply;
    }
}
