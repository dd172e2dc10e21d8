using System;
using System.Collections.Generic;
using System.IO;
using System.Numerics;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Text;
using System.Threading;
using Feersum.CompilerServices;

namespace Feersum.Hosting;

/// <summary>Whose memory the objects of a type are.</summary>
internal enum Holding
{
    /// <summary>The whole process's, or a way to any of that.</summary>
    Process,
    Host,

    /// <summary>The engine's, if the runtime holds one in a field of its own. As a value, one is the host's.</summary>
    Plumbing,
    Scheme,
}

/// <summary>What an <see cref="ObjectWalk"/> needs to know of a type.</summary>
internal sealed class Layout
{
    private const int HeaderBytes = 16;
    private const int LeastBytes = 24;
    private const BindingFlags Own = BindingFlags.DeclaredOnly | BindingFlags.Public | BindingFlags.NonPublic;

    private static readonly ConditionalWeakTable<Type, Layout> Known = [];
    private static readonly ConditionalWeakTable<Assembly, FieldInfo[]> Statics = [];

    private readonly int fieldBytes;
    private readonly int itemBytes;

    private Layout(Type type)
    {
        (Type, Holding) = (type, HoldingOf(type));
        Code = type.IsCollectible ? CodeGroup.Of(type.Assembly) : null;
        if (type.GetElementType() is { } item)
        {
            (itemBytes, Item) = (SizeOfField(item), item.IsValueType && type.IsSZArray ? Of(item) : null);
        }

        List<FieldInfo> fields = Holding != Holding.Process || type == typeof(EngineSandbox) ? FieldsOf(type) : [];
        foreach (FieldInfo field in fields)
        {
            fieldBytes += SizeOfField(field.FieldType);
        }

        Fields = type.IsPrimitive ? [] : [.. fields.FindAll(field => MayRefer(field.FieldType))];
    }

    public Type Type { get; }

    public Holding Holding { get; }

    /// <summary>Those that may refer to other objects.</summary>
    public FieldInfo[] Fields { get; }

    /// <summary>For an array of structs, theirs.</summary>
    public Layout? Item { get; }

    /// <summary>The code that an object of the type keeps loaded, if that could be unloaded.</summary>
    public CodeGroup? Code { get; }

    public static Layout Of(Type type) => Known.GetValue(type, static each => new(each));

    /// <summary>
    /// The globals and the literals of compiled code. To read a field of any other class that has an initializer would
    /// start its library.
    /// </summary>
    public static FieldInfo[] StaticsOf(Assembly assembly) => Statics.GetValue(assembly, static each =>
    {
        List<FieldInfo> fields = [];
        foreach (Type? type in SiteTable.IsIn(each) ? LoadableTypes(each) : [])
        {
            if (type is { TypeInitializer: null } or { FullName: "Constants" })
            {
                fields.AddRange(type.GetFields(Own | BindingFlags.Static));
            }
        }

        return [.. fields.FindAll(field => !field.FieldType.IsValueType)];
    });

    public long SizeOf(object item) => Math.Max(LeastBytes, HeaderBytes + item switch
    {
        Array array => sizeof(long) + (array.LongLength * itemBytes),
        string text => sizeof(long) + (text.Length * (long)sizeof(char)),
        _ => (fieldBytes + 7) / 8 * 8,
    });

    private static List<FieldInfo> FieldsOf(Type type)
    {
        List<FieldInfo> fields = [];
        for (Type? each = type; each is not null; each = each.BaseType)
        {
            fields.AddRange(each.GetFields(Own | BindingFlags.Instance));
        }

        return fields.FindAll(HasLoadableType);
    }

    private static bool HasLoadableType(FieldInfo field)
    {
        try
        {
            return field.FieldType is not null;
        }
        catch (Exception missing) when (missing is IOException or TypeLoadException)
        {
            return false;
        }
    }

    private static Type?[] LoadableTypes(Assembly assembly)
    {
        try
        {
            return assembly.GetTypes();
        }
        catch (ReflectionTypeLoadException partly)
        {
            return partly.Types;
        }
    }

    private static int SizeOfField(Type type) => type.IsValueType ? RuntimeHelpers.SizeOf(type.TypeHandle) : nint.Size;

    private static bool MayRefer(Type type) =>
        type.IsValueType ? !type.IsPrimitive && Of(type).Fields.Length > 0 : !type.IsPointer && !type.IsFunctionPointer;

    private static Holding HoldingOf(Type type) =>
        IsShared(type) ? Holding.Process
        : IsOfScheme(type) ? Holding.Scheme
        : type.IsArray
            || type == typeof(StringBuilder)
            || type == typeof(MemoryStream)
            || type.Namespace is "System.Collections.Generic" or "System.Collections.Concurrent" or "System.Buffers"
            ? Holding.Plumbing
        : Holding.Host;

    private static bool IsShared(Type type) =>
        type.IsAssignableTo(typeof(Sandbox))
        || type.IsAssignableTo(typeof(Delegate))
        || type.IsAssignableTo(typeof(ICustomAttributeProvider))
        || type == typeof(Thread)
        || type == typeof(ExecutionContext)
        || type == typeof(CompilerProcess)
        || type == typeof(HostText)
        || type == typeof(Lookout)
        || type == typeof(Member)
        || type == typeof(Grants);

    private static bool IsOfScheme(Type type) =>
        type == typeof(object[]) || type == typeof(byte[]) || type == typeof(string)
        || type.IsPrimitive || type == typeof(BigInteger)
        || (!type.IsArray
            && (type.Assembly == typeof(Pair).Assembly
                || type.Assembly == typeof(Layout).Assembly
                || (!type.Assembly.IsDynamic && SiteTable.IsIn(type.Assembly))));
}
