using System.IO;
using System.Text;
using Microsoft.Build.Framework;
using Microsoft.Build.Utilities;

namespace Feersum.Build;

/// <summary>Runs the compiler, which is a separate program, and logs its diagnostics.</summary>
public abstract class CompilerTask : ToolTask
{
    private static readonly Encoding Utf8 = new UTF8Encoding(encoderShouldEmitUTF8Identifier: false);

    [Required]
    public string Compiler { get; set; } = "";

    protected override string ToolName => Path.GetFileName(Compiler);

    protected override Encoding StandardErrorEncoding => Utf8;

    protected override Encoding StandardOutputEncoding => Utf8;

    protected static string SdkCommand(string name, string file)
    {
        var command = new CommandLineBuilder();
        command.AppendSwitch($"sdk {name}");
        command.AppendFileNameIfNotNull(file);
        return command.ToString();
    }

    protected override string GenerateFullPathToTool() => Compiler;

    /// <summary>The exit code adds nothing to the compiler's own errors.</summary>
    protected override bool HandleTaskExecutionErrors() => !HasLoggedErrors && base.HandleTaskExecutionErrors();
}
