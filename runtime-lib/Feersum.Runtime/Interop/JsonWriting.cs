using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;
using System.Runtime.CompilerServices;
using System.Text.Json;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>Writes one of Scheme's values, of which <see cref="JsonSerializer"/> would make an empty object.</summary>
internal sealed class JsonWriting(Utf8JsonWriter writer, JsonSerializerOptions options)
{
    /// <summary>The serializer's own limit, unless its options raise that.</summary>
    private const int GreatestDepth = 64;

    /// <summary>The type of the public record that is being written, whose fields must be fit to read back.</summary>
    private JsonRecordType? outermost;

    public static string NameOf(object key) =>
        key is SchemeString or Symbol or Character or ValueType or CompoundNumber
            ? Printer.Display(key)
            : throw new JsonException($"{ErrorObject.Abbreviate(key)} can't be a name in JSON.");

    public void Write(object value)
    {
        RuntimeHelpers.EnsureSufficientExecutionStack();
        switch (value)
        {
            case SchemeString or Symbol or Character:
                writer.WriteStringValue(Printer.Display(value));
                break;

            // The serializer would write 2.0 as 2, which is read as exact.
            case BigInteger:
            case double real when outermost is not null && double.IsInteger(real):
                JsonElement.Parse(Printer.Write(value)).WriteTo(writer);
                break;
            case HashTable table:
                WriteObject(EntriesOf(table));
                break;
            case Record record:
                WriteRecord(record);
                break;
            case var list when IsAssociationList(list, GreatestDepth):
                WriteObject(AssociationsOf(list));
                break;
            case var sequence when !Is.SharedArray(sequence) && Sequences.ItemsOf(sequence) is { } items:
                writer.WriteStartArray();
                Array.ForEach(items, Write);
                writer.WriteEndArray();
                break;
            default:
                JsonSerializer.Serialize(writer, Plain(value), options);
                break;
        }
    }

    private static object? Plain(object value) => Conversions.ToObject(value) switch
    {
        Ratio ratio => Number.ToDouble(ratio),
        { } other when Conversions.IsSchemeData(other) =>
            throw new JsonException($"{ErrorObject.Abbreviate(value)} has no form in JSON."),
        var plain => plain,
    };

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

    private void WriteObject(IEnumerable<(string, object)> members)
    {
        writer.WriteStartObject();
        HashSet<string> written = [];
        foreach ((string key, object value) in members)
        {
            WriteName(options.DictionaryKeyPolicy?.ConvertName(key) ?? key, written);
            Write(value);
        }

        writer.WriteEndObject();
    }

    /// <summary>A field that was never given a value is left out.</summary>
    private void WriteRecord(Record record)
    {
        JsonRecordType? outer = outermost;
        JsonRecordType? type = outer is not null || record.GetType().IsPublic
            ? JsonRecordType.Of(record.GetType())
            : null;
        outermost ??= type;
        List<(string Name, object Value, Type Type)> fields = [];
        foreach ((int index, (string name, object value)) in RecordTypeDescriptor.Contents(record).Index())
        {
            if (value != Box.Unspecified)
            {
                fields.Add((JsonNames.Written(name, options), value, type?.Fields[index].Type ?? typeof(object)));
            }
        }

        writer.WriteStartObject();
        HashSet<string> written = [];
        if (type is not null && !IsEvident(type, fields.ConvertAll(field => field.Name), isInField: outer is not null))
        {
            WriteName(JsonNames.Type, written);
            writer.WriteStringValue(type.Tag);
        }

        foreach ((string name, object value, Type declared) in fields)
        {
            WriteName(name, written);
            WriteField(name, value, declared);
        }

        writer.WriteEndObject();
        outermost = outer;
    }

    /// <summary>Whether a reader could tell the type from these members, even if it asked for an ancestor.</summary>
    private bool IsEvident(JsonRecordType type, List<string> members, bool isInField)
    {
        JsonRecordType root = type;
        while (root.Parent is not null)
        {
            root = root.Parent;
        }

        return (root == type && !isInField)
            || (outermost!.Choose(isInField ? typeof(Record) : root.Class, tag: null, members, options) is [var chosen]
                && chosen == type);
    }

    private void WriteField(string name, object value, Type type)
    {
        if (type == typeof(object))
        {
            Write(value);
            return;
        }

        try
        {
            JsonSerializer.Serialize(writer, Conversions.ToResult(value, type), type, options);
        }
        catch (ConversionFailure failure)
        {
            throw new JsonException($"The field \"{name}\" doesn't have its type: {failure.Message}.");
        }
    }

    private void WriteName(string name, HashSet<string> written) => writer.WritePropertyName(
        written.Add(name) ? name : throw new JsonException($"Two keys would both be \"{name}\" in JSON."));
}
