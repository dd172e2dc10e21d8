using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Reflection;
using System.Runtime.CompilerServices;

namespace Feersum;

/// <summary>
/// What each name of a <c>(clr ...)</c> library calls. <c>src/clr/foreign/members.rs</c> lists the same names from
/// metadata.
/// </summary>
internal static class Members
{
    private const BindingFlags Visible = BindingFlags.Public | BindingFlags.Instance | BindingFlags.Static;

    private static readonly ConditionalWeakTable<Type, ConcurrentDictionary<string, Member>> Known = [];

    /// <summary>The same procedure, whichever assembly asks.</summary>
    public static Member Find(Type type, string name) =>
        Known.GetOrCreateValue(type).GetOrAdd(
            name, (name, type) => new Member($"{TypeNames.Of(type)}.{name}", [.. OverloadsOf(type, name)]), type);

    /// <summary>
    /// With those that it inherits. A static class inherits none, and <c>Object</c>'s are not an interface's to
    /// implement.
    /// </summary>
    public static IEnumerable<MethodInfo> MethodsOf(Type type)
    {
        List<MethodInfo> methods = [.. type.GetMethods(Scope(type))];
        foreach (Type inherited in type.IsInterface ? type.GetInterfaces() : [])
        {
            methods.AddRange(inherited.GetMethods(Visible));
        }

        return methods.FindAll(method => !(method.IsStatic && method.IsVirtual));
    }

    public static string NameOf(MethodInfo method) => (method.IsSpecialName ? method.Name.Split('_', 2) : []) switch
    {
        ["get", string property] => property,
        [("set" or "add" or "remove") and string verb, string target] => $"{verb}-{target}!",
        _ => method.Name,
    };

    private static BindingFlags Scope(Type type) =>
        Visible | (type.IsAbstract && type.IsSealed ? BindingFlags.DeclaredOnly : BindingFlags.FlattenHierarchy);

    private static List<Overload> OverloadsOf(Type type, string name)
    {
        if (name == "new")
        {
            return Constructors(type);
        }

        if (name == "is?")
        {
            return [new(new([new(typeof(object))], typeof(bool)), arguments => type.IsInstanceOfType(arguments[0]))];
        }

        List<Overload> overloads = type.IsSZArray ? ItemAccessors(type, name) : [];
        foreach (MethodInfo method in
            (MethodInfo[])[.. MethodsOf(type), .. type.IsInterface ? MethodsOf(typeof(object)) : []])
        {
            if (NameOf(method) == name)
            {
                overloads.Add(new Overload(method, type));
            }
        }

        // A field hides what it inherits under the same name.
        foreach (FieldInfo field in type.GetFields(Scope(type)))
        {
            if (field.Name == name || $"set-{field.Name}!" == name)
            {
                return [FieldAccessor(type, field, isSetter: field.Name != name), .. overloads];
            }
        }

        return overloads;
    }

    private static List<Overload> Constructors(Type type)
    {
        if (type.IsSZArray)
        {
            return
            [
                new(
                    new([new(typeof(int))], type),
                    arguments => Array.CreateInstanceFromArrayType(type, (int)arguments[0]!))
            ];
        }

        if (type.BaseType == typeof(MulticastDelegate))
        {
            return [new(new([new(type)], type), arguments => arguments[0]) { KeepsResult = true }];
        }

        List<Overload> overloads =
            [.. Array.ConvertAll(type.GetConstructors(), constructor => new Overload(constructor, type))];
        if (type.IsValueType && type.GetConstructor([]) is null)
        {
            overloads.Add(new(new([], type), _ => Activator.CreateInstance(type)));
        }

        return overloads;
    }

    private static List<Overload> ItemAccessors(Type array, string name) => name switch
    {
        "Item" => [new(array.GetMethod("Get")!, array)],
        "set-Item!" => [new(array.GetMethod("Set")!, array)],
        _ => [],
    };

    private static Overload FieldAccessor(Type type, FieldInfo field, bool isSetter)
    {
        Formal[] receiver = field.IsStatic ? [] : [new(type)];
        var signature = isSetter
            ? new Signature([.. receiver, new(field.FieldType)], typeof(void))
            : new Signature(receiver, field.FieldType);
        return new(signature, Access) { Field = field, HasReceiver = !field.IsStatic };

        object? Access(object?[] arguments)
        {
            object? target = field.IsStatic ? null : arguments[0];
            if (!isSetter)
            {
                return field.GetValue(target);
            }

            field.SetValue(target, arguments[^1]);
            return null;
        }
    }
}
