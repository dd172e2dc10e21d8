using Microsoft.Build.Framework;

namespace Feersum.Build;

/// <summary>Compiles each of a project's tests as a program, and describes them for the test adapter.</summary>
public sealed class CompileSchemeTests : CompilerTask
{
    /// <summary>The list that Testing.targets wrote.</summary>
    [Required]
    public string List { get; set; } = "";

    protected override string GenerateCommandLineCommands() => SdkCommand("compile-tests", List);
}
