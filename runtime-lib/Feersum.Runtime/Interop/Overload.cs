using System;
using System.Reflection;

namespace Feersum;

/// <summary>One of the things that a member's name may call: a method, a constructor, or a use of a field.</summary>
internal sealed class Overload
{
    private Func<object?[], object?>? invoke;

    public Overload(Signature signature, Func<object?[], object?> invoke) => (Signature, this.invoke) = (signature, invoke);

    /// <param name="type">The type that was imported, which may inherit the method.</param>
    public Overload(MethodBase method, Type type)
    {
        Method = method;
        HasReceiver = method is MethodInfo { IsStatic: false };
        Signature declared = Signature.Of(method, HasReceiver ? type : null);
        Signature = new(Array.ConvertAll(declared.Formals, formal => formal.WithoutSpan()), declared.Result);
        WritesJson = JsonDatum.IsTakenBy(method);
        TakesSpans = !Signature.Formals.AsSpan().SequenceEqual(declared.Formals);
    }

    public Signature Signature { get; }

    public MethodBase? Method { get; }

    public bool HasReceiver { get; init; }

    /// <summary>Whether its signature has arrays or strings in place of spans.</summary>
    public bool TakesSpans { get; }

    /// <summary>Whether it serializes the object that it is given.</summary>
    public bool WritesJson { get; }

    /// <summary>Whether its result reaches Scheme unconverted.</summary>
    public bool KeepsResult { get; init; }

    public Type[] TypeParameters => Method is { IsGenericMethodDefinition: true } ? Method.GetGenericArguments() : [];

    public static Overload Of(Delegate function)
    {
        MethodInfo method = function.GetType().GetMethod("Invoke")!;
        var invoker = MethodInvoker.Create(method);
        return new(Signature.Of(method), arguments => invoker.Invoke(function, arguments.AsSpan()));
    }

    /// <summary>Null if the types break a constraint.</summary>
    public Overload? Instantiate(Type[] typeArguments)
    {
        try
        {
            return new Overload(((MethodInfo)Method!).MakeGenericMethod(typeArguments), HasReceiver ? Signature.Formals[0].Type : Method!.DeclaringType!);
        }
        catch (ArgumentException)
        {
            return null;
        }
    }

    /// <summary>Leaves the <c>out</c> and <c>ref</c> parameters in <paramref name="arguments"/>.</summary>
    public object? Invoke(object?[] arguments) => (invoke ??= Invoker())(arguments);

    private Func<object?[], object?> Invoker()
    {
        if (TakesSpans)
        {
            return Forwarders.To(Method!, isVirtual: true);
        }

        if (Method is ConstructorInfo info)
        {
            var constructor = ConstructorInvoker.Create(info);
            return arguments => constructor.Invoke(arguments.AsSpan());
        }

        var method = MethodInvoker.Create(Method!);
        return HasReceiver ? arguments => method.Invoke(arguments[0], arguments.AsSpan(1)) : arguments => method.Invoke(null, arguments.AsSpan());
    }
}
