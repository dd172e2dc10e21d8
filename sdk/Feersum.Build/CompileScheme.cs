using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using Microsoft.Build.Framework;
using Microsoft.Build.Utilities;

namespace Feersum.Build;

/// <summary>Compiles a project.</summary>
public sealed class CompileScheme : CompilerTask
{
    [Required]
    public ITaskItem[] Sources { get; set; } = [];

    [Required]
    public string OutputAssembly { get; set; } = "";

    public ITaskItem[] ReferenceAssembly { get; set; } = [];

    public ITaskItem[] DocumentationFile { get; set; } = [];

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

    /// <summary>As in C#, commas and spaces separate them too.</summary>
    public string[] Features { get; set; } = [];

    public string? AssemblyVersion { get; set; }

    public bool Optimize { get; set; }

    public string? DebugType { get; set; }

    public ITaskItem? KeyFile { get; set; }

    public bool PublicSign { get; set; }

    public bool DelaySign { get; set; }

    public bool ExitWithValue { get; set; }

    public bool Prepack { get; set; }

    public string? PrepackSteps { get; set; }

    public string? PrepackMemory { get; set; }

    public string? PrepackSize { get; set; }

    /// <summary>Only works out the arguments, as for a design-time build.</summary>
    public bool SkipCompilerExecution { get; set; }

    [Output]
    public ITaskItem[] CommandLineArgs { get; private set; } = [];

    /// <summary>One argument a line, so that nothing needs quoting. It is kept for the project's tests.</summary>
    private string ArgumentFile => Path.Combine(ListFolder, "arguments.txt");

    public override bool Execute()
    {
        string[] arguments = [.. Arguments()];
        CommandLineArgs = [.. arguments.Select(argument => new TaskItem(Escape(argument)))];
        Directory.CreateDirectory(ListFolder);
        File.WriteAllLines(ArgumentFile, arguments);
        File.WriteAllLines(Path.Combine(ListFolder, "references.txt"), References.Select(FullPath));
        return SkipCompilerExecution || base.Execute();
    }

    protected override string GenerateCommandLineCommands() => SdkCommand("compile", ArgumentFile);

    private IEnumerable<string> Arguments()
    {
        var isLibrary = string.Equals(OutputType, "Library", StringComparison.OrdinalIgnoreCase);
        List<string> arguments =
        [
            $"--output={OutputAssembly}",
            $"--list-folder={ListFolder}",
            $"--attachments={Attachments}",
            $"--outputtype={(isLibrary ? "Lib" : "Exe")}",
            $"--configuration={(Optimize ? "Release" : "Debug")}",
            .. Features
                .SelectMany(list => list.Split([',', ' ', '\t', '\r', '\n'], StringSplitOptions.RemoveEmptyEntries))
                .Select(feature => $"-D={feature}"),
            .. ReferenceAssembly.Select(file => $"--reference-assembly={FullPath(file)}"),
            .. DocumentationFile.Select(file => $"--documentation-file={FullPath(file)}"),
            .. LibraryFolders.Select(folder => $"-I={FullPath(folder)}"),
            .. References.Select(reference => $"--reference={FullPath(reference)}"),
        ];
        if (!string.IsNullOrEmpty(AssemblyVersion))
        {
            arguments.Add($"--assemblyversion={AssemblyVersion}");
        }
        if (KeyFile is not null)
        {
            arguments.Add($"--key={FullPath(KeyFile)}");
        }
        (string Name, bool IsSet)[] flags =
        [
            ("--web", Web),
            ("--embed-symbols", string.Equals(DebugType, "embedded", StringComparison.OrdinalIgnoreCase)),
            ("--public-sign", PublicSign),
            ("--delay-sign", DelaySign),
            ("--exit-with-value", ExitWithValue),
        ];
        arguments.AddRange(flags.Where(it => it.IsSet).Select(it => it.Name));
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

    /// <summary>An item's name is taken to be escaped already.</summary>
    private static string Escape(string text) => text.Replace("%", "%25");

    private static string FullPath(ITaskItem item) => item.GetMetadata("FullPath");
}
