using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.Loader;
using System.Text.Json;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>
/// A record type that JSON can be read as. An object in JSON doesn't say its type, so the names of its members choose
/// one. The writer asks the same question, and adds <see cref="JsonNames.Type"/> only if the answer would be wrong.
/// </summary>
internal sealed class JsonRecordType
{
    private static readonly ConditionalWeakTable<Type, JsonRecordType?> Known = [];
    private static readonly ConditionalWeakTable<Assembly, JsonRecordType[]> Reachable = [];

    private readonly ConditionalWeakTable<JsonSerializerOptions, Dictionary<string, int>> indexes = [];

    private JsonRecordType(Type recordClass)
    {
        (Class, Descriptor) = (recordClass, RecordClass.Of(recordClass).OnlyType);
        Parent = recordClass.BaseType == typeof(Record) ? null : Of(recordClass.BaseType!);
        Type[] types = [.. Descriptor.Fields.Select(_ => typeof(object))];
        foreach (PropertyInfo property in
            recordClass.GetProperties(BindingFlags.Instance | BindingFlags.Public | BindingFlags.DeclaredOnly))
        {
            if (property.GetCustomAttribute<RecordFieldAttribute>() is { Index: var index })
            {
                types[index] = property.PropertyType;
            }
        }

        Fields = [.. Parent?.Fields ?? [], .. Descriptor.Fields.Select(field => field.Name.Name).Zip(types)];
    }

    public Type Class { get; }

    public RecordTypeDescriptor Descriptor { get; }

    public JsonRecordType? Parent { get; }

    /// <summary>The name of each, the parent's first, and the type of its property.</summary>
    public (string Name, Type Type)[] Fields { get; }

    /// <summary>The value of <see cref="JsonNames.Type"/>.</summary>
    public string Tag => Class.IsPublic ? Class.FullName! : Descriptor.Name.Name;

    /// <summary>Null unless it is the class of one record type, which has no other.</summary>
    public static JsonRecordType? Of(Type type) =>
        Known.GetValue(type, static type => RecordClass.HasOnlyType(type) ? new(type) : null);

    /// <summary>The index of the field that a member is for, or -1.</summary>
    public int IndexOf(string member, JsonSerializerOptions options) =>
        indexes.GetValue(options, IndexesFor).GetValueOrDefault(member, -1);

    /// <summary>
    /// The types that an object with these members could be read as, within a record of this type. There is one if
    /// nothing is in doubt.
    /// </summary>
    /// <param name="wanted">The class of the place that it is read into, or else <see cref="Record"/>.</param>
    public List<JsonRecordType> Choose(Type wanted, string? tag, List<string> members, JsonSerializerOptions options)
    {
        bool HasMembers(JsonRecordType type) =>
            type.Fields.Length == members.Count && members.TrueForAll(member => type.IndexOf(member, options) >= 0);

        // Whether a private type is in the assembly at all depends on the optimizer.
        bool IsMeant(JsonRecordType type) => (type.Class.IsPublic || !wanted.IsPublic) && HasMembers(type);
        JsonRecordType[] all = wanted.IsSealed ? [Of(wanted)!] : Reachable.GetValue(Class.Assembly, ReachableFrom);
        List<JsonRecordType> types = [.. all.Where(type =>
            wanted.IsAssignableFrom(type.Class) && (tag is null ? IsMeant(type) : type.Tag == tag))];
        Predicate<JsonRecordType>[] preferences =
            [HasMembers, type => type.Class == wanted, type => type.Class.IsPublic];
        foreach (Predicate<JsonRecordType> isPreferred in preferences)
        {
            types = types.FindAll(isPreferred) is [_, ..] preferred ? preferred : types;
        }

        return types;
    }

    /// <summary>Those of an assembly, and the public ones of the Scheme assemblies that it refers to.</summary>
    private static JsonRecordType[] ReachableFrom(Assembly assembly) =>
    [
        .. assembly.GetTypes().Select(Of).OfType<JsonRecordType>(),
        .. assembly.GetReferencedAssemblies()
            .Select(AssemblyLoadContext.GetLoadContext(assembly)!.LoadFromAssemblyName)
            .Where(SiteTable.IsIn)
            .SelectMany(other => other.GetExportedTypes())
            .Select(Of)
            .OfType<JsonRecordType>(),
    ];

    /// <summary>A field is known by the name that is written for it, and failing that by its own or C#'s.</summary>
    private Dictionary<string, int> IndexesFor(JsonSerializerOptions options)
    {
        Dictionary<string, int> found =
            new(options.PropertyNameCaseInsensitive ? StringComparer.OrdinalIgnoreCase : StringComparer.Ordinal);
        Func<string, string>[] spellings = [name => JsonNames.Written(name, options), name => name, JsonNames.InCSharp];
        foreach (Func<string, string> spell in spellings)
        {
            for (int index = 0; index < Fields.Length; index++)
            {
                found.TryAdd(spell(Fields[index].Name), index);
            }
        }

        return found;
    }
}
