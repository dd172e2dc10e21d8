namespace Feersum;

/// <summary>An environment, as <c>eval</c> takes it. The compiler knows what its names mean.</summary>
/// <param name="imports">
/// The <c>import</c> form that makes a sealed environment. Empty for the interaction environment.
/// </param>
internal sealed class TopLevel(Evaluator evaluator, string imports)
{
    public Evaluator Evaluator => evaluator;

    public string Imports => imports;

    public bool IsSealed => imports.Length > 0;

    public override string ToString() => "#<environment>";
}

/// <summary>A variable of an interaction environment, which all the code that names it shares.</summary>
internal sealed class TopLevelVariable(string name)
{
    /// <summary>Null until a definition has run, and while the latest is deferred.</summary>
    public object? Value;

    /// <summary>The last deferred form that defined it.</summary>
    public volatile DeferredForm? Definition;

    /// <summary>Whether its name is known to mean it, and not an import or a macro.</summary>
    public bool IsVisible { get; set; }

    public string Name => name;
}
