using System;
using System.Collections.Generic;
using System.Reflection;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>Chooses the type arguments of a generic method from the shapes of a call's arguments.</summary>
internal sealed class TypeInference
{
    /// <summary>
    /// What .NET objects require, as a <c>List&lt;int&gt;</c> does of an <c>IEnumerable&lt;T&gt;</c>.
    /// </summary>
    private readonly Dictionary<Type, Type> required = [];

    /// <summary>The types of the values that were given for each type parameter.</summary>
    private readonly Dictionary<Type, Type> suggested = [];

    /// <summary>
    /// The type parameters that take a procedure's results or a collection's items, and are best left as <c>object</c>.
    /// </summary>
    private readonly HashSet<Type> open = [];

    public static Overload? Instantiate(Overload generic, Type[] parameters, ArgumentShape[] shapes)
    {
        var inference = new TypeInference();
        for (int i = 0; i < shapes.Length; i++)
        {
            // The serializer would write a bignum's properties.
            bool isDatum = generic.WritesJson && shapes[i].Bits is > 63 or < -63;
            inference.Learn(parameters[i], isDatum ? new(typeof(object)) : shapes[i]);
        }

        // A constraint may refuse object.
        return generic.Instantiate(
                Array.ConvertAll(generic.TypeParameters, variable => inference.Choose(variable, keepsOpen: true)))
            ?? generic.Instantiate(
                Array.ConvertAll(generic.TypeParameters, variable => inference.Choose(variable, keepsOpen: false)));
    }

    private Type Choose(Type variable, bool keepsOpen) =>
        required.GetValueOrDefault(variable)
        ?? (keepsOpen && open.Contains(variable) ? null : suggested.GetValueOrDefault(variable))
        ?? typeof(object);

    private void Learn(Type parameter, ArgumentShape shape)
    {
        if (shape.Type.IsByRef)
        {
            Unify(parameter, shape.Type.GetElementType()!);
        }
        else if (Conversions.Plain(parameter) is { IsGenericMethodParameter: true } variable)
        {
            // Scheme's own types mean nothing to .NET, and a vector must stay the same object.
            Type type = shape.Natural.Assembly == typeof(Pair).Assembly
                || shape.Type.IsSubclassOf(typeof(Record))
                || shape.Type == typeof(object[])
                ? typeof(object)
                : shape.Natural;
            suggested[variable] = suggested.TryGetValue(variable, out Type? other) ? Wider(other, type) : type;
        }
        else if (shape.IsLambda && (TypedProcedure.Described(parameter) ?? parameter).GetMethod("Invoke") is { } wanted)
        {
            MethodInfo own = shape.Type.GetMethod("Invoke")!;
            Unify(wanted.ReturnType, own.ReturnType);
            for (int i = 0; i < Math.Min(wanted.GetParameters().Length, own.GetParameters().Length); i++)
            {
                Unify(wanted.GetParameters()[i].ParameterType, own.GetParameters()[i].ParameterType);
            }
        }
        else if (shape.Items is { } items && Sequences.ItemType(parameter) is { } itemType)
        {
            open.Add(itemType);
            Array.ForEach(items, item => Learn(itemType, item));
        }
        else if (Dictionaries.Rank(parameter) is not null && Dictionaries.CanStandFor(shape))
        {
            open.UnionWith(parameter.GetGenericArguments());
        }
        else if (shape.Type == typeof(Procedure))
        {
            open.Add(parameter.GetMethod("Invoke")?.ReturnType ?? typeof(void));
        }
        else
        {
            Unify(parameter, shape.Natural);
        }
    }

    private void Unify(Type parameter, Type actual)
    {
        if (parameter.IsGenericMethodParameter)
        {
            required[parameter] = required.TryGetValue(parameter, out Type? other) ? Wider(other, actual) : actual;
        }
        else if (parameter.IsSZArray && actual.IsSZArray)
        {
            Unify(parameter.GetElementType()!, actual.GetElementType()!);
        }
        else if (parameter.IsGenericType && Instance(parameter.GetGenericTypeDefinition(), actual) is { } instance)
        {
            for (int i = 0; i < instance.GenericTypeArguments.Length; i++)
            {
                Unify(parameter.GetGenericArguments()[i], instance.GenericTypeArguments[i]);
            }
        }
    }

    /// <summary>The instance of a generic type that <paramref name="actual"/> is, derives from or implements.</summary>
    private static Type? Instance(Type definition, Type? actual)
    {
        bool IsInstance(Type type) => type.IsGenericType && type.GetGenericTypeDefinition() == definition;
        return actual is null || IsInstance(actual)
            ? actual
            : Array.Find(actual.GetInterfaces(), IsInstance) ?? Instance(definition, actual.BaseType);
    }

    private static Type Wider(Type first, Type second) =>
        first.IsAssignableFrom(second) ? first : second.IsAssignableFrom(first) ? second : typeof(object);
}
