using System;
using System.Threading;

namespace Feersum;

// Definitions that are compiled together, when there are enough of them or a value is needed.
internal sealed partial class Evaluator
{
    /// <summary>The deferred forms that the next one joins.</summary>
    private DeferredBatch waiting = new();

    /// <summary>The value of a variable whose definition may not have run yet.</summary>
    public object? ReadDeferred(TopLevelVariable variable)
    {
        using (gate.TakeState())
        {
            if (variable is { Value: null, Definition.Batch: { } batch })
            {
                Run(batch);
            }

            return variable.Value;
        }
    }

    private void Defer(Reply reply, WrittenDatum? written)
    {
        var form = new DeferredForm(this, reply.All(Part.Deferred)[0], written, waiting);
        waiting.Add(form, reply.Has(Part.Changed));
        foreach (string name in reply.Texts(Part.Variable))
        {
            TopLevelVariable variable = Variable(name);
            variable.Definition = form;
            Volatile.Write(ref variable.Value, null);
        }

        if (waiting.IsFull)
        {
            RunWaiting();
        }
    }

    private void RunWaiting()
    {
        if (waiting.Forms.Count > 0)
        {
            Run(waiting);
        }
    }

    /// <summary>If this is interrupted, the next use of one of the batch's variables tries again.</summary>
    private void Run(DeferredBatch batch)
    {
        if (batch == waiting)
        {
            waiting = new();
        }

        Reply reply = Ask(["deferred", .. batch.Forms.ConvertAll(form => Convert.ToBase64String(form.Bound))]);
        EvaluatedCode code = Load(reply, batch.DefinesNewNames);
        (int Form, string Name)[] defined = reply.TextsOfForms(Part.Result);
        TopLevelVariable[] results = Array.ConvertAll(defined, definition => new TopLevelVariable(definition.Name));

        // The code makes no calls, so it needs no stack budget.
        code.Entry!.Call1((object[])[.. Inputs(code, form => batch.Forms[form].Written), .. results], 0);
        for (int index = 0; index < results.Length; index++)
        {
            TopLevelVariable variable = Variable(defined[index].Name);
            if (variable.Definition == batch.Forms[defined[index].Form])
            {
                Interlocked.CompareExchange(ref variable.Value, results[index].Value, null);
            }
        }

        batch.Forms.ForEach(form => form.Finish());
    }
}
