using System;

namespace Feersum.CompilerServices;

/// <summary>Says which of a record type's own fields a property of its class stands for.</summary>
[AttributeUsage(AttributeTargets.Property)]
public sealed class RecordFieldAttribute(int index) : Attribute
{
    public int Index => index;
}
