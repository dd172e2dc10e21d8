using System;
using System.Collections.Generic;

namespace Feersum;

/// <summary>Scheme code raised something, and no Scheme handler took it.</summary>
public sealed class SchemeException : Exception
{
    internal SchemeException(object payload, string backtrace, SourcePlace? place, Machine origin)
        : base(Describe(payload), payload as Exception)
    {
        Raised = payload;
        Backtrace = backtrace;
        Place = place;
        Origin = origin;
    }

    /// <summary>The object that was raised, as the result of a call is given.</summary>
    public object Payload => Conversions.ToHost(Origin.Sandbox?.Export(Raised) ?? Raised);

    /// <summary>The errors and then the warnings, if text didn't compile. Otherwise there are none.</summary>
    public IReadOnlyList<SchemeDiagnostic> Diagnostics => (Raised as ErrorObject)?.Diagnostics ?? [];

    /// <summary>
    /// The source of the first of the <see cref="Diagnostics"/>, or else of the first call in the
    /// <see cref="Backtrace"/>. Null if there is neither.
    /// </summary>
    public string? File => FirstDiagnostic?.File ?? Place?.File;

    /// <summary>The line in <see cref="File"/>, counted from 1. It is 0 if there is no file.</summary>
    public int Line => FirstDiagnostic?.Line ?? Place?.Line ?? 0;

    /// <summary>The column in that line, likewise.</summary>
    public int Column => FirstDiagnostic?.Column ?? Place?.Column ?? 0;

    /// <summary>
    /// The Scheme calls that were waiting, after those inside any .NET member that threw. They are one a line, the
    /// innermost first.
    /// </summary>
    public string Backtrace { get; }

    /// <summary>The <see cref="Backtrace"/>, and then the .NET calls that led to Scheme.</summary>
    public override string StackTrace => Backtrace + base.StackTrace;

    internal object Raised { get; }

    internal SourcePlace? Place { get; }

    internal Machine Origin { get; }

    /// <summary>What a program prints when this ends it.</summary>
    internal string Report => $"error: {Message}\n{Backtrace}";

    private SchemeDiagnostic? FirstDiagnostic => Diagnostics is [{ File: not null } first, ..] ? first : null;

    /// <summary>
    /// What a callback or a task fails with. .NET code may be waiting for an exception of a certain type, so one that
    /// was raised goes on as itself.
    /// </summary>
    internal static Exception ForDotNet(Exception thrown) =>
        (thrown as SchemeException)?.Raised as Exception ?? thrown;

    internal static string Describe(object payload) => payload switch
    {
        ErrorObject error => error.Describe(),
        SchemeException uncaught => uncaught.Message,
        OutOfMemoryException => "out of memory",
        Exception { InnerException: { } cause } exception =>
            $"{exception.GetType()}: {exception.Message}\n  because of {Describe(cause)}",
        Exception exception => $"{exception.GetType()}: {exception.Message}",
        _ when Conditions.IsCondition(payload) => ConditionText.Describe(payload),
        _ => $"uncaught raise of {ErrorObject.Abbreviate(payload)}",
    };
}
