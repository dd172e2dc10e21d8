using System;
using System.Runtime.CompilerServices;
using System.Threading;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>What a primitive may need from outside the program.</summary>
[Flags]
internal enum Access
{
    ReadFiles = 1,
    WriteFiles = 2,

    /// <summary>Environment variables and the command line.</summary>
    Environment = 4,
    Exit = 8,
    Clr = 16,

    /// <summary>The REPL, which takes over the terminal and Ctrl-C.</summary>
    Terminal = 32,
}

/// <summary>What stands in for the process, for the code of a machine that is not the process's own program.</summary>
internal abstract class Sandbox
{
    /// <summary>Whether the process has ever had one. Until then there is no need to look.</summary>
    private static bool isAny;

    protected Sandbox() => isAny = true;

    /// <summary>The running machine's. Without one, code has the process to itself.</summary>
    public static Sandbox? Current => isAny ? Machine.Running?.Sandbox : null;

    public abstract TextualInputPort Input { get; }

    public abstract TextualOutputPort Output { get; }

    public abstract TextualOutputPort Error { get; }

    public virtual Evaluator? Evaluator => null;

    /// <summary>
    /// The parts of .NET that the code may use, if it lacks <see cref="Access.Clr"/> and may use any.
    /// </summary>
    public Grants? Grants { get; protected init; }

    /// <summary>What the code has set each current port to, by descriptor.</summary>
    public object?[] ChosenPorts { get; } = new object?[3];

    public OpenPorts Files { get; } = new();

    public ObjectLocks Locks => LazyInitializer.EnsureInitialized(ref field, static () => new());

    public Overrides Overrides { get; } = new();

    /// <summary>Its own values of the standard libraries' variables. Null if it uses those of the process.</summary>
    public virtual SandboxValues? Values => field ?? LazyInitializer.EnsureInitialized(ref field, static () => new());

    /// <summary>Throws unless the running code may have <paramref name="access"/>.</summary>
    /// <param name="subject">The file or the environment variable that is to be read, if it is just one.</param>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static void Demand(Access access, Site site, SchemeString? subject = null)
    {
        if (isAny)
        {
            DemandOfCurrent(access, site, subject);
        }
    }

    /// <summary>Runs one of the sandbox's own procedures for .NET code that is outside it.</summary>
    public virtual object Call(Procedure procedure, object[] arguments, CallbackOrigin? origin) =>
        throw new NotSupportedException();

    /// <summary>A value as code outside the sandbox is to have it.</summary>
    public virtual object Export(object value) => value;

    /// <summary>Undoes <see cref="Export"/>.</summary>
    public object Import(object value) =>
        value is SandboxedProcedure given && given.Owner == this ? given.Inner : value;

    /// <summary>Converts one of its values for .NET, which takes long if parts of the value are shared.</summary>
    public virtual object? Convert(object value, Func<object, object?> convert) => convert(value);

    /// <summary>A delegate for an exported procedure that is quicker than the usual kind, if there is one.</summary>
    public virtual Delegate? QuickDelegate(SandboxedProcedure procedure, Type type) => null;

    /// <summary>Hears of an exception that is about to reach .NET code because of the sandbox's.</summary>
    public virtual void NoteFailure(Exception exception)
    {
    }

    /// <summary>Hears that its code or its session of the compiler has grown.</summary>
    public virtual void NoteMemoryOutsideHeap(long bytes)
    {
    }

    /// <summary>Gives what can stop a new fiber of the sandbox's, which lasts until <see cref="EndFiber"/>.</summary>
    /// <param name="maker">What can stop the code that the fiber comes from.</param>
    public virtual Interrupts? BeginFiber(Suspendable fiber, Interrupts? maker) => maker;

    /// <summary>Gives the failure of any last work that the sandbox does for the fiber.</summary>
    public virtual Exception? EndFiber(Interrupts? interrupts) => null;

    /// <summary>Whether Scheme handlers get to see what a primitive threw. If not, it ends the machine.</summary>
    public virtual bool Raises(Exception exception) => true;

    /// <summary>Hears that a parameter is about to be set where no <c>parameterize</c> has bound it.</summary>
    public virtual void BeforeSetting(Parameter parameter)
    {
    }

    /// <summary>The exception that ends the running call, in place of the process.</summary>
    public abstract Exception Exit(int code);

    protected abstract void Admit(Access access, Site site, SchemeString? subject);

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static void DemandOfCurrent(Access access, Site site, SchemeString? subject) =>
        Current?.Admit(access, site, subject);
}
