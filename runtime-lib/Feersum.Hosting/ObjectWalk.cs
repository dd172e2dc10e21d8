using System;
using System.Collections.Generic;
using System.Reflection;
using System.Threading.Tasks;

namespace Feersum.Hosting;

/// <summary>Visits all that some roots keep alive of Scheme's and the runtime's, and nothing of the host's.</summary>
/// <remarks>Other threads may be changing the objects, which only makes the result less exact.</remarks>
internal sealed class ObjectWalk
{
    private const int PairBytes = 32;

    private readonly IdentitySet seen = new();
    private readonly Stack<object> pending = [];
    private Layout last = Layout.Of(typeof(Pair));
    private long bytes;

    /// <summary>The memory that a sandbox and a call of it hold, with their code.</summary>
    public static long Size(Sandbox sandbox, object? frames, Machine? machine)
    {
        ObjectWalk walk = new();
        walk.AddFields(sandbox, Layout.Of(sandbox.GetType()));
        walk.Add(frames, isValue: false);
        walk.Add(machine, isValue: false);
        while (walk.pending.TryPop(out object? next))
        {
            walk.Visit(next);
        }

        return walk.bytes;
    }

    /// <summary>The owner of the nearest procedure that a value holds and that has one.</summary>
    public static Sandbox? OwnerWithin(object value, int mostObjects)
    {
        ObjectWalk walk = new();
        walk.Add(value, isValue: true);
        while (mostObjects-- > 0 && walk.pending.TryPop(out object? next))
        {
            if (next is Procedure procedure && Ownership.Of(procedure) is { } owner)
            {
                return owner;
            }

            walk.Visit(next);
        }

        return null;
    }

    /// <param name="isValue">Whether it is where a Scheme value is, and so may be anything of the host's.</param>
    private void Add(object? item, bool isValue)
    {
        if (item is null)
        {
            return;
        }

        Holding holding = item is Pair ? Holding.Scheme : LayoutOf(item).Holding;
        if (holding == Holding.Scheme || (holding == Holding.Plumbing && !isValue))
        {
            if (seen.Add(item))
            {
                pending.Push(item);
            }
        }
        else if (item is Assembly assembly)
        {
            Add(CodeGroup.Of(assembly), isValue: false);
        }
        else if (item is Task task)
        {
            Add(SpawnedFiber.Of(task), isValue: false);
        }
    }

    private void Visit(object item)
    {
        if (item is Pair pair)
        {
            bytes += PairBytes;
            Add(pair.Cdr, isValue: true);
            Add(pair.Car, isValue: true);
            return;
        }

        Layout layout = LayoutOf(item);
        bytes += layout.SizeOf(item);
        Add(layout.Code, isValue: false);
        switch (item)
        {
            case object[] items:
                Array.ForEach(items, each => Add(each, isValue: layout.Type == typeof(object[])));
                break;
            case Array structs when layout.Item is { Fields.Length: > 0 } fields:
                for (int index = 0; index < structs.Length; index++)
                {
                    AddFields(structs.GetValue(index), fields);
                }

                break;
            case CodeGroup group:
                bytes += group.Bytes;
                Array.ForEach(group.Assemblies, AddStatics);
                break;
        }

        AddFields(item, layout);
    }

    private void AddStatics(Assembly assembly)
    {
        foreach (FieldInfo field in Layout.StaticsOf(assembly))
        {
            Add(field.GetValue(null), isValue: true);
        }
    }

    private void AddFields(object? item, Layout layout)
    {
        foreach (FieldInfo field in item is null ? [] : layout.Fields)
        {
            if (!field.FieldType.IsValueType)
            {
                Add(field.GetValue(item), isValue: field.FieldType == typeof(object));
            }
            else if (field.GetValue(item) is { } inline)
            {
                AddFields(inline, Layout.Of(inline.GetType()));
            }
        }
    }

    private Layout LayoutOf(object item) => item.GetType() == last.Type ? last : last = Layout.Of(item.GetType());
}
