using System;
using System.Collections.Generic;
using System.Reflection;
using System.Threading.Tasks;

namespace Feersum.Hosting;

/// <summary>Visits all that some roots keep alive of Scheme's and the runtime's, as far as the host's.</summary>
/// <remarks>Other threads may be changing the objects, which only makes the result less exact.</remarks>
internal sealed class ObjectWalk
{
    private const int PairBytes = 32;

    private readonly IdentitySet seen = new();
    private readonly Stack<object> pending = [];
    private readonly IdentitySet seenOfHost = new();
    private readonly List<object> ofHost = [];
    private readonly HashSet<object?> ofVariables = new(ReferenceEqualityComparer.Instance);
    private Layout last = Layout.Of(typeof(Pair));
    private bool entersHost;

    public long Bytes { get; private set; }

    /// <summary>Walks the memory that a sandbox and a call of it hold, with their code.</summary>
    public static ObjectWalk Over(Sandbox sandbox, object? frames, Machine? machine)
    {
        ObjectWalk walk = new();
        walk.AddFields(sandbox, Layout.Of(sandbox.GetType()));
        walk.Add(frames, isValue: false);
        walk.Add(machine, isValue: false);
        walk.VisitUpTo(long.MaxValue);
        return walk;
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

    /// <summary>The host's objects that it met as values, except those that top-level variables hold.</summary>
    public List<object> HostObjects() => ofHost.FindAll(item => !ofVariables.Contains(item));

    /// <summary>Goes on into one of the host's objects, and gives the size of what is new, up to a point.</summary>
    public long SizeOfHostObject(object item, long most)
    {
        long before = Bytes;
        entersHost = true;
        Add(item, isValue: true);
        VisitUpTo(before + most);
        return Math.Min(Bytes - before, most);
    }

    private void VisitUpTo(long mostBytes)
    {
        while (Bytes < mostBytes && pending.TryPop(out object? next))
        {
            Visit(next);
        }

        pending.Clear();
    }

    /// <param name="isValue">Whether it is where a Scheme value is, and so may be anything of the host's.</param>
    private void Add(object? item, bool isValue)
    {
        if (item is null)
        {
            return;
        }

        Holding holding = item is Pair ? Holding.Scheme : LayoutOf(item).Holding;
        if (holding == Holding.Scheme
            || (entersHost ? holding != Holding.Process : holding == Holding.Plumbing && !isValue))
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
        else if (item is Task task && SpawnedFiber.Of(task) is { } fiber)
        {
            Add(fiber, isValue: false);
        }
        else if (isValue && holding != Holding.Process && seenOfHost.Add(item))
        {
            ofHost.Add(item);
        }
    }

    private void Visit(object item)
    {
        if (item is Pair pair)
        {
            Bytes += PairBytes;
            Add(pair.Cdr, isValue: true);
            Add(pair.Car, isValue: true);
            return;
        }

        Layout layout = LayoutOf(item);
        Bytes += layout.SizeOf(item);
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
            case TopLevelVariable variable:
                ofVariables.Add(variable.Value);
                break;
            case CodeGroup group:
                Bytes += group.Bytes;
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
