using System;
using System.Collections.Generic;
using System.Reflection;
using System.Runtime.CompilerServices;

namespace Feersum;

/// <summary>All of a type that a host can expose, and what the compiler needs in order to find the type.</summary>
internal sealed class Surface
{
    private const BindingFlags Declared =
        BindingFlags.Public | BindingFlags.Instance | BindingFlags.Static | BindingFlags.DeclaredOnly;

    private static readonly ConditionalWeakTable<Type, Surface> Known = [];

    /// <summary>A type in one of these, or in a namespace inside it, can reach members that nobody granted.</summary>
    private static readonly string[] ReflectionNamespaces =
    [
        "Microsoft.CSharp.RuntimeBinder", "System.Linq.Expressions", "System.Reflection", "System.Runtime.Loader",
    ];

    /// <summary>So can these.</summary>
    private static readonly string[] ReflectionTypes =
    [
        "System.Activator", "System.AppDomain", "System.ComponentModel.MemberDescriptor",
        "System.ComponentModel.TypeDescriptor", "System.Diagnostics.StackFrame", "System.Diagnostics.StackTrace",
        "System.ModuleHandle", "System.Runtime.CompilerServices.RuntimeHelpers",
        "System.Runtime.CompilerServices.Unsafe", "System.Runtime.InteropServices.GCHandle",
        "System.Runtime.InteropServices.Marshal", "System.Runtime.InteropServices.MemoryMarshal",
        "System.Runtime.InteropServices.NativeLibrary", "System.RuntimeFieldHandle", "System.RuntimeMethodHandle",
        "System.RuntimeTypeHandle",
    ];

    private readonly Dictionary<(Type?, int, bool), int> indexes = [];

    private Surface(Type type)
    {
        HashSet<Assembly> assemblies = [];
        (Type, Spelling) = (type, Spell(type, assemblies));
        for (Type? parent = type.BaseType; parent is not null; parent = parent.BaseType)
        {
            assemblies.Add(parent.Assembly);
        }

        assemblies.UnionWith(Array.ConvertAll(type.GetInterfaces(), contract => contract.Assembly));
        assemblies.RemoveWhere(IsOfScheme);
        Assemblies = [.. assemblies];
        Paths = Array.FindAll(Array.ConvertAll(Assemblies, assembly => assembly.Location), path => path != "");
        AddMembers();
    }

    public Type Type { get; }

    public List<Entry> Entries { get; } = [];

    /// <summary>As a form writes it, such as <c>(System.Collections.Generic.List System.Int32)</c>.</summary>
    public string Spelling { get; }

    /// <summary>Those of the type, of its type arguments, and of what it inherits from.</summary>
    public Assembly[] Assemblies { get; }

    public string[] Paths { get; }

    /// <exception cref="ArgumentException">The type can't be exposed.</exception>
    public static Surface Of(Type type) => Known.GetValue(type, static type =>
        Objection(type) is { } reason
            ? throw new ArgumentException($"{TypeNames.Of(type)} can't be exposed: {reason}.", nameof(type))
            : new(type));

    /// <summary>The entry for a method, whatever its type arguments, or for one use of a field.</summary>
    public int? IndexOf(MemberInfo member, bool isStore) =>
        indexes.TryGetValue(Key(member, isStore), out int index) ? index : null;

    private static (Type?, int, bool) Key(MemberInfo member, bool isStore) =>
        (member.DeclaringType, member.MetadataToken, isStore);

    private static string? Objection(Type type) =>
        IsReflection(type) ? "it belongs to reflection"
        : type.IsAssignableTo(typeof(Delegate)) ? "a delegate is a procedure, and its members belong to reflection"
        : type.IsArray ? "an array is a vector, which needs no grant"
        : type.ContainsGenericParameters ? "it lacks type arguments"
        : ObjectionToNaming(type);

    /// <summary>Why the compiler couldn't import the type, if it couldn't.</summary>
    private static string? ObjectionToNaming(Type type) =>
        type.IsSZArray ? ObjectionToNaming(type.GetElementType()!)
        : type.HasElementType || type.IsByRefLike || type.IsFunctionPointer || type == typeof(void)
            ? $"no script can name {TypeNames.Of(type)}"
        : !type.IsVisible ? "it is not public"
        : type.Assembly.Location == "" ? $"the assembly {type.Assembly.GetName().Name} has no file"
        : IsOfScheme(type.Assembly) ? $"{TypeNames.Of(type)} belongs to Scheme"
        : Array.Find(Array.ConvertAll(type.GenericTypeArguments, ObjectionToNaming), reason => reason is not null);

    /// <summary>An engine has its own instance of each Scheme library, and must never be given the host's.</summary>
    private static bool IsOfScheme(Assembly assembly) =>
        assembly == typeof(Pair).Assembly
        || (!assembly.IsDynamic && assembly.GetManifestResourceInfo(LibraryContext.ExternsResource) is not null);

    /// <summary>Also if it derives from such a type, or holds one.</summary>
    private static bool IsReflection(Type type)
    {
        for (Type? each = type; each is not null; each = each.BaseType)
        {
            string space = $"{each.Namespace}.";
            if (Array.IndexOf(ReflectionTypes, space + each.Name) >= 0
                || Array.Exists(ReflectionNamespaces, outer => space.StartsWith($"{outer}.", StringComparison.Ordinal)))
            {
                return true;
            }
        }

        return type.HasElementType
            ? IsReflection(type.GetElementType()!)
            : Array.Exists(type.GenericTypeArguments, IsReflection);
    }

    private static string Spell(Type type, HashSet<Assembly> assemblies)
    {
        assemblies.Add(type.Assembly);
        Type[] arguments = type.IsSZArray ? [type.GetElementType()!] : type.GenericTypeArguments;
        string name = type.IsSZArray ? "System.Array" : DottedName(type);
        return arguments is []
            ? name
            : $"({name} {string.Join(' ', Array.ConvertAll(arguments, argument => Spell(argument, assemblies)))})";
    }

    private static string DottedName(Type type) =>
        (type.DeclaringType is { } outer ? $"{DottedName(outer)}." : type.Namespace is { } space ? $"{space}." : "")
        + type.Name.Split('`')[0];

    /// <summary>The property or the event of an accessor, and otherwise the method itself.</summary>
    private static MemberInfo ShownFor(MethodInfo method)
    {
        bool Is(MethodInfo? accessor) => accessor?.HasSameMetadataDefinitionAs(method) == true;
        Type owner = method.DeclaringType!;
        return !method.IsSpecialName
            ? method
            : Array.Find(owner.GetProperties(Declared), each => Is(each.GetMethod) || Is(each.SetMethod))
                ?? Array.Find(owner.GetEvents(Declared), each => Is(each.AddMethod) || Is(each.RemoveMethod))
                ?? (MemberInfo)method;
    }

    /// <summary>C# calls an <c>init</c> accessor only on an object that it is making.</summary>
    private static bool IsInitOnly(MethodInfo method) =>
        Array.Exists(method.ReturnParameter.GetRequiredCustomModifiers(), each => each.Name == "IsExternalInit");

    /// <summary>An interface has none of <c>Object</c>'s, which would show the class behind it.</summary>
    private void AddMembers()
    {
        foreach (MethodInfo method in Members.MethodsOf(Type))
        {
            if (!IsInitOnly(method))
            {
                MemberInfo shown = ShownFor(method);
                bool isRead = (shown as PropertyInfo)?.GetMethod?.HasSameMetadataDefinitionAs(method) == true;
                Add(method, new(shown, Members.NameOf(method), isRead));
            }
        }

        foreach (ConstructorInfo constructor in Type.IsAbstract ? [] : Type.GetConstructors())
        {
            Add(constructor, new(constructor, "new", IsRead: false));
        }

        foreach (FieldInfo field in Type.GetFields(Members.Scope(Type)))
        {
            if (!field.IsSpecialName && !IsReflection(field.FieldType))
            {
                Add(field, isStore: false, new(field, field.Name, IsRead: true));
                if (field is { IsInitOnly: false, IsLiteral: false })
                {
                    Add(field, isStore: true, new(field, $"set-{field.Name}!", IsRead: false));
                }
            }
        }
    }

    private void Add(MethodBase method, Entry entry)
    {
        Signature signature = Signature.Of(method);
        if (!IsReflection(signature.Result) && !Array.Exists(signature.Formals, formal => IsReflection(formal.Type)))
        {
            Add(method, isStore: false, entry);
        }
    }

    private void Add(MemberInfo member, bool isStore, Entry entry)
    {
        indexes[Key(member, isStore)] = Entries.Count;
        Entries.Add(entry);
    }

    /// <summary>A method, a constructor, or one use of a field.</summary>
    /// <param name="Shown">The member as C# declares it, which is what a filter is asked about.</param>
    /// <param name="Name">Its name in Scheme.</param>
    /// <param name="IsRead">Whether it reads a property, an indexer or a field.</param>
    public sealed record Entry(MemberInfo Shown, string Name, bool IsRead);
}
