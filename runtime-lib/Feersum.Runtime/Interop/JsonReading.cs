using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.CompilerServices;
using System.Text.Json;
using System.Text.Json.Serialization;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>Reads a record, and the data in its fields.</summary>
/// <param name="outermost">The type that was asked for, whose assembly says which records may be inside.</param>
internal sealed class JsonReading(JsonRecordType outermost, JsonSerializerOptions options)
{
    public static object Read(ref Utf8JsonReader reader, Type type, JsonSerializerOptions options)
    {
        JsonRecordType wanted =
            JsonRecordType.Of(type) ?? throw new NotSupportedException($"JSON can't be read as a {type.Name}.");
        return reader.TokenType == JsonTokenType.StartObject
            ? new JsonReading(wanted, options).ReadObject(JsonElement.ParseValue(ref reader), wanted)
            : throw new JsonException($"A {wanted.Tag} is an object in JSON.");
    }

    private static object ReadNumber(JsonElement number) =>
        number.TryGetInt64(out long fixnum) ? Box.Fixnum(fixnum)
        : NumberText.FromText(new SchemeString(number.GetRawText())) is var value
            && value is not (double.PositiveInfinity or double.NegativeInfinity) ? value
        : throw new JsonException("A number is too large for an inexact real.");

    private static object Missing(Type type) =>
        Conversions.ToScheme(type.IsValueType ? Activator.CreateInstance(type) : null, type);

    private object ReadValue(JsonElement value)
    {
        RuntimeHelpers.EnsureSufficientExecutionStack();
        return value.ValueKind switch
        {
            JsonValueKind.Object => ReadObject(value, wanted: null),
            JsonValueKind.Array => Lists.FromArray([.. value.EnumerateArray().Select(ReadValue)]),
            JsonValueKind.String => new SchemeString(value.GetString()!),
            JsonValueKind.Number => ReadNumber(value),
            var kind => Box.Boolean(kind == JsonValueKind.True),
        };
    }

    /// <summary>One that need not be a record, and has the members of none, is an association list.</summary>
    private object ReadObject(JsonElement value, JsonRecordType? wanted)
    {
        string? tag = value.TryGetProperty(JsonNames.Type, out JsonElement given) ? given.ToString() : null;
        List<JsonProperty> members = [.. value.EnumerateObject().Where(member => !member.NameEquals(JsonNames.Type))];
        List<string> names = members.ConvertAll(member => member.Name);
        return outermost.Choose(wanted?.Class ?? typeof(Record), tag, names, options) switch
        {
            [var type] => ReadRecord(type, members),
            [] when wanted is null => Lists.FromArray(
                [.. value.EnumerateObject().Select(it => new Pair(Symbol.Intern(it.Name), ReadValue(it.Value)))]),
            [] when tag is null => ReadRecord(wanted, members),
            [] => throw new JsonException($"\"{tag}\" is not a kind of {wanted.Tag}."),
            var types => throw new JsonException(
                $"An object could be a {string.Join(" or a ", types.Select(type => type.Tag).Order())}. "
                + $"Say which in its member \"{JsonNames.Type}\"."),
        };
    }

    private Record ReadRecord(JsonRecordType type, List<JsonProperty> members)
    {
        object[] values = Array.ConvertAll(type.Fields, field => Missing(field.Type));
        foreach (JsonProperty member in members)
        {
            if (type.IndexOf(member.Name, options) is >= 0 and int index)
            {
                Type declared = type.Fields[index].Type;
                values[index] = declared == typeof(object)
                    ? ReadValue(member.Value)
                    : ToScheme(member.Value.Deserialize(declared, options), declared);
            }
            else if (options.UnmappedMemberHandling == JsonUnmappedMemberHandling.Disallow)
            {
                throw new JsonException($"A {type.Tag} has no field for the member \"{member.Name}\".");
            }
        }

        return type.Descriptor.New(values);
    }

    /// <summary>For what the serializer has read for a typed field. Its collections become lists here too.</summary>
    private object ToScheme(object? value, Type type) => value switch
    {
        JsonElement untyped when type == typeof(object) => ReadValue(untyped),
        IEnumerable items when type != typeof(byte[]) && Sequences.ItemType(type) is { } itemType =>
            Lists.FromArray([.. items.Cast<object?>().Select(item => ToScheme(item, itemType))]),
        IDictionary table when Dictionaries.Rank(type) is not null =>
            Lists.FromArray([.. table.Keys.Cast<object>().Select(key => new Pair(
                key is string name ? Symbol.Intern(name) : Conversions.ToScheme(key),
                ToScheme(table[key], type.IsGenericType ? type.GenericTypeArguments[1] : typeof(object))))]),
        _ => Conversions.ToScheme(value, type),
    };
}
