using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Reflection;
using System.Runtime.CompilerServices;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>Which of a type's members a name can mean.</summary>
internal enum View
{
    Outside,

    /// <summary>Also the protected and private ones, of a class that Scheme defines.</summary>
    Inside,

    /// <summary>As a derived class calls them, past its own overrides.</summary>
    Base,

    /// <summary>The instance members of an object's own class, or else those of its interfaces.</summary>
    Object,
}

/// <summary>
/// What each name of a <c>(clr ...)</c> library calls. <c>src/clr/foreign/members.rs</c> lists the same names from
/// metadata.
/// </summary>
internal static class Members
{
    private const BindingFlags Visible = BindingFlags.Public | BindingFlags.Instance | BindingFlags.Static;

    private static readonly ConditionalWeakTable<Type, ConcurrentDictionary<string, Member>>[] Known =
        [[], [], [], []];

    /// <summary>The same procedure, whichever assembly asks.</summary>
    public static Member Find(Type type, string name, View view = View.Outside)
    {
        ConcurrentDictionary<string, Member> known = Known[(int)view].GetOrCreateValue(type);
        return known.TryGetValue(name, out Member? member)
            ? member
            : known.GetOrAdd(name, new Member($"{TypeNames.Of(type)}.{name}", [.. OverloadsOf(type, name, view)]));
    }

    /// <summary>
    /// With those that it inherits. A static class inherits none, and <c>Object</c>'s are not an interface's to
    /// implement.
    /// </summary>
    public static IEnumerable<MethodInfo> MethodsOf(Type type, BindingFlags hidden = default)
    {
        List<MethodInfo> methods = [.. type.GetMethods(Scope(type) | hidden)];
        foreach (Type inherited in type.IsInterface ? type.GetInterfaces() : [])
        {
            methods.AddRange(inherited.GetMethods(Visible));
        }

        return methods.FindAll(method => !(method.IsStatic && method.IsVirtual) && IsSeen(method));
    }

    public static string NameOf(MethodInfo method) => (method.IsSpecialName ? method.Name.Split('_', 2) : []) switch
    {
        ["get", string property] => property,
        [("set" or "add" or "remove" or "raise") and string verb, string target] => $"{verb}-{target}!",
        _ => method.Name,
    };

    public static BindingFlags Scope(Type type) =>
        Visible | (type.IsAbstract && type.IsSealed ? BindingFlags.DeclaredOnly : BindingFlags.FlattenHierarchy);

    /// <summary>What Scheme calls private is internal, and its classes' names reach that wherever they go.</summary>
    private static bool IsSeen(MethodBase method) =>
        method.IsPublic || method.IsFamily || method.IsFamilyOrAssembly
        || (method.IsAssembly && Classes.IsOfScheme(method.DeclaringType));

    private static bool IsSeen(FieldInfo field) =>
        field.IsPublic || field.IsFamily || field.IsFamilyOrAssembly
        || (field.IsAssembly && Classes.IsOfScheme(field.DeclaringType));

    private static List<Overload> OverloadsOf(Type type, string name, View view)
    {
        List<Overload> overloads = Named(type, name, view is View.Inside or View.Base ? BindingFlags.NonPublic : 0);
        if (view is View.Outside or View.Inside)
        {
            return overloads;
        }

        overloads.RemoveAll(overload =>
            !overload.HasReceiver || (view == View.Base && overload.Method is { IsAbstract: true }));
        if (view == View.Base)
        {
            return overloads.ConvertAll(overload =>
                overload.Method is { } method ? new Overload(method, type) { SkipsOverrides = true } : overload);
        }

        foreach (Type contract in overloads.Count == 0 ? type.GetInterfaces() : [])
        {
            overloads.AddRange(Named(contract, name, 0).FindAll(overload =>
                contract.IsVisible && overload.HasReceiver && overload.Method?.DeclaringType == contract));
        }

        // As in C#, a generic interface's member hides that of its older twin.
        List<Overload> generic =
            overloads.FindAll(each => each.Method?.DeclaringType is { IsInterface: true, IsGenericType: true });
        return generic.Count > 0 ? generic : overloads;
    }

    private static List<Overload> Named(Type type, string name, BindingFlags hidden)
    {
        if (name == "new")
        {
            return Constructors(type, hidden);
        }

        if (name == "is?")
        {
            Signature test = new([new(typeof(object))], typeof(bool));
            return [new(test, type, arguments => type.IsInstanceOfType(arguments[0]))];
        }

        List<Overload> overloads = type.IsSZArray ? ItemAccessors(type, name) : [];
        foreach (MethodInfo method in
            (MethodInfo[])[.. MethodsOf(type, hidden), .. type.IsInterface ? MethodsOf(typeof(object)) : []])
        {
            if (NameOf(method) == name)
            {
                overloads.Add(new Overload(method, type));
            }
        }

        // A field hides what it inherits under the same name.
        foreach (FieldInfo field in type.GetFields(Scope(type) | hidden))
        {
            if ((field.Name == name || $"set-{field.Name}!" == name) && IsSeen(field))
            {
                return [FieldAccessor(type, field, isSetter: field.Name != name), .. overloads];
            }
        }

        return overloads;
    }

    private static List<Overload> Constructors(Type type, BindingFlags hidden)
    {
        if (type.IsSZArray)
        {
            return
            [
                new(
                    new([new(typeof(int))], type),
                    type,
                    arguments => Array.CreateInstanceFromArrayType(type, (int)arguments[0]!))
            ];
        }

        if (type.BaseType == typeof(MulticastDelegate))
        {
            return [new(new([new(type)], type), type, arguments => arguments[0]) { KeepsResult = true }];
        }

        List<ConstructorInfo> constructors =
            [.. type.GetConstructors(BindingFlags.Public | BindingFlags.Instance | hidden)];
        List<Overload> overloads = constructors.FindAll(IsSeen).ConvertAll(each => new Overload(each, type));
        if (type.IsValueType && type.GetConstructor([]) is null)
        {
            overloads.Add(new(new([], type), type, _ => Activator.CreateInstance(type)));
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
        return new(signature, type, Access) { Field = field, HasReceiver = !field.IsStatic };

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
