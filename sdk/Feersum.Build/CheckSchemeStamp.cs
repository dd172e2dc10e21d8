using Microsoft.Build.Framework;

namespace Feersum.Build;

/// <summary>Deletes the last build's stamp, if a file that it read or wrote has changed.</summary>
public sealed class CheckSchemeStamp : CompilerTask
{
    [Required]
    public string Stamp { get; set; } = "";

    protected override string GenerateCommandLineCommands() => SdkCommand("check-stamp", Stamp);
}
