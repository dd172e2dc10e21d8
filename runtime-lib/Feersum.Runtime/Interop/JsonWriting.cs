using System;
using System.Collections.Generic;
using System.Numerics;
using System.Runtime.CompilerServices;
using System.Text.Json;
using System.Text.Json.Serialization;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>
/// Lets <see cref="JsonSerializer"/> write Scheme's data, of which it would otherwise make empty objects.
/// </summary>
internal sealed class JsonWriting : JsonConverter<object>
{
    /// <summary>The serializer's own limit, unless its options raise that.</summary>
    private const int GreatestDepth = 64;

    public override bool CanConvert(Type typeToConvert) => true;

    public override object Read(ref Utf8JsonReader reader, Type typeToConvert, JsonSerializerOptions options) =>
        throw new NotSupportedException($"JSON can't be read as a {typeToConvert.Name}.");

    public override void Write(Utf8JsonWriter writer, object value, JsonSerializerOptions options)
    {
        RuntimeHelpers.EnsureSufficientExecutionStack();
        switch (value is JsonDatum datum ? datum.Value : value)
        {
            case var text when text is SchemeString or Symbol or Character:
                writer.WriteStringValue(Printer.Display(text));
                break;
            case BigInteger integer:
                writer.WriteRawValue(Printer.Write(integer));
                break;
            case HashTable table:
                WriteObject(writer, EntriesOf(table), options.DictionaryKeyPolicy, options);
                break;
            case Record record:
                WriteObject(writer, RecordTypeDescriptor.Contents(record), options.PropertyNamingPolicy, options);
                break;
            case var list when IsAssociationList(list, GreatestDepth):
                WriteObject(writer, AssociationsOf(list), options.DictionaryKeyPolicy, options);
                break;
            case var sequence when !Is.SharedArray(sequence) && Sequences.ItemsOf(sequence) is { } items:
                writer.WriteStartArray();
                Array.ForEach(items, item => Write(writer, item, options));
                writer.WriteEndArray();
                break;
            case var other:
                JsonSerializer.Serialize(writer, Plain(other), options);
                break;
        }
    }

    public override void WriteAsPropertyName(Utf8JsonWriter writer, object value, JsonSerializerOptions options) =>
        writer.WritePropertyName(NameOf(value));

    private static object? Plain(object value) => Conversions.ToObject(value) switch
    {
        Ratio ratio => Number.ToDouble(ratio),
        { } other when Conversions.IsSchemeData(other) =>
            throw new JsonException($"{ErrorObject.Abbreviate(value)} has no form in JSON."),
        var plain => plain,
    };

    private static string NameOf(object key) =>
        key is SchemeString or Symbol or Character or ValueType or CompoundNumber
            ? Printer.Display(key)
            : throw new JsonException($"{ErrorObject.Abbreviate(key)} can't be a name in JSON.");

    /// <summary>
    /// A list of lists is an array, so this takes a pair that is not a list, here or in an association list within.
    /// </summary>
    private static bool IsAssociationList(object value, int depthLeft) =>
        value is Pair
        && Sequences.ItemsOf(value) is { } items
        && Array.TrueForAll(items, item => item is Pair { Car: not Pair })
        && (depthLeft == 0
            || Array.Exists(items, item => !Lists.IsList(item) || IsAssociationList(((Pair)item).Cdr, depthLeft - 1)));

    /// <summary>
    /// The first for a key hides the later ones, as it does from <c>assoc</c>. Pairs of numbers may be points instead,
    /// so none is hidden.
    /// </summary>
    private static IEnumerable<(string, object)> AssociationsOf(object list)
    {
        HashSet<(Type, string)> seen = [];
        foreach (Pair association in Sequences.ItemsOf(list)!)
        {
            string name = NameOf(association.Car);
            if (Number.IsNumber(association.Car) || seen.Add((association.Car.GetType(), name)))
            {
                yield return (name, association.Cdr);
            }
        }
    }

    private static IEnumerable<(string, object)> EntriesOf(HashTable table)
    {
        Pair entries = HashTables.Entries(table);
        (object[] keys, object[] values) = ((object[])entries.Car, (object[])entries.Cdr);
        for (int index = 0; index < keys.Length; index++)
        {
            yield return (NameOf(keys[index]), values[index]);
        }
    }

    private void WriteObject(
        Utf8JsonWriter writer,
        IEnumerable<(string, object)> members,
        JsonNamingPolicy? naming,
        JsonSerializerOptions options)
    {
        writer.WriteStartObject();
        HashSet<string> written = [];
        foreach ((string key, object value) in members)
        {
            string name = naming?.ConvertName(key) ?? key;
            writer.WritePropertyName(
                written.Add(name) ? name : throw new JsonException($"Two keys would both be \"{name}\" in JSON."));
            Write(writer, value, options);
        }

        writer.WriteEndObject();
    }
}
