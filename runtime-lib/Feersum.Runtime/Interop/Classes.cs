using System;
using System.Reflection;
using System.Threading;

namespace Feersum.CompilerServices;

/// <summary>What the class of a <c>define-clr-class</c> calls. <c>src/7-emit/classes</c> shows its code.</summary>
public static class Classes
{
    /// <summary>A method sees the parameters of whoever calls it, so these callbacks have no origin.</summary>
    public static object BodiesOf(object procedures) =>
        Array.ConvertAll(Lists.ToArray(procedures, Site.None), each => new Callback((Procedure)each, origin: null));

    /// <summary>
    /// Runs the body of the class's library, or waits for the thread that is running it. Scheme code doesn't wait once
    /// the class is defined, since it may be a fiber that the body is waiting for.
    /// </summary>
    public static void Start(nint initialise, ref object? bodies)
    {
        if (bodies is null || Machine.Running is null)
        {
            Facades.Start(initialise);
        }
    }

    public static object Defined(object? bodies, string name) =>
        bodies ?? throw new InvalidOperationException($"the class {name} is used before its definition has run");

    public static Callback BodyAt(object bodies, int index) => ((Callback[])bodies)[index];

    public static void AddHandler(ref object? handlers, object? handler) =>
        Change(ref handlers, handler, Delegate.Combine);

    public static void RemoveHandler(ref object? handlers, object? handler) =>
        Change(ref handlers, handler, Delegate.Remove);

    /// <summary>Lets later forms find the assembly of a class that an evaluated form defines.</summary>
    public static void KeepEvaluated(object type)
    {
        Assembly assembly = ((Type)type).Assembly;
        CodeGroup.Of(assembly)?.Libraries.Share(assembly);
    }

    internal static bool IsOfScheme(Type? type) =>
        type?.GetMethod("<Install>", BindingFlags.NonPublic | BindingFlags.Static) is not null;

    private static void Change(ref object? handlers, object? handler, Func<Delegate?, Delegate?, Delegate?> change)
    {
        object? before;
        do
        {
            before = handlers;
        }
        while (Interlocked.CompareExchange(ref handlers, change((Delegate?)before, (Delegate?)handler), before)
            != before);
    }
}
