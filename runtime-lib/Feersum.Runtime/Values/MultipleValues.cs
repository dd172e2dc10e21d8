using System;

namespace Feersum;

/// <summary>The result of returning any number of values but one.</summary>
public sealed class MultipleValues
{
    public readonly object[] Items;

    internal MultipleValues(object[] items) => Items = items;

    public override string ToString() => $"#<{Items.Length} values>";

    /// <summary>Leaves alone any item that is itself several values, since those may nest to any depth.</summary>
    internal MultipleValues ConvertAll(Func<object, object> convert) =>
        new(Array.ConvertAll(Items, item => item is MultipleValues ? item : convert(item)));
}
