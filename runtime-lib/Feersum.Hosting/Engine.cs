using System;
using System.IO;
using System.Reflection;
using System.Threading;
using Feersum.CompilerServices;

namespace Feersum.Hosting;

/// <summary>
/// A Scheme top level inside a .NET application, with its own libraries, ports, permissions and limits.
/// </summary>
/// <remarks>
/// Any method that runs Scheme throws <see cref="SchemeException"/> for an error in it, and
/// <see cref="LimitException"/> or <see cref="OperationCanceledException"/> if it is stopped.
/// An engine has a compiler process, so dispose of it.
/// </remarks>
public sealed partial class Engine : IDisposable
{
    /// <summary>What messages and backtraces call text that has no file.</summary>
    private const string TextName = "script";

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
        try
        {
            // This also waits for the compiler and warms the path of a call, which no call's limits should pay for.
            sandbox.EnterUnlimited(machine =>
                Evaluate(machine, new Script(TextName, "(import (feersum builtin overrides)) (list)")));
        }
        catch
        {
            sandbox.Dispose();
            throw;
        }
    }

    private Evaluator Evaluator => sandbox.Evaluator;

    /// <summary>Evaluates the forms of <paramref name="source"/> in order, and returns the value of the last.</summary>
    public object Eval(string source, CancellationToken cancellation = default)
    {
        ArgumentNullException.ThrowIfNull(source);
        return Result(machine => Evaluate(machine, new Script(TextName, source)), cancellation);
    }

    /// <summary>As <see cref="Eval"/>, with the result converted by <see cref="Conversions.FromScheme{T}"/>.</summary>
    public T Eval<T>(string source, CancellationToken cancellation = default) =>
        Conversions.FromScheme<T>(Eval(source, cancellation));

    /// <summary>As <see cref="Eval"/>, for a file. The host reads it, so this takes no permission.</summary>
    public object EvalFile(string path, CancellationToken cancellation = default)
    {
        var script = new Script(Path.GetFullPath(path), File.ReadAllText(path));
        return Result(machine => Evaluate(machine, script), cancellation);
    }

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

        Symbol variable = Name(name);
        Prepare(() => Evaluator.Define(variable, converted));
    }

    /// <summary>Defines a top-level variable as a procedure that calls <paramref name="function"/>.</summary>
    public void Define(string name, Delegate? function) => Define(name, (object?)function);

    /// <summary>The value of a top-level or imported variable.</summary>
    public object Get(string name) => Result(machine => Evaluate(machine, Name(name)), CancellationToken.None);

    /// <summary>
    /// As <see cref="Get"/>, converted by <see cref="Conversions.FromScheme{T}"/>. Each call of a delegate is a call of
    /// the engine.
    /// </summary>
    public T Get<T>(string name) => Conversions.FromScheme<T>(Get(name));

    /// <summary>
    /// Calls the procedure that a variable holds, with arguments converted by
    /// <see cref="Conversions.ToScheme(object)"/>.
    /// </summary>
    public object Call(string name, params object?[] arguments) => Call(name, arguments, CancellationToken.None);

    /// <inheritdoc cref="Call(string, object[])"/>
    public object Call(string name, object?[] arguments, CancellationToken cancellation)
    {
        object[] converted = Conversions.ToArguments(arguments!);
        return Result(machine => machine.Run(ExpectProcedure(machine, name), converted), cancellation);
    }

    /// <summary>
    /// As <see cref="Call(string, object[])"/>, with the result converted by <see cref="Conversions.FromScheme{T}"/>.
    /// </summary>
    public T Call<T>(string name, params object?[] arguments) => Call<T>(name, arguments, CancellationToken.None);

    /// <inheritdoc cref="Call{T}(string, object[])"/>
    public T Call<T>(string name, object?[] arguments, CancellationToken cancellation) =>
        Conversions.FromScheme<T>(Call(name, arguments, cancellation));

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
        Patch(
            machine => Run(machine, budget => Evaluator.CompilePatch(new Script(TextName, source)).Call0(budget)),
            cancellation);
    }

    /// <summary>
    /// As <see cref="Override"/>, for the libraries of a compiled assembly. Its file may then be replaced, and applied
    /// again.
    /// </summary>
    public void OverrideFromAssembly(string assemblyPath, CancellationToken cancellation = default)
    {
        Procedure? start = null;
        byte[] image = File.ReadAllBytes(assemblyPath);
        Prepare(() => start = Evaluator.LoadApart(Path.GetFullPath(assemblyPath), image));
        Patch(machine => machine.Run(start!, []), cancellation);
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

    /// <summary>
    /// Stops any calls that are running, ends the compiler, closes the script's files and lets its code be unloaded.
    /// </summary>
    public void Dispose() => sandbox.Dispose();

    private static Symbol Name(string name)
    {
        ArgumentNullException.ThrowIfNull(name);
        return Symbol.Intern(name);
    }

    private static object List(params object[] items) => Lists.FromArray(items);

    /// <summary>Runs .NET code on a machine, which makes its errors Scheme's.</summary>
    private static object Run(Machine machine, Func<int, object?> step) => machine.Run(new Work(step), []);

    private object Result(Func<Machine, object> call, CancellationToken cancellation) =>
        Conversions.ToHost(sandbox.Enter(call, cancellation));

    private void Reference(string path, Assembly? loaded)
    {
        byte[] image = File.ReadAllBytes(path);
        Prepare(() => Evaluator.Reference(Path.GetFullPath(path), image, loaded));
    }

    private void Prepare(Action action) => sandbox.EnterUnlimited(machine => Run(machine, _ =>
    {
        action();
        return Box.Unspecified;
    }));

    private object Evaluate(Machine machine, object datum) =>
        Run(machine, budget => Evaluator.Compile(datum, Evaluator.Interaction).Call0(budget));

    /// <summary>Each form runs before the next is compiled, as under <c>load</c>.</summary>
    private object Evaluate(Machine machine, Script script)
    {
        object result = Box.Unspecified;
        bool isLast = false;
        for (long index = 0; !isLast; index++)
        {
            result = Run(machine, budget => Evaluator.CompileFormOfScript(script, index, out isLast).Call0(budget));
        }

        return result;
    }

    private Procedure ExpectProcedure(Machine machine, string name) =>
        Evaluate(machine, Name(name)) as Procedure
        ?? throw new ArgumentException($"{name} is not a procedure.", nameof(name));

    private void Patch(Func<Machine, object> define, CancellationToken cancellation) => sandbox.Enter(
        machine =>
        {
            var patch = sandbox.Overrides.Collect(() => define(machine));
            foreach (Override replacement in patch)
            {
                // A library's procedures are known once it has started, which any form in an environment of it sees to.
                if (!sandbox.Overrides.Knows(replacement.Name))
                {
                    Run(machine, budget =>
                        Evaluator.Compile(Box.False, Evaluator.Sealed(List(replacement.Library))).Call0(budget));
                }
            }

            return Run(machine, _ => sandbox.Overrides.Apply(patch));
        },
        cancellation);
}
