using System.Collections.Generic;
using System.Globalization;
using System.Reflection;

namespace Feersum;

/// <summary>
/// The binding of one library or program. It has its own instance of each library that its transformers use, so
/// that its result doesn't depend on what was bound before it.
/// </summary>
/// <param name="suffix">The text that makes its generated symbols unlike any other session's.</param>
internal sealed class MacroSession(LibraryContext libraries, string suffix)
{
    private CodeGroup? code;
    private long symbolsMade;

    public CodeGroup Code => code ??= new CodeGroup(libraries, isCollectible: Sandbox is null);

    public Dictionary<string, MacroValue> Values { get; } = [];

    /// <summary>Whether it binds an evaluated form, and not a file.</summary>
    public bool IsOfForm { get; set; }

    /// <summary>Only a helper process has one for each session.</summary>
    public MacroSandbox? Sandbox { get; init; }

    /// <summary>Its own, and those of the evaluator that it runs in.</summary>
    public IEnumerable<Assembly> Assemblies => [.. code?.Assemblies ?? [], .. libraries.Assemblies];

    public static string Digits(long number) => ((ulong)number).ToString(CultureInfo.InvariantCulture);

    public string NextSuffix() => string.Concat(suffix, ".", Digits(++symbolsMade));

    /// <summary>Keeps an object that an expansion quotes, and returns its key.</summary>
    public string Hold(object value)
    {
        string key = NextSuffix();
        Values[key] = new MacroValue("", "") { Value = value };
        return key;
    }

    public Assembly Load(AssemblyName name) => code?.Find(name) ?? libraries.Find(name);

    public void End()
    {
        code?.Close();
        Sandbox?.Compiler.Dispose();
    }
}
