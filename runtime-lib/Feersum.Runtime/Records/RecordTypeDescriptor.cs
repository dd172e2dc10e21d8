using System;
using System.Collections.Generic;
using Feersum.CompilerServices;

namespace Feersum;

internal readonly record struct RecordField(Symbol Name, bool IsMutable);

[Flags]
internal enum RecordTraits
{
    None = 0,
    Sealed = 1,
    Opaque = 2,
    Nongenerative = 4,
}

/// <summary>A record type. There is one object for each.</summary>
internal sealed class RecordTypeDescriptor
{
    public readonly Symbol Name;
    public readonly RecordTypeDescriptor? Parent;
    public readonly RecordTraits Traits;

    /// <summary>Its own fields, by which <see cref="Get"/> and <see cref="Set"/> count.</summary>
    public readonly RecordField[] Fields;

    /// <summary>How many fields its ancestors have.</summary>
    public readonly int Inherited;

    /// <summary>A nongenerative type that was given none gets one when it is first asked for.</summary>
    public Symbol? Uid;

    /// <summary>What names the definition of such a type in every process: a hash, a space and its library.</summary>
    public string? Label;

    private readonly int depth;
    private readonly RecordClass? recordClass;
    private readonly object? stamp;

    /// <summary>The nearest type that has a class, starting from this one.</summary>
    private readonly RecordTypeDescriptor? compiled;

    /// <summary>Where its own fields start in a <see cref="GeneralRecord"/>.</summary>
    private readonly int offset;

    public RecordTypeDescriptor(
        Symbol name,
        RecordTypeDescriptor? parent,
        RecordTraits traits,
        RecordField[] fields,
        RecordClass? recordClass = null,
        object? stamp = null)
    {
        (Name, Parent, Fields, this.recordClass, this.stamp) = (name, parent, fields, recordClass, stamp);
        Traits = traits | ((parent?.Traits ?? RecordTraits.None) & RecordTraits.Opaque);
        Inherited = parent?.FieldCount ?? 0;
        depth = parent is null ? 0 : parent.depth + 1;
        compiled = recordClass is null ? parent?.compiled : this;
        offset = Inherited - (compiled?.FieldCount ?? 0);
    }

    public int FieldCount => Inherited + Fields.Length;

    /// <summary>Null unless it has a class that no other type has.</summary>
    public Type? OwnClass => recordClass?.Type is { } type && RecordClass.HasOnlyType(type) ? type : null;

    public static RecordTypeDescriptor Of(Record record) =>
        record.Extension() is GeneralRecord general ? general.Type : RecordClass.Of(record.GetType()).TypeOf(record);

    /// <summary>The name and the value of each field of a record, the parent's first.</summary>
    public static List<(string Name, object Value)> Contents(Record record)
    {
        List<(string, object)> contents = [];
        for (RecordTypeDescriptor? type = Of(record); type is not null; type = type.Parent)
        {
            for (int index = type.Fields.Length - 1; index >= 0; index--)
            {
                contents.Add((type.Fields[index].Name.Name, type.Get(record, index)));
            }
        }

        contents.Reverse();
        return contents;
    }

    public bool Has(RecordTraits trait) => (Traits & trait) != 0;

    /// <summary>Whether this is <paramref name="ancestor"/> or descends from it.</summary>
    public bool Extends(RecordTypeDescriptor ancestor)
    {
        RecordTypeDescriptor type = this;
        while (type.depth > ancestor.depth)
        {
            type = type.Parent!;
        }

        return type == ancestor;
    }

    public bool IsTypeOf(object value) => recordClass is null
        ? GeneralPart(value) is { } general && general.Type.Extends(this)
        : recordClass.HasInstance(value, stamp);

    /// <summary>Takes a value for every field, the parent's first, and keeps the array.</summary>
    public Record New(object[] values)
    {
        if (compiled is null)
        {
            return new GeneralRecord(this, values);
        }

        GeneralRecord? extension = compiled == this ? null : new(this, values[compiled.FieldCount..]);
        Record record = compiled.recordClass!.Allocate(extension);
        for (RecordTypeDescriptor? type = compiled; type is not null; type = type.Parent)
        {
            type.recordClass!.Fill(record, type.stamp, values.AsSpan(type.Inherited, type.Fields.Length));
        }

        return record;
    }

    public object Get(object record, int field) =>
        recordClass is null ? GeneralPart(record)!.Fields[offset + field] : recordClass.Get(record, field);

    public void Set(object record, int field, object value)
    {
        if (recordClass is null)
        {
            GeneralPart(record)!.Fields[offset + field] = value;
        }
        else
        {
            recordClass.Set(record, field, value);
        }
    }

    public override string ToString() => $"#<record-type-descriptor {Name}>";

    private static GeneralRecord? GeneralPart(object value) =>
        value as GeneralRecord ?? (GeneralRecord?)(value as Record)?.Extension();
}
