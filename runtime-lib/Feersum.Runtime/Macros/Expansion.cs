using System;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>What the compiler asks for. <c>src/2-bind/procedural/wire.rs</c> gives what follows each.</summary>
internal enum MacroTask : byte
{
    Evaluate,
    Expand,
    ExpandAssignment,
}

/// <summary>What the compiler is told. The first two end its task, and the others wait for an answer.</summary>
internal enum MacroReport : byte
{
    Done,
    Failed,
    AsksMeaning,
    AsksProperty,
    AsksSource,
    ReadsFile,
    ReadsVariable,
}

/// <summary>One task of the compiler's: to expand one use of a macro, or to evaluate a transformer.</summary>
internal sealed class Expansion(MacroRunner runner, MacroSession session)
{
    [ThreadStatic]
    private static Expansion? current;

    public static Expansion? Current => current;

    public MacroSession Session => session;

    /// <summary>The compiler's number for the scope of the use.</summary>
    public int Scope { get; private set; }

    /// <summary>The context of the macro's definition.</summary>
    public SyntaxContext Definition { get; private set; } = SyntaxContext.None;

    /// <summary>Set while a transformer runs that takes symbols for identifiers.</summary>
    public Renaming? Renaming { get; private set; }

    /// <summary>Returns the last report. What ends a machine without being raised is thrown.</summary>
    public byte[] Perform(WireReader task)
    {
        (Expansion? outer, current) = (current, this);
        try
        {
            var kind = (MacroTask)task.Number();
            object value = runner.ValueOf(task.Text(), session);
            WireWriter report = Start(MacroReport.Done);
            if (kind != MacroTask.Evaluate)
            {
                new SyntaxEncoder(report, this).Write(Expand(value, kind, task));
            }

            return report.ToArray();
        }
        catch (Exception failure) when (runner.IsFailureOfMacro(failure))
        {
            return Failed(failure);
        }
        finally
        {
            current = outer;
        }
    }

    /// <summary>The index of a node in the use that is being expanded, if it is one.</summary>
    public int PlaceOf(object syntax) =>
        syntax is Syntax wrapped && wrapped.Context.Use == this ? wrapped.Place : Syntax.Nowhere;

    /// <summary>Where a node of the use was written, if it is one.</summary>
    public SourcePlace? SourceOf(object syntax)
    {
        if (PlaceOf(Renaming?.OriginalOf(syntax) ?? syntax) is not (int place and not Syntax.Nowhere))
        {
            return null;
        }

        WireWriter question = Start(MacroReport.AsksSource);
        question.Number(place);
        WireReader answer = runner.Ask(question);
        return new SourcePlace(null, null, null, answer.Text(), answer.Number(), answer.Number(), Site.None);
    }

    public int MeaningOf(Syntax identifier)
    {
        if (identifier.MeaningHoldsIn != this && identifier.MeaningHoldsIn != session)
        {
            WireWriter question = Start(MacroReport.AsksMeaning);
            new SyntaxEncoder(question, this).WriteIdentifier(identifier);
            WireReader answer = runner.Ask(question);
            identifier.Meaning = answer.Number();
            identifier.MeaningHoldsIn = answer.Flag() ? session : this;
        }

        return identifier.Meaning;
    }

    /// <summary>Tells the compiler of something that the result may depend on, before it is read.</summary>
    public void Depend(MacroReport kind, string name)
    {
        WireWriter report = Start(kind);
        report.Text(name);
        runner.Ask(report);
    }

    private static WireWriter Start(MacroReport kind)
    {
        var report = new WireWriter();
        report.Number((int)kind);
        return report;
    }

    private static Exception Misuse(string message, Syntax form) =>
        Violation.Failure(Box.False, message, form, Box.False, Site.None);

    private object Expand(object value, MacroTask kind, WireReader task)
    {
        Definition = new SyntaxContext(task.Text(), task.Number(), task.Number(), null);
        Scope = task.Number();
        Syntax form = new SyntaxDecoder(task, this).Read();
        Transformer transformer = Transformer.Of(value)
            ?? throw Site.None.Error("its transformer is not a procedure, but", value);
        if (kind == MacroTask.ExpandAssignment && !transformer.IsVariable)
        {
            throw Misuse("a keyword can be assigned only if `make-variable-transformer` made its transformer", form);
        }

        object result = runner.Call(
            transformer.Procedure,
            transformer.Convention == Convention.SyntaxCase ? [form] : Unwrap(transformer, kind, form));
        while (result is Procedure capturing)
        {
            result = runner.Call(capturing, [new Lookup(this)]);
        }

        return Renaming?.ToSyntax(result) ?? result;
    }

    private object[] Unwrap(Transformer transformer, MacroTask kind, Syntax form)
    {
        Syntax keyword = kind == MacroTask.ExpandAssignment ? (Syntax)Syntax.Spread(form, out _)[1] : form;
        Renaming = new Renaming(transformer.Convention, keyword.Context, Definition);
        return Renaming.Arguments(form);
    }

    private byte[] Failed(Exception failure)
    {
        while (failure is TypeInitializationException { InnerException: { } cause })
        {
            failure = cause;
        }

        runner.FailureOfForm ??= session.IsOfForm ? failure : null;
        object raised =
            (failure as SchemeException)?.Raised ?? (object?)(failure as PrimitiveFailure)?.Error ?? failure;
        WireWriter report = Start(MacroReport.Failed);
        Violation? violation = Violation.Of(raised);
        report.Number(violation is null ? 0 : 1);
        report.Text(violation?.Message ?? (failure is MacroExit ? failure.Message : SchemeException.Describe(raised)));
        report.Text((failure as SchemeException)?.Backtrace ?? "");

        object culprit = violation?.Culprit ?? Box.False;
        report.Number(PlaceOf(Renaming?.OriginalOf(culprit) ?? culprit) + 1);
        report.Text(culprit == Box.False ? "" : ErrorObject.Abbreviate(Syntax.ToDatum(culprit)));
        return report.ToArray();
    }

    private object Property(params object[] identifiers)
    {
        WireWriter question = Start(MacroReport.AsksProperty);
        var encoder = new SyntaxEncoder(question, this);
        question.Number(identifiers.Length);
        foreach (object identifier in identifiers)
        {
            encoder.WriteIdentifier(SyntaxPrimitives.ExpectIdentifier(identifier, Site.None));
        }

        WireReader answer = runner.Ask(question);
        if (!answer.Flag() && identifiers.Length == 2)
        {
            throw Violation.Undefined(Syntax.AsIdentifier(identifiers[0])!.Name!, Site.None)
                .With(ConditionTypes.Syntax, identifiers[0], Box.False);
        }

        return answer.Text() is { Length: > 0 } key ? runner.ValueOf(key, session) : Box.False;
    }

    /// <summary>The <c>lookup</c> of SRFI 213. Given one identifier, it finds a keyword's own value.</summary>
    private sealed class Lookup(Expansion expansion) : Procedure
    {
        public override object? Call1(object a, int budget) =>
            expansion.Property(a) is var value && Transformer.Of(value) is null ? value : Box.False;

        public override object? Call2(object a, object b, int budget) => expansion.Property(a, b);
    }
}

/// <summary>Ends the machine of a transformer that has called <c>exit</c>.</summary>
internal sealed class MacroExit() : Exception("it called `exit`");
