using System;
using System.Text.Json.Serialization;

namespace Feersum.CompilerServices;

/// <summary>
/// Marks a class of Scheme values, a record type's among them, for <c>JsonSerializer</c>. That doesn't look at base
/// classes.
/// </summary>
[AttributeUsage(AttributeTargets.Class, Inherited = false)]
public sealed class SchemeDataAttribute() : JsonConverterAttribute(typeof(JsonConversion));
