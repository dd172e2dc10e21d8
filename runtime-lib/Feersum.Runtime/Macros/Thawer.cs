using System;
using System.Collections.Generic;
using System.Threading;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>Copies what a <see cref="Freezer"/> wrote. Its types are those that the code already has.</summary>
internal sealed class Thawer
{
    /// <summary>A record has its name before it has its fields, and no other thread may find it in between.</summary>
    private static readonly Lock Gate = new();

    private readonly WireReader input;
    private readonly Syntax[] identifiers;
    private readonly List<object> numbered = [];

    private Thawer(WireReader input)
    {
        this.input = input;
        string owner = input.Text();
        identifiers = new Syntax[input.Number()];
        for (int index = 0; index < identifiers.Length; index++)
        {
            identifiers[index] = Template.ReadIdentifier(input, owner, Site.None);
        }
    }

    public static object Thaw(byte[] frozen)
    {
        lock (Gate)
        {
            return new Thawer(new WireReader(frozen)).Read();
        }
    }

    private object Read()
    {
        Syntax.CheckDepth();
        return (FrozenPart)input.Number() switch
        {
            FrozenPart.Symbol => Symbol.Intern(input.Text()),
            FrozenPart.Null => Box.Null,
            FrozenPart.List => Lists.FromArray(ReadAll(), Read()),
            FrozenPart.Vector => ReadAll(),
            FrozenPart.Identifier => identifiers[input.Number()],
            FrozenPart.Wrapped => new Syntax(Read(), SyntaxContext.None),
            FrozenPart.Again => numbered[input.Number()],
            FrozenPart.Type => ReadType(),
            FrozenPart.Constructor => new ConstructorDescriptor((RecordTypeDescriptor)Read()),
            FrozenPart.Record => ReadRecord(),
            FrozenPart.Held => Expansion.Current?.Session.Values.GetValueOrDefault(input.Text())?.Value
                ?? throw Site.None.Error("it quotes an object that lasted only while its own library was expanded"),
            _ => input.Literal(input.Tag()),
        };
    }

    private object[] ReadAll()
    {
        object[] items = new object[input.Number()];
        for (int index = 0; index < items.Length; index++)
        {
            items[index] = Read();
        }

        return items;
    }

    private RecordTypeDescriptor ReadType()
    {
        var parent = Read() as RecordTypeDescriptor;
        Symbol name = Symbol.Intern(input.Text());
        var traits = (RecordTraits)input.Number();
        var fields = new RecordField[input.Number()];
        for (int index = 0; index < fields.Length; index++)
        {
            fields[index] = new(Symbol.Intern(input.Text()), input.Flag());
        }

        var type = new RecordTypeDescriptor(name, parent, traits, fields);
        type = input.Flag()
            ? NongenerativeTypes.Labelled(input.Text(), type)
            : NongenerativeTypes.Intern(Symbol.Intern(input.Text()), type, Site.None);
        numbered.Add(type);
        return type;
    }

    /// <summary>The record is made before its fields, since they may lead back to it.</summary>
    private Record ReadRecord()
    {
        var type = (RecordTypeDescriptor)Read();
        object[] blank = new object[type.FieldCount];
        Array.Fill(blank, Box.False);
        Record copy = type.New(blank);
        Record record = FrozenRecords.Intern(Symbol.Intern(input.Text()), copy);
        numbered.Add(record);
        Fill(copy, type);
        return record;
    }

    private void Fill(Record record, RecordTypeDescriptor type)
    {
        if (type.Parent is { } parent)
        {
            Fill(record, parent);
        }

        for (int index = 0; index < type.Fields.Length; index++)
        {
            type.Set(record, index, Read());
        }
    }
}
