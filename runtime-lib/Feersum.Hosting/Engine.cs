using System;
using System.IO;
using System.Reflection;
using System.Runtime.ExceptionServices;
using System.Threading;
using Feersum.CompilerServices;

namespace Feersum.Hosting;

/// <summary>
/// A Scheme top level inside a .NET application, with its own libraries, ports, permissions and limits.
/// </summary>
/// <remarks>
/// Any method that runs Scheme throws <see cref="SchemeException"/> for an error in it, and
/// <see cref="LimitException"/> or <see cref="OperationCanceledException"/> if it is stopped.
/// </remarks>
public sealed partial class Engine : IDisposable
{
    /// <summary>What messages and backtraces call text that has no file.</summary>
    private const string TextName = "script";

    // Whether the JIT has compiled the paths of a call and of a request, which no call's limits should pay for.
    private static bool isRuntimeWarm;
    private static bool isCompilerWarm;

    private readonly EngineSandbox sandbox;

    public Engine()
        : this(new EngineOptions())
    {
    }

    public Engine(EngineOptions options)
    {
        ArgumentNullException.ThrowIfNull(options);
        options.Validate();
        sandbox = new EngineSandbox(options);
        if (!isRuntimeWarm)
        {
            sandbox.RunUnlimited(() => isRuntimeWarm = true);
        }
    }

    ~Engine() => sandbox?.Abandon();

    private Evaluator Evaluator => sandbox.Evaluator;

    /// <summary>
    /// For a host that has its own <see cref="ExceptionHandling.SetUnhandledExceptionHandler"/>. If a script caused the
    /// exception, this writes it to its engine's <see cref="EngineOptions.Error"/> and returns true.
    /// </summary>
    public static bool TryReportUnhandled(Exception exception) => UnhandledFailures.Report(exception);

    /// <summary>Evaluates the forms of <paramref name="source"/> in order, and returns the value of the last.</summary>
    public object Eval(string source, CancellationToken cancellation = default) =>
        Conversions.ToHost(Perform(Evaluating(source), cancellation));

    /// <summary>As <see cref="Eval"/>, with the result converted by <see cref="Conversions.FromScheme{T}"/>.</summary>
    public T Eval<T>(string source, CancellationToken cancellation = default) =>
        Convert<T>(Perform(Evaluating(source), cancellation));

    /// <summary>As <see cref="Eval"/>, for a file. The host reads it, so this takes no permission.</summary>
    public object EvalFile(string path, CancellationToken cancellation = default) =>
        Conversions.ToHost(Perform(Evaluating(File.ReadAllText(path), Path.GetFullPath(path)), cancellation));

    /// <summary>
    /// Checks and compiles a text, with this engine's imports and macros. It runs none of the text but its macros, and
    /// leaves the engine as it was.
    /// </summary>
    /// <param name="name">
    /// What errors call the text. If it is a path, the text's includes start from its folder.
    /// </param>
    /// <exception cref="SchemeException">It has errors, which are the
    /// <see cref="SchemeException.Diagnostics"/>.</exception>
    public Script Compile(string source, string name = TextName, CancellationToken cancellation = default)
    {
        ArgumentNullException.ThrowIfNull(source);
        ArgumentException.ThrowIfNullOrEmpty(name);
        ReadyCompiler();
        (WholeText? code, SchemeDiagnostic[] warnings) = (null, []);
        Perform(new Work(() => (code, warnings) = Evaluator.CompileWhole(new(name, source, name))), cancellation);
        return new(name, code!, warnings);
    }

    /// <summary>Runs a script as <see cref="Eval"/> would its text, but with no compiling.</summary>
    public object Run(Script script, CancellationToken cancellation = default) =>
        Conversions.ToHost(Perform(Running(script), cancellation));

    /// <summary>As <see cref="Run"/>, with the result converted by <see cref="Conversions.FromScheme{T}"/>.</summary>
    public T Run<T>(Script script, CancellationToken cancellation = default) =>
        Convert<T>(Perform(Running(script), cancellation));

    /// <summary>
    /// Defines a top-level variable as a value, converted by <see cref="Conversions.ToScheme(object)"/>.
    /// </summary>
    public void Define(string name, object? value)
    {
        object converted = Conversions.ToScheme(value);
        if (value is Delegate function && converted is DelegateProcedure)
        {
            converted = new DelegateProcedure(function, name);
        }

        ArgumentNullException.ThrowIfNull(name);
        sandbox.RequireUsable();
        Evaluator.Define(name, sandbox.Import(converted));
    }

    /// <summary>Defines a top-level variable as a procedure that calls <paramref name="function"/>.</summary>
    public void Define(string name, Delegate? function) => Define(name, (object?)function);

    /// <summary>The value of a top-level or imported variable.</summary>
    public object Get(string name) => Conversions.ToHost(sandbox.Export(ValueOf(name)));

    /// <summary>
    /// As <see cref="Get"/>, converted by <see cref="Conversions.FromScheme{T}"/>. Each call of a delegate is a call of
    /// the engine.
    /// </summary>
    public T Get<T>(string name) => Convert<T>(ValueOf(name));

    /// <summary>
    /// Calls the procedure that a variable holds, with arguments converted by
    /// <see cref="Conversions.ToScheme(object)"/>.
    /// </summary>
    public object Call(string name, params object?[] arguments) => Call(name, arguments, CancellationToken.None);

    /// <inheritdoc cref="Call(string, object[])"/>
    public object Call(string name, object?[] arguments, CancellationToken cancellation) =>
        Conversions.ToHost(Perform(Calling(name, arguments, cancellation), cancellation));

    /// <summary>
    /// As <see cref="Call(string, object[])"/>, with the result converted by <see cref="Conversions.FromScheme{T}"/>.
    /// </summary>
    public T Call<T>(string name, params object?[] arguments) => Call<T>(name, arguments, CancellationToken.None);

    /// <inheritdoc cref="Call{T}(string, object[])"/>
    public T Call<T>(string name, object?[] arguments, CancellationToken cancellation) =>
        Convert<T>(Perform(Calling(name, arguments, cancellation), cancellation));

    /// <summary>Imports a library, or any import set, such as <c>(prefix (pricing rules) rules:)</c>.</summary>
    public void Import(string importSet, CancellationToken cancellation = default) =>
        Eval($"(import {importSet})", cancellation);

    /// <summary>
    /// Lets the libraries of a compiled assembly be imported, and those of the assemblies beside it that it needs.
    /// The engine has its own instance of each, which is not the one behind the assembly's static classes.
    /// The types of an assembly that has no libraries are the host's, and can be imported with
    /// <see cref="Permissions.Clr"/>.
    /// </summary>
    public void Reference(string assemblyPath) => Reference(assemblyPath, loaded: null);

    /// <inheritdoc cref="Reference(string)"/>
    public void Reference(Assembly assembly)
    {
        ArgumentNullException.ThrowIfNull(assembly);
        Reference(
            assembly.Location is ""
                ? throw new ArgumentException($"{assembly.GetName().Name} has no file.", nameof(assembly))
                : assembly.Location,
            assembly);
    }

    /// <summary>
    /// Evaluates <paramref name="source"/> in a scope of its own, and then applies its <c>define-override</c> forms:
    /// all of them, or after an error none.
    /// </summary>
    public void Override(string source, CancellationToken cancellation = default)
    {
        ArgumentNullException.ThrowIfNull(source);
        Patch(new Work(budget => Evaluator.CompilePatch(new(TextName, source)).Call0(budget)), cancellation);
    }

    /// <summary>
    /// As <see cref="Override"/>, for the libraries of a compiled assembly. Its file may then be replaced, and applied
    /// again.
    /// </summary>
    public void OverrideFromAssembly(string assemblyPath, CancellationToken cancellation = default)
    {
        Procedure? start = null;
        byte[] image = File.ReadAllBytes(assemblyPath);
        sandbox.RunUnlimited(() => start = Evaluator.LoadApart(Path.GetFullPath(assemblyPath), image));
        Patch(start!, cancellation);
    }

    /// <summary>Undoes every override.</summary>
    public void Restore() => sandbox.Overrides.Restore();

    /// <summary>Undoes the override of one procedure, if it has one.</summary>
    /// <param name="library">Its library's name, such as <c>(pricing rules)</c>.</param>
    /// <exception cref="ArgumentException">No library that has started has such an overridable procedure.</exception>
    public void Restore(string library, string name)
    {
        if (!sandbox.Overrides.Restore(new OverrideName(library, name)))
        {
            throw new ArgumentException($"{library} has no overridable procedure {name}.", nameof(name));
        }
    }

    /// <summary>Stops any calls and fibers that are running, closes the script's files and frees its memory.</summary>
    public void Dispose()
    {
        sandbox.Dispose();
        GC.SuppressFinalize(this);
    }

    private object Perform(Procedure thunk, CancellationToken cancellation)
    {
        object result = sandbox.Run(thunk, cancellation);
        GC.KeepAlive(this);
        return result;
    }

    private T Convert<T>(object value) =>
        (T)sandbox.Convert(value, static each => Conversions.FromScheme<T>(Conversions.ToHost(each)))!;

    /// <summary>To start the compiler can take longer than a call may.</summary>
    private void ReadyCompiler()
    {
        if (!Evaluator.IsConnected)
        {
            sandbox.RunUnlimited(Evaluator.Connect);
        }

        if (!isCompilerWarm)
        {
            using var spare = new EngineSandbox(new() { CompilerPath = sandbox.Options.CompilerPath });
            spare.Run(new Forms(spare.Evaluator, new(TextName, "(map list '(1))")), CancellationToken.None);
            isCompilerWarm = true;
        }
    }

    private Forms Evaluating(string source, string path = TextName)
    {
        ArgumentNullException.ThrowIfNull(source);
        ReadyCompiler();
        return new(Evaluator, new HostText(path, source));
    }

    private Work Running(Script script)
    {
        ArgumentNullException.ThrowIfNull(script);
        return new(budget => Evaluator.Link(script.Code).Call0(budget));
    }

    private Work Calling(string name, object?[] arguments, CancellationToken cancellation)
    {
        object[] converted = Array.ConvertAll(Conversions.ToArguments(arguments!), sandbox.Import);
        Procedure procedure = sandbox.Import(ValueOf(name, cancellation)) as Procedure
            ?? throw new ArgumentException($"{name} is not a procedure.", nameof(name));
        return new(budget => procedure.Apply(converted, budget));
    }

    /// <summary>Only the compiler knows the imports, and a name may be a macro that runs code.</summary>
    private object ValueOf(string name, CancellationToken cancellation = default)
    {
        ArgumentNullException.ThrowIfNull(name);
        sandbox.RequireUsable();
        TopLevelVariable? own = Evaluator.OwnVariable(name);
        if (own?.Value is { } value)
        {
            return value;
        }

        if (own is not null)
        {
            return Perform(new Work(_ => EvalPrimitives.Read(own, Site.None)), cancellation);
        }

        ReadyCompiler();
        return Perform(Evaluating(Symbol.Intern(name), Evaluator.Interaction), cancellation);
    }

    private Work Evaluating(object datum, TopLevel environment) =>
        new(budget => Evaluator.Compile(datum, environment).Call0(budget));

    private void Reference(string path, Assembly? loaded)
    {
        byte[] image = File.ReadAllBytes(path);
        sandbox.RunUnlimited(() => Evaluator.Reference(Path.GetFullPath(path), image, loaded));
    }

    /// <summary>Its steps are nested calls, so they have one call's limits.</summary>
    private void Patch(Procedure define, CancellationToken cancellation)
    {
        void Apply()
        {
            var patch = sandbox.Overrides.Collect(() => Perform(define, CancellationToken.None));
            foreach (Override replacement in patch.FindAll(each => !sandbox.Overrides.Knows(each.Name)))
            {
                // A library's procedures are known once it has started, which any form in an environment of it sees to.
                TopLevel environment = Evaluator.Sealed(new Pair(replacement.Library, Box.Null));
                Perform(Evaluating(Box.False, environment), CancellationToken.None);
            }

            sandbox.Overrides.Apply(patch);
        }

        ReadyCompiler();
        Perform(new Work(Apply), cancellation);
    }
}
