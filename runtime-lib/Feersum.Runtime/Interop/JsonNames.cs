using System;
using System.Text.Json;

namespace Feersum;

/// <summary>What a record's fields are called in JSON.</summary>
internal static class JsonNames
{
    /// <summary>The member that says which type a record has, where its other members don't show that.</summary>
    public const string Type = "$type";

    /// <summary>A naming policy expects a name of C#'s, so it makes <c>firstName</c> of <c>first-name</c>.</summary>
    public static string Written(string field, JsonSerializerOptions options) =>
        options.PropertyNamingPolicy?.ConvertName(InCSharp(field)) ?? field;

    /// <summary>Marks other than hyphens and a last question mark stay, since JSON allows them.</summary>
    public static string InCSharp(string field) => field is [_, .., '?']
        ? "Is" + Capitalised(field[..^1])
        : Capitalised(field);

    private static string Capitalised(string name) => string.Concat(Array.ConvertAll(
        name.Split('-'), word => word is "" ? "-" : char.ToUpperInvariant(word[0]) + word[1..]));
}
