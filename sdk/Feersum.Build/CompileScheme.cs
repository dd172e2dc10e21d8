using System.Collections.Generic;
using System.Linq;
using Microsoft.Build.Framework;

namespace Feersum.Build;

/// <summary>Compiles a project.</summary>
public sealed class CompileScheme : CompilerTask
{
    [Required]
    public ITaskItem[] Sources { get; set; } = [];

    [Required]
    public string OutputAssembly { get; set; } = "";

    /// <summary>Where the compiler lists the files that it read and wrote.</summary>
    [Required]
    public string ListFolder { get; set; } = "";

    /// <summary>MSBuild's name for it: Exe, WinExe or Library.</summary>
    [Required]
    public string OutputType { get; set; } = "";

    public ITaskItem[] References { get; set; } = [];

    /// <summary>Whether the project references ASP.NET Core, whose assemblies the compiler finds itself.</summary>
    public bool Web { get; set; }

    public ITaskItem[] LibraryFolders { get; set; } = [];

    /// <summary>The list that <see cref="DescribeSchemeAssembly"/> wrote.</summary>
    [Required]
    public string Attachments { get; set; } = "";

    public string[] Features { get; set; } = [];

    public string? AssemblyVersion { get; set; }

    public bool Optimize { get; set; }

    public bool ExitWithValue { get; set; }

    public bool Prepack { get; set; }

    public string? PrepackSteps { get; set; }

    public string? PrepackMemory { get; set; }

    public string? PrepackSize { get; set; }

    /// <summary>One argument a line, so that nothing needs quoting.</summary>
    protected override string GenerateResponseFileCommands() => string.Join("\n", Arguments());

    protected override string GetResponseFileSwitch(string responseFilePath) => SdkCommand("compile", responseFilePath);

    private IEnumerable<string> Arguments()
    {
        var isLibrary = string.Equals(OutputType, "Library", System.StringComparison.OrdinalIgnoreCase);
        List<string> arguments =
        [
            "--message-format=msbuild",
            $"--output={OutputAssembly}",
            $"--list-folder={ListFolder}",
            $"--attachments={Attachments}",
            $"--outputtype={(isLibrary ? "Lib" : "Exe")}",
            $"--configuration={(Optimize ? "Release" : "Debug")}",
            .. Features.Select(feature => $"-D={feature}"),
            .. LibraryFolders.Select(folder => $"-I={FullPath(folder)}"),
            .. References.Select(reference => $"--reference={FullPath(reference)}"),
        ];
        if (!string.IsNullOrEmpty(AssemblyVersion))
        {
            arguments.Add($"--assemblyversion={AssemblyVersion}");
        }
        if (Web)
        {
            arguments.Add("--web");
        }
        if (ExitWithValue)
        {
            arguments.Add("--exit-with-value");
        }
        if (Prepack)
        {
            (string Name, string? Value)[] budgets =
                [("steps", PrepackSteps), ("memory", PrepackMemory), ("size", PrepackSize)];
            arguments.Add("--prepack");
            arguments.AddRange(
                budgets.Where(it => !string.IsNullOrEmpty(it.Value)).Select(it => $"--prepack-{it.Name}={it.Value}"));
        }
        return arguments.Concat(Sources.Select(FullPath));
    }

    private static string FullPath(ITaskItem item) => item.GetMetadata("FullPath");
}
