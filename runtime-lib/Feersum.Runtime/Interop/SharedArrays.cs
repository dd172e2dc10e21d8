using System;
using System.Collections.Generic;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>
/// .NET's arrays as vectors. Scheme holds the array itself, or an <see cref="ObjectArray"/>, and converts
/// an item each time that it reads or writes one, so each side sees what the other stores.
/// </summary>
internal static class SharedArrays
{
    /// <summary>For a value that is not a plain vector.</summary>
    public static bool IsShared(object value) =>
        value is ObjectArray || (value is Array && !Is.Bytevector(value) && value.GetType().IsSZArray);

    public static Array ArrayOf(object shared) => shared is ObjectArray view ? view.Items : (Array)shared;

    public static object Get(object shared, long index, Site site)
    {
        Array array = ArrayOf(shared);
        int at = Bounds.Index(index, array.Length, site);
        return array.GetType() == typeof(int[]) ? Box.Fixnum(((int[])array)[at])
            : array.GetType() == typeof(double[]) ? ((double[])array)[at]
            : Conversions.ToScheme(array.GetValue(at), array.GetType().GetElementType()!);
    }

    public static void Set(object shared, long index, object value, Site site)
    {
        Array array = ArrayOf(shared);
        int at = Bounds.Index(index, array.Length, site);
        if (array.GetType() == typeof(int[]) && value is long and >= int.MinValue and <= int.MaxValue)
        {
            ((int[])array)[at] = (int)(long)value;
        }
        else
        {
            array.SetValue(ToItem(value, array, site), at);
        }
    }

    /// <summary>Stores all of the values, or none if one of them doesn't convert.</summary>
    public static void Write(object shared, long at, ReadOnlySpan<object> values, Site site)
    {
        Array array = ArrayOf(shared);
        Bounds.Room(at, values.Length, array.Length, site);
        var items = Array.CreateInstanceFromArrayType(array.GetType(), values.Length);
        for (int i = 0; i < values.Length; i++)
        {
            Polling.Poll();
            items.SetValue(ToItem(values[i], array, site), i);
        }

        items.CopyTo(array, at);
    }

    /// <summary>
    /// Copies items as they are, if the arrays have one type. A <c>null</c> would otherwise become <c>#f</c> on the
    /// way.
    /// </summary>
    public static bool TryCopy(object source, long start, long end, object target, long at, Site site)
    {
        (Array from, Array to) = (ArrayOf(source), ArrayOf(target));
        if (from.GetType() != to.GetType())
        {
            return false;
        }

        int count = Bounds.Count(start, end, from.Length, site);
        Bounds.Room(at, count, to.Length, site);
        Array.Copy(from, start, to, at, count);
        return true;
    }

    /// <summary>A copy of an array, and of the arrays in it. Any other value is left alone.</summary>
    public static object? DeepCopy(object? value)
    {
        if (value is not object?[])
        {
            return value is Array { Rank: 1 } flat ? flat.Clone() : value;
        }

        // Arrays may nest to any depth, and may hold themselves.
        Dictionary<Array, Array> copies = [];
        Stack<object?[]> unfinished = [];
        Array CopyOf(Array original)
        {
            if (!copies.TryGetValue(original, out Array? copy))
            {
                copies[original] = copy = (Array)original.Clone();
                unfinished.Push(copy as object?[] ?? []);
            }

            return copy;
        }

        Array whole = CopyOf((Array)value);
        while (unfinished.TryPop(out object?[]? items))
        {
            for (int i = 0; i < items.Length; i++)
            {
                items[i] = items[i] is Array { Rank: 1 } inner ? CopyOf(inner) : items[i];
            }
        }

        return whole;
    }

    private static object? ToItem(object value, Array array, Site site)
    {
        try
        {
            return Conversions.ToDotNet(value, array.GetType().GetElementType()!);
        }
        catch (ConversionFailure failure)
        {
            throw site.Error($"this vector is a .NET {TypeNames.Of(array.GetType())}: {failure.Message}");
        }
    }
}
