using System;
using System.Text.Json;
using System.Text.Json.Serialization;

namespace Feersum;

/// <summary>Lets <see cref="JsonSerializer"/> write Scheme's data, and read its records.</summary>
internal sealed class JsonConversion : JsonConverter<object>
{
    public override bool CanConvert(Type typeToConvert) => true;

    public override object Read(ref Utf8JsonReader reader, Type typeToConvert, JsonSerializerOptions options) =>
        JsonReading.Read(ref reader, typeToConvert, options);

    public override void Write(Utf8JsonWriter writer, object value, JsonSerializerOptions options) =>
        new JsonWriting(writer, options).Write(value is JsonDatum datum ? datum.Value : value);

    public override void WriteAsPropertyName(Utf8JsonWriter writer, object value, JsonSerializerOptions options) =>
        writer.WritePropertyName(JsonWriting.NameOf(value));
}
