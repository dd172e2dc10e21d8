using System.Collections.Generic;
using System.Reflection;
using Feersum.CompilerServices;

namespace Feersum;

// A script that uses the interaction environment has its top level there. The compiler hears of that only when it is
// first needed, since the script may never evaluate anything.
internal sealed partial class Evaluator
{
    private List<string> sharedVariables = [];
    private List<object> sharedMacros = [];

    public TopLevelVariable ShareVariable(Symbol name)
    {
        using (gate.TakeTurn())
        {
            sharedVariables.Add(name.Name);
            return Variable(name.Name);
        }
    }

    public void ShareMacro(object definition)
    {
        using (gate.TakeTurn())
        {
            sharedMacros.Add(definition);
        }
    }

    /// <summary>Has evaluated code use the host's instance of an assembly, wherever that was loaded.</summary>
    public void Share(Assembly assembly) => libraries.Share(assembly);

    /// <summary>Gives the compiler a request that changes what it knows.</summary>
    public void Tell(string[] request)
    {
        using (gate.TakeTurn())
        {
            Ask(request);
        }
    }

    private void DeclareShared()
    {
        if (sharedVariables.Count + sharedMacros.Count == 0)
        {
            return;
        }

        (List<string> names, List<object> definitions) = (sharedVariables, sharedMacros);
        (sharedVariables, sharedMacros) = ([], []);
        Ask(["declare", .. names]);
        foreach (object definition in definitions)
        {
            try
            {
                Compile(definition, Interaction);
            }
            catch (PrimitiveFailure)
            {
                // It needs something that isn't shared, such as an import, so it stays the script's own.
            }
        }
    }
}
