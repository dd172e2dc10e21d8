using System;
using System.Reflection;
using System.Runtime.CompilerServices;

namespace Feersum;

/// <summary>One of the things that a member's name may call: a method, a constructor, or a use of a field.</summary>
internal sealed class Overload
{
    private Func<object?[], object?>? invoke;

    public Overload(Signature signature, Type? owner, Func<object?[], object?> invoke) =>
        (Signature, Owner, this.invoke) = (signature, owner, invoke);

    /// <param name="type">The type that was imported, which may inherit the method.</param>
    public Overload(MethodBase method, Type type)
    {
        (Method, Owner) = (method, type);
        HasReceiver = method is MethodInfo { IsStatic: false };
        Signature declared = Signature.Of(method, HasReceiver ? type : null);
        Signature = new(Array.ConvertAll(declared.Formals, formal => formal.WithoutSpan()), declared.Result);
        WritesJson = JsonDatum.IsTakenBy(method);
        TakesSpans = !Signature.Formals.AsSpan().SequenceEqual(declared.Formals);
    }

    public Signature Signature { get; }

    /// <summary>The type that must be exposed for a sandbox to call it. Null if it needs no grant.</summary>
    public Type? Owner { get; private set; }

    public MethodBase? Method { get; }

    public FieldInfo? Field { get; init; }

    public bool HasReceiver { get; init; }

    /// <summary>Whether just this method is called, even if the object's class overrides it.</summary>
    public bool SkipsOverrides { get; init; }

    /// <summary>Whether its signature has arrays or strings in place of spans.</summary>
    public bool TakesSpans { get; }

    /// <summary>Whether it serializes the object that it is given.</summary>
    public bool WritesJson { get; }

    /// <summary>Whether its result reaches Scheme unconverted.</summary>
    public bool KeepsResult { get; init; }

    /// <summary>Whether it is granted only to be read, and so gives nothing through which to write.</summary>
    public bool IsReadOnly { get; private set; }

    /// <summary>Whether its result may be an array, of which Scheme must then be given a copy.</summary>
    public bool CopiesArrays =>
        IsReadOnly
        && (Signature.Result.IsByRef ? Signature.Result.GetElementType()! : Signature.Result) is var type
        && (type.IsArray || type.IsInterface || type.IsAssignableFrom(typeof(Array)));

    /// <summary>The type of the <see cref="Variable"/> that it reads, if it reads one that can be changed.</summary>
    public Type? VariableType =>
        IsReadOnly ? null
        : Field is { IsInitOnly: false, IsLiteral: false } ? Field.FieldType
        : Method is MethodInfo { ReturnType.IsByRef: true } method
            && method.ReturnParameter.GetRequiredCustomModifiers() is []
            ? method.ReturnType.GetElementType()
        : null;

    /// <summary>Whether it is an extension method that may change the struct that it is called on.</summary>
    public bool ExtendsByReference =>
        Signature.Formals is [{ IsOutput: true }, ..] && Method?.IsDefined(typeof(ExtensionAttribute)) == true;

    public Type[] TypeParameters => Method is { IsGenericMethodDefinition: true } ? Method.GetGenericArguments() : [];

    public static Overload Of(Delegate function)
    {
        MethodInfo method = function.GetType().GetMethod("Invoke")!;
        var invoker = MethodInvoker.Create(method);
        return new(Signature.Of(method), owner: null, arguments => invoker.Invoke(function, arguments.AsSpan()));
    }

    /// <summary>For a method of the runtime's own, which any code may call.</summary>
    public static Overload OfRuntime(MethodInfo method) => new(method, method.DeclaringType!) { Owner = null };

    public Overload AsReadOnly()
    {
        var copy = (Overload)MemberwiseClone();
        copy.IsReadOnly = true;
        return copy;
    }

    /// <summary>Null if the types break a constraint.</summary>
    public Overload? Instantiate(Type[] typeArguments)
    {
        try
        {
            return new Overload(
                ((MethodInfo)Method!).MakeGenericMethod(typeArguments),
                HasReceiver ? Signature.Formals[0].Type : Method!.DeclaringType!)
            {
                Owner = Owner,
                SkipsOverrides = SkipsOverrides,
            };
        }
        catch (ArgumentException)
        {
            return null;
        }
    }

    /// <summary>Leaves the <c>out</c> and <c>ref</c> parameters in <paramref name="arguments"/>.</summary>
    public object? Invoke(object?[] arguments) => (invoke ??= Invoker())(arguments);

    /// <summary>Like <see cref="Invoke"/>, for arguments of which some are variables of these types.</summary>
    public Func<object?[], object?> InvokerFor(Type?[] variables) =>
        Field is null
            ? Forwarders.To(Method!, variables, !SkipsOverrides)
            : Forwarders.To(Field, variables, isSetter: Signature.Result == typeof(void));

    private Func<object?[], object?> Invoker()
    {
        if (TakesSpans || SkipsOverrides)
        {
            return Forwarders.To(Method!, isVirtual: !SkipsOverrides);
        }

        if (Method is ConstructorInfo info)
        {
            var constructor = ConstructorInvoker.Create(info);
            return arguments => constructor.Invoke(arguments.AsSpan());
        }

        var method = MethodInvoker.Create(Method!);
        return HasReceiver
            ? arguments => method.Invoke(arguments[0], arguments.AsSpan(1))
            : arguments => method.Invoke(null, arguments.AsSpan());
    }
}
