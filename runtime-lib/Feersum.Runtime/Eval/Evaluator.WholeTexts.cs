using System;
using Feersum.CompilerServices;

namespace Feersum;

// Texts that are compiled whole, in one evaluator, to be run in any.
internal sealed partial class Evaluator
{
    /// <summary>Runs none of the text, and changes nothing.</summary>
    public (WholeText Text, SchemeDiagnostic[] Warnings) CompileWhole(SourceText source)
    {
        using (gate.TakeTurn())
        {
            TellNews();
            Reply reply = Ask(["whole", .. source.Fields]);
            return (WholeText.Of(reply, source), reply.Diagnostics());
        }
    }

    /// <summary>A thunk that runs the text in the interaction environment. It needs no compiler.</summary>
    public Procedure Link(WholeText text)
    {
        if (text.NeedsClr && libraries.Owner?.Grants is not null)
        {
            throw Site.None.Error("the script was compiled with the permission Clr, which the host has not granted");
        }

        using (gate.TakeState())
        {
            Procedure? entry = text.SharedEntryFor(libraries);
            WholeText.Use? use = entry is null || text.Private.Length > 0 || text.Lesson is not null
                ? text.UseBy(this)
                : null;
            entry ??= use!.OwnEntry ??= LoadOwn(text);
            if (text.Lesson is { } source && (use!.LearntIn != generation || HasNews))
            {
                AssemblyImage[] brought = text.Libraries;
                Announce(use, () => Learn(source, brought, use));
                Array.ForEach(text.Hidden, name => OwnVariable(name)?.IsVisible = false);
            }

            Array.ForEach(text.Declared, Declare);
            object[] inputs = new object[text.Variables.Length];
            for (int index = 0; index < inputs.Length; index++)
            {
                string name = text.Variables[index];
                inputs[index] = Array.IndexOf(text.Private, name) is var own and >= 0
                    ? use!.Private[own]
                    : Variable(name);
            }

            return new Thunk(entry, inputs);
        }
    }

    /// <summary>A library that this evaluator already has under the same name is the one that the text gets.</summary>
    private Procedure LoadOwn(WholeText text)
    {
        Array.ForEach(text.Libraries, library => libraries.Add(library));
        return EvaluatedCode.EntryOf(CodeGroup.LoadAlone(libraries, text.Image));
    }

    private void Learn(SourceText source, AssemblyImage[] brought, WholeText.Use use)
    {
        Reply reply;
        try
        {
            reply = Ask(["learn", .. source.Fields]);
        }
        catch (PrimitiveFailure) when (brought.Length > 0)
        {
            // The compiler can't find the libraries by itself.
            foreach ((string name, byte[] image) in brought)
            {
                TellIfPossible(() => Ask("reference", name, Convert.ToBase64String(image)));
            }

            reply = Ask(["learn", .. source.Fields]);
        }

        string[] names = reply.Texts(Part.Private);
        lock (variables)
        {
            for (int index = 0; index < names.Length && names.Length == use.Private.Length; index++)
            {
                variables[names[index]] = use.Private[index];
            }
        }

        use.LearntIn = generation;
    }
}
