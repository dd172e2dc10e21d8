using System;
using System.Collections.Generic;
using Feersum.CompilerServices;

namespace Feersum;

// From the code in a reply to a thunk that runs it.
internal sealed partial class Evaluator
{
    private readonly CodeSpace space;

    /// <summary>A thunk for what is left to do of the form in a reply.</summary>
    private Thunk Accept(Reply reply, WrittenDatum? written = null, CodeKey? key = null)
    {
        if (reply.Has(Part.Deferred))
        {
            Defer(reply, written);
            return new Thunk(null, []);
        }

        EvaluatedCode code = Load(reply, reply.Has(Part.Changed), keepsShape: key is not null);
        Thunk thunk = Link(code, written);
        if (key is not null && reply.Has(Part.Reusable))
        {
            cache.Add(key, code);
        }

        return thunk;
    }

    private EvaluatedCode Load(Reply reply, bool definesNewNames, bool keepsShape = false)
    {
        if (reply.All(Part.Code) is not [byte[] image])
        {
            return new(reply, null);
        }

        CodeKey? shape = keepsShape && reply.Has(Part.Shape) ? CodeKey.OfShape(reply.Text(Part.Shape)) : null;
        if (shape is not null && cache.Find(shape) is { } alike)
        {
            return new(reply, alike.Entry);
        }

        Lifetime lifetime =
            !reply.Has(Part.MakesProcedures) ? Lifetime.Momentary
            : definesNewNames ? Lifetime.Long
            : Lifetime.Unknown;
        EvaluatedCode code = new(reply, EvaluatedCode.EntryOf(space.Load(image, lifetime)));
        if (shape is not null)
        {
            cache.Add(shape, code);
        }

        return code;
    }

    private Thunk Link(EvaluatedCode code, WrittenDatum? written) => new(code.Entry, Inputs(code, _ => written));

    private object[] Inputs(EvaluatedCode code, Func<int, WrittenDatum?> datumOfForm)
    {
        object[] inputs = new object[code.Variables.Length + code.Places.Length + code.Literals.Length];
        int next = 0;
        foreach (string name in code.Variables)
        {
            inputs[next++] = Variable(name);
        }

        foreach ((int form, long place) in code.Places)
        {
            inputs[next++] = datumOfForm(form)?.Objects.GetValueOrDefault(place)
                ?? heldByMacros.GetValueOrDefault(place)
                ?? WrittenDatum.Placeholder(place);
        }

        code.Literals.CopyTo(inputs, next);
        return inputs;
    }

    private TopLevelVariable Variable(string name)
    {
        TopLevelVariable? variable;
        lock (variables)
        {
            if (!variables.TryGetValue(name, out variable))
            {
                variables[name] = variable = new TopLevelVariable(name);
            }
        }

        return variable;
    }

    private sealed class Thunk(Procedure? entry, object[] inputs) : Procedure
    {
        public override object? Call0(int budget) =>
            entry is null ? Box.Unspecified : entry.Call1(inputs, budget - ControlPrimitives.FrameCost);
    }
}
