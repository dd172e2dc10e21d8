using System;
using System.Collections.Generic;
using System.Reflection;
using Feersum.CompilerServices;

namespace Feersum;

// What happens to the interaction environment without the compiler: a host's definitions and grants, the texts that it
// runs whole, and the top level of a script that evaluates. The compiler hears this news only when it is next needed,
// since that may be never.
internal sealed partial class Evaluator
{
    /// <summary>By their subjects. A variable's is its name.</summary>
    private readonly Dictionary<object, NewsItem> news = [];
    private long newsCount;

    /// <summary>Whether there is news that may give a variable's name another meaning.</summary>
    private bool mayHideVariables;

    private bool HasNews => news.Count > 0 || compiler.IsUnsettled;

    /// <summary>Defines a variable, whatever <c>define</c> means in the environment.</summary>
    public void Define(string name, object value)
    {
        using (gate.TakeState())
        {
            Declare(name);
            Variable(name).Value = value;
        }
    }

    /// <summary>The variable that the name is known to mean, if any.</summary>
    public TopLevelVariable? OwnVariable(string name)
    {
        lock (variables)
        {
            return variables.GetValueOrDefault(name) is { IsVisible: true } variable ? variable : null;
        }
    }

    public TopLevelVariable ShareVariable(Symbol name)
    {
        using (gate.TakeState())
        {
            Declare(name.Name);
            return Variable(name.Name);
        }
    }

    public void ShareMacro(object definition)
    {
        using (gate.TakeState())
        {
            Announce(new object(), () => CompileDatum(definition, Interaction));
        }
    }

    /// <summary>Gives the compiler a request that changes what it knows, and has no result.</summary>
    public void Tell(string[] request)
    {
        using (gate.TakeState())
        {
            Announce(request, () => Ask(request));
        }
    }

    /// <summary>Has evaluated code use the host's own instance of an assembly.</summary>
    public void Share(Assembly assembly) => libraries.Share(assembly);

    private void Declare(string name)
    {
        TopLevelVariable variable = Variable(name);
        if (!variable.IsVisible || mayHideVariables || compiler.IsUnsettled)
        {
            variable.IsVisible = true;
            Append(name, null);
        }
    }

    private void Announce(object subject, Action tell)
    {
        mayHideVariables = true;
        Append(subject, tell);
    }

    private void Append(object subject, Action? tell) => news[subject] = new(subject, tell, newsCount++);

    /// <summary>Precedes whatever depends on what names mean. If this is interrupted, the next time goes on.</summary>
    private void TellNews()
    {
        if (!HasNews || compiler.IsBusy)
        {
            return;
        }

        compiler.Settle();
        List<NewsItem> items = [.. news.Values];
        items.Sort((left, right) => left.Order.CompareTo(right.Order));
        for (int start = 0, end; start < items.Count; start = end)
        {
            if (items[start].Tell is { } tell)
            {
                end = start + 1;
                TellIfPossible(tell);
            }
            else
            {
                end = items.FindIndex(start, item => item.Tell is not null) is var next and >= 0 ? next : items.Count;
                Ask(["declare", .. items[start..end].ConvertAll(item => (string)item.Subject)]);
            }

            items[start..end].ForEach(item => news.Remove(item.Subject));
        }

        mayHideVariables = false;
    }

    private static void TellIfPossible(Action tell)
    {
        try
        {
            tell();
        }
        catch (PrimitiveFailure failure) when (failure.Error.Diagnostics is not null)
        {
            // A macro or a text needs something that isn't here, such as an included file. It stays its script's own.
        }
    }

    /// <param name="Tell">Null for a variable.</param>
    private sealed record NewsItem(object Subject, Action? Tell, long Order);
}
