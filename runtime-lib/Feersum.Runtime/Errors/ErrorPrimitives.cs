using System;

namespace Feersum.CompilerServices;

/// <summary>Error objects, and the errors that compiled code and the standard libraries report.</summary>
public static class ErrorPrimitives
{
    [Primitive("error-object?", Effect.Pure, BuildTime.Runs)]
    public static bool IsErrorObject(object value) => value is ErrorObject or Exception;

    [Primitive("file-error?", Effect.Pure, BuildTime.Runs)]
    public static bool IsFileError(object value) => value is ErrorObject { Kind: ErrorKind.File };

    [Primitive("read-error?", Effect.Pure, BuildTime.Runs)]
    public static bool IsReadError(object value) => value is ErrorObject { Kind: ErrorKind.Read };

    [Primitive("error-object-message", Effect.Pure, BuildTime.Runs)]
    public static object Message(object error, Site site) => ExpectError(error, site).Message;

    [Primitive("error-object-irritants", Effect.Pure, BuildTime.Runs)]
    public static object Irritants(object error, Site site) => ExpectError(error, site).Irritants;

    [Primitive("%wrong-type", Effect.Escapes, BuildTime.Runs)]
    public static void WrongType(Symbol procedure, SchemeString expected, object given, Site site) =>
        throw Named(procedure.Name, $"expected {expected}, given", new Pair(given, Box.Null), site);

    [Primitive("%wrong-record", Effect.Escapes, BuildTime.Runs)]
    public static void WrongRecord(Symbol accessor, Symbol type, object given, Site site) =>
        throw Named(accessor.Name, ExpectedRecord(type.Name), new Pair(given, Box.Null), site);

    /// <summary>Reports a record operation's failed check. The site has the accessor and the type.</summary>
    public static void FailRecordCheck(object given, Site site) =>
        throw site.Error(ExpectedRecord(SiteTable.Find(site)?.Detail), given);

    /// <summary>Checks that the global that the site names has been defined.</summary>
    public static void CheckDefined(object? value, Site site)
    {
        if (value is null)
        {
            FailUndefined(null, site);
        }
    }

    internal static void FailUndefined(object? name, Site site) =>
        throw Named(name?.ToString() ?? SiteTable.Find(site)?.Operation, "used before its definition", Box.Null, site);

    private static string ExpectedRecord(string? type) => $"expected a record of type {type}, given";

    private static PrimitiveFailure Named(string? name, string message, object irritants, Site site) =>
        new(new ErrorObject(ErrorKind.General, new SchemeString($"{name}: {message}"), irritants), site);

    private static ErrorObject ExpectError(object value, Site site) => value switch
    {
        ErrorObject error => error,
        Exception exception => new ErrorObject(exception.Message),
        _ => throw site.WrongType("an error object", value),
    };
}
