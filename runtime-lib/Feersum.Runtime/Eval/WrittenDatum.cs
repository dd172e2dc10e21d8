using System.Collections.Generic;
using System.Globalization;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>
/// A datum as the compiler gets it: one line of text. Code refers to the datum's own objects by
/// their places in that line, so quoted data keeps its identity. An object with no written form
/// becomes a string that holds its place.
/// </summary>
internal sealed class WrittenDatum
{
    /// <summary>A noncharacter, which starts such a string.</summary>
    private const char PlaceholderMark = '\uFDD0';

    private const int MostCharacters = 32 << 20;

    /// <param name="origin">The place of the text's first character.</param>
    public WrittenDatum(object datum, long origin) =>
        Text = Printer.WriteSubstituting(datum, (part, offset) => Note(part, offset, origin + offset));

    public string Text { get; }

    /// <summary>The objects that have an identity, by place.</summary>
    public Dictionary<long, object> Objects { get; } = [];

    /// <summary>Those of them that the text doesn't spell out.</summary>
    public Dictionary<long, object> Unwritten { get; } = [];

    /// <summary>
    /// The string that stands for the object at a place. Where there is no such object, it was a literal.
    /// </summary>
    public static SchemeString Placeholder(long place) =>
        new(PlaceholderMark + place.ToString(CultureInfo.InvariantCulture));

    private object Note(object part, int offset, long place)
    {
        if (offset > MostCharacters)
        {
            throw Site.None.Error($"eval: the expression is longer than {MostCharacters} characters when written");
        }

        if (part is Symbol or bool or Character or EmptyList || Number.IsNumber(part))
        {
            return part;
        }

        Objects[place] = part;
        if (Structure.IsCompound(part)
            || Is.Bytevector(part)
            || part is SchemeString { Scalars: not [PlaceholderMark, ..] })
        {
            return part;
        }

        Unwritten[place] = part;
        return Placeholder(place);
    }
}
