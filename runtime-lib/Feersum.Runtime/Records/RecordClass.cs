using System;
using System.Collections.Generic;
using System.Globalization;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Threading;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>
/// A class that the compiler made for a record type, as reflection shows it. <c>src/7-emit/records.rs</c> gives its
/// layout, and the format of its description.
/// </summary>
internal sealed class RecordClass
{
    private static readonly ConditionalWeakTable<Type, RecordClass> Known = [];
    private static readonly ConditionalWeakTable<object, RecordTypeDescriptor> TypesByStamp = [];

    private readonly Type type;
    private readonly RecordClass? parent;
    private readonly Record blank;
    private readonly List<string> items;
    private readonly FieldInfo? stampField;
    private readonly List<(FieldInfo Object, FieldInfo? Flonum)> fields = [];

    /// <summary>The one type of a class that has no stamp.</summary>
    private RecordTypeDescriptor? onlyType;

    private RecordClass(Type type)
    {
        this.type = type;
        parent = type.BaseType == typeof(Record) ? null : Of(type.BaseType!);
        blank = (Record)RuntimeHelpers.GetUninitializedObject(type);
        FieldInfo[] declared = type.GetFields(
            BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly);
        Array.Sort(declared, (first, second) => first.MetadataToken.CompareTo(second.MetadataToken));
        items = blank.Description() is { } description ? ItemsOf(description) : ItemsOf(declared);
        foreach (FieldInfo field in declared)
        {
            if (!IsObject(field))
            {
                fields[^1] = (fields[^1].Object, field);
            }
            else if (field == declared[0] && items[0].Contains('t'))
            {
                stampField = field;
            }
            else
            {
                fields.Add((field, null));
            }
        }
    }

    public Type Type => type;

    /// <summary>The type of a class that has no stamp, and no ancestor with one.</summary>
    public RecordTypeDescriptor OnlyType => TypeOf(blank);

    private bool HasNoStamp => stampField is null && parent?.HasNoStamp != false;

    public static RecordClass Of(Type type) => Known.GetValue(type, static type => new(type));

    /// <summary>The nearest of a record's classes that a .NET member could name.</summary>
    public static Type SeenByDotNet(Record record)
    {
        Type type = record.GetType();
        while (!type.IsPublic || type.IsCollectible)
        {
            type = type.BaseType!;
        }

        return type;
    }

    /// <summary>Whether it is a record type's own class, and neither that nor any ancestor has a stamp.</summary>
    public static bool HasOnlyType(Type type) =>
        type.IsSubclassOf(typeof(Record))
        && type.GetMethod(nameof(Record.Extension), [])!.DeclaringType == typeof(Record)
        && Of(type).HasNoStamp;

    /// <summary>The type that this class stands for in <paramref name="record"/>, which may be of a subclass.</summary>
    public RecordTypeDescriptor TypeOf(Record record) =>
        onlyType ?? TypeWith(stampField?.GetValue(record), parent?.TypeOf(record));

    public RecordTypeDescriptor TypeWith(object? stamp, RecordTypeDescriptor? parentType)
    {
        if (stamp is not null)
        {
            return TypesByStamp.GetValue(stamp, _ => Describe(stamp, parentType));
        }

        if (onlyType is null)
        {
            Interlocked.CompareExchange(ref onlyType, Describe(null, parentType), null);
        }

        return onlyType;
    }

    public bool HasInstance(object value, object? stamp) =>
        type.IsInstanceOfType(value) && stampField?.GetValue(value) == stamp;

    /// <summary>An object that this class and each of its ancestors must then <see cref="Fill"/>.</summary>
    public Record Allocate(GeneralRecord? extension) =>
        (Record)(extension is null ? RuntimeHelpers.GetUninitializedObject(type) : blank.NewExtended(extension));

    public void Fill(Record record, object? stamp, ReadOnlySpan<object> values)
    {
        stampField?.SetValue(record, stamp);
        for (int index = 0; index < values.Length; index++)
        {
            Set(record, index, values[index]);
        }
    }

    /// <summary>Copies every field, for a class that has no stamp.</summary>
    public void Copy(object source, object target)
    {
        parent?.Copy(source, target);
        for (int index = 0; index < fields.Count; index++)
        {
            Set(target, index, Get(source, index));
        }
    }

    /// <summary>A null field's value is the <c>double</c> after it, as <see cref="FlonumFields"/> says.</summary>
    public object Get(object record, int field)
    {
        object? part = fields[field].Object.GetValue(record);
        Volatile.ReadBarrier();
        return part ?? fields[field].Flonum!.GetValue(record)!;
    }

    /// <summary>Stores the parts in the order that compiled code does, for the sake of other threads.</summary>
    public void Set(object record, int field, object value)
    {
        (FieldInfo part, FieldInfo? flonum) = fields[field];
        if (flonum is null || !Is.PlainFlonum(value))
        {
            part.SetValue(record, value);
            return;
        }

        flonum.SetValue(record, value);
        Volatile.WriteBarrier();
        part.SetValue(record, null);
    }

    private static List<string> ItemsOf(string description)
    {
        List<string> items = [];
        for (int start = 0; start < description.Length;)
        {
            int colon = description.IndexOf(':', start);
            int length = int.Parse(description.AsSpan(start..colon), CultureInfo.InvariantCulture);
            items.Add(description.Substring(colon + 1, length));
            start = colon + 1 + length;
        }

        return items;
    }

    /// <summary>The classes of release 0.1.0 have no description, but only the names of their fields.</summary>
    private static List<string> ItemsOf(FieldInfo[] declared)
    {
        List<string> names = [.. Array.ConvertAll(Array.FindAll(declared, IsObject), field => $"i{field.Name}")];
        return declared is [{ Name: "<stamp>" }, ..] ? ["st", .. names[1..]] : ["s", .. names];
    }

    private static bool IsObject(FieldInfo field) => field.FieldType == typeof(object);

    private RecordTypeDescriptor Describe(object? stamp, RecordTypeDescriptor? parentType)
    {
        RecordTraits traits = (items[0].Contains('s') ? RecordTraits.Sealed : RecordTraits.None)
            | (items[0].Contains('o') ? RecordTraits.Opaque : RecordTraits.None)
            | (items[0].Contains('n') ? RecordTraits.Nongenerative : RecordTraits.None);
        RecordField[] own = Array.ConvertAll(
            items.GetRange(1, fields.Count).ToArray(),
            item => new RecordField(Symbol.Intern(item[1..]), item[0] == 'm'));
        return new(Symbol.Intern(blank.TypeName()), parentType ?? parent?.OnlyType, traits, own, this, stamp)
        {
            Uid = items[0].Contains('n') && !items[0].Contains('l') ? Symbol.Intern(items[^1]) : null,
            Label = items[0].Contains('l') ? items[^1] : null,
        };
    }
}
