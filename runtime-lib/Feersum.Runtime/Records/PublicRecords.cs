using System;

namespace Feersum.CompilerServices;

/// <summary>
/// What the members that C# sees of a record's class call. They are compiled apart from the code that lays out its
/// fields, so they go by way of <see cref="RecordClass"/>. Each <c>owner</c> and <c>type</c> is a <see cref="Type"/>.
/// </summary>
public static class PublicRecords
{
    public static object Get(object record, object owner, int field) =>
        Conversions.ToHost(RecordClass.Of((Type)owner).Get(record, field));

    /// <summary>The result is ready to be cast to <paramref name="type"/>.</summary>
    public static object? GetTyped(object record, object owner, int field, object type) =>
        Conversions.ToResult(RecordClass.Of((Type)owner).Get(record, field), (Type)type);

    public static void Set(object record, object owner, int field, object? value) =>
        RecordClass.Of((Type)owner).Set(record, field, Conversions.ToScheme(value));

    /// <summary>
    /// Gives the object that C# has allocated the fields of the one that Scheme's constructor makes. The compiler has
    /// seen that no protocol keeps that one.
    /// </summary>
    public static void Construct(object blank, object owner, object constructor, object[] arguments)
    {
        if (blank.GetType() != (Type)owner)
        {
            throw new NotSupportedException($"Only a record type can derive from {owner}.");
        }

        object made = Facades.Call(constructor, arguments);
        RecordClass.Of((Type)owner).Copy(
            made.GetType() == (Type)owner
                ? made
                : throw new InvalidCastException($"The constructor of {owner} gave {ErrorObject.Abbreviate(made)}."),
            blank);
    }
}
