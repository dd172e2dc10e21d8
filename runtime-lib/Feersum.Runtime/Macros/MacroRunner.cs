using System;
using System.Collections.Generic;
using System.Reflection;
using System.Runtime.CompilerServices;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>What a message brings before its task or answer. <c>src/make/binding/session.rs</c> gives each.</summary>
internal enum Provision : byte
{
    End,
    StandardImage,
    Image,
    DotNet,
    Compiled,
    Evaluated,
    Ended,
}

/// <summary>Runs transformers for a compiler, wherever that is.</summary>
internal abstract class MacroRunner
{
    private readonly Dictionary<string, MacroSession> sessions = [];

    /// <summary>The values that every session sees, by their keys.</summary>
    private readonly Dictionary<string, MacroValue> lasting = [];

    /// <summary>What the first transformer to fail for an evaluated form threw.</summary>
    public Exception? FailureOfForm { get; set; }

    /// <summary>Performs the task in a message, and returns the last report.</summary>
    public byte[] Perform(byte[] message)
    {
        var task = new WireReader(message);
        return Perform(new Expansion(this, Accept(task)), task);
    }

    /// <summary>Makes a report in the middle of a task, and returns the compiler's answer.</summary>
    public WireReader Ask(WireWriter report)
    {
        var answer = new WireReader(Exchange(report.ToArray()));
        Accept(answer);
        return answer;
    }

    public object ValueOf(string key, MacroSession session)
    {
        MacroValue known = session.Values.GetValueOrDefault(key) ?? lasting[key];
        return known.Value ??= Call(known.Thunk ?? known.Find(session), []);
    }

    /// <summary>Forgets all but the lasting values, once the compiler has finished with its libraries.</summary>
    public void EndSessions()
    {
        foreach (MacroSession session in sessions.Values)
        {
            session.End();
        }

        sessions.Clear();
    }

    public abstract object Call(Procedure procedure, object[] arguments);

    /// <summary>Whether the compiler is to hear of it. Anything else ends the compiler's request.</summary>
    public abstract bool IsFailureOfMacro(Exception exception);

    protected virtual byte[] Perform(Expansion expansion, WireReader task) => expansion.Perform(task);

    protected abstract MacroSession NewSession(string name);

    protected abstract byte[] Exchange(byte[] report);

    /// <summary>The thunk in a reply of the compiler behind <c>eval</c>.</summary>
    protected virtual Procedure Link(byte[] reply) => throw new NotSupportedException();

    /// <summary>Told before code runs that may use .NET.</summary>
    protected virtual void ExpectDotNet()
    {
    }

    private MacroSession Accept(WireReader message)
    {
        (string name, bool isOfForm) = (message.Text(), message.Flag());
        if (!sessions.TryGetValue(name, out MacroSession? session))
        {
            sessions[name] = session = NewSession(name);
            session.IsOfForm = isOfForm;
        }

        for (Provision next; (next = (Provision)message.Number()) != Provision.End;)
        {
            if (next == Provision.StandardImage)
            {
                StandardAssemblies.Offer(new(message.Text(), message.Bytes()));
            }
            else if (next == Provision.Image)
            {
                session.Code.Offer(message.Text(), message.Bytes());
            }
            else if (next == Provision.DotNet)
            {
                ExpectDotNet();
            }
            else if (next == Provision.Ended)
            {
                sessions.Remove(message.Text(), out MacroSession? ended);
                ended?.End();
            }
            else if (next == Provision.Compiled)
            {
                (isOfForm ? lasting : session.Values).TryAdd(
                    message.Text(), new MacroValue(message.Text(), message.Text()));
            }
            else
            {
                (message.Flag() ? lasting : session.Values)[message.Text()] =
                    new MacroValue("", "") { Thunk = Link(message.Bytes()) };
            }
        }

        return session;
    }
}

/// <summary>A transformer or a property. It is evaluated when it is first needed.</summary>
/// <param name="library">The class of a library whose variable <c>value</c> holds a thunk for it.</param>
internal sealed unsafe class MacroValue(string assembly, string library)
{
    public Procedure? Thunk { get; init; }

    public object? Value { get; set; }

    public Procedure Find(MacroSession session)
    {
        // `GetType` would have the JIT compile a parser of type names.
        Type[] types = session.Load(new AssemblyName { Name = assembly }).GetExportedTypes();
        Type type = Array.Find(types, each => each.Name == library)!;
        RuntimeHelpers.RunClassConstructor(type.TypeHandle);
        return (Procedure)((delegate*<object>)type.GetMethod("get:value")!.MethodHandle.GetFunctionPointer())();
    }
}
