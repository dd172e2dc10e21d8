using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text.RegularExpressions;
using Microsoft.Build.Framework;
using Microsoft.Build.Utilities;

namespace Feersum.Build;

/// <summary>Checks a project's resources and attributes, and lists them for the compiler.</summary>
public sealed class DescribeSchemeAssembly : Task
{
    private static readonly Type[] Nothing = [];
    private static readonly Type[] Text = [typeof(string)];
    private static readonly Type[] Truth = [typeof(bool)];

    /// <summary>Attributes of <c>System.Runtime</c>, with their constructors' parameters.</summary>
    private static readonly Dictionary<string, Type[]> Constructors = new()
    {
        ["System.CLSCompliant"] = Truth,
        ["System.Diagnostics.CodeAnalysis.ExcludeFromCodeCoverage"] = Nothing,
        ["System.Reflection.AssemblyCompany"] = Text,
        ["System.Reflection.AssemblyConfiguration"] = Text,
        ["System.Reflection.AssemblyCopyright"] = Text,
        ["System.Reflection.AssemblyDescription"] = Text,
        ["System.Reflection.AssemblyFileVersion"] = Text,
        ["System.Reflection.AssemblyInformationalVersion"] = Text,
        ["System.Reflection.AssemblyMetadata"] = [.. Text, .. Text],
        ["System.Reflection.AssemblyProduct"] = Text,
        ["System.Reflection.AssemblyTitle"] = Text,
        ["System.Reflection.AssemblyTrademark"] = Text,
        ["System.Resources.NeutralResourcesLanguage"] = Text,
        ["System.Runtime.CompilerServices.DisableRuntimeMarshalling"] = Nothing,
        ["System.Runtime.CompilerServices.InternalsVisibleTo"] = Text,
        ["System.Runtime.InteropServices.ComVisible"] = Truth,
        ["System.Runtime.Versioning.RequiresPreviewFeatures"] = Nothing,
        ["System.Runtime.Versioning.SupportedOSPlatform"] = Text,
        ["System.Runtime.Versioning.TargetFramework"] = Text,
        ["System.Runtime.Versioning.TargetPlatform"] = Text,
    };

    private static readonly string[] Repeatable = ["AssemblyMetadata", "InternalsVisibleTo", "SupportedOSPlatform"];

    private readonly HashSet<string> resourceNames = [];
    private readonly HashSet<string> attributeNames = [];

    [Required]
    public string Project { get; set; } = "";

    public ITaskItem[] Resources { get; set; } = [];

    /// <summary>In the form that <c>WriteCodeFragment</c> takes.</summary>
    public ITaskItem[] Attributes { get; set; } = [];

    /// <summary>The JSON file to write. It is left alone if it would be the same.</summary>
    [Required]
    public string List { get; set; } = "";

    public override bool Execute()
    {
        string text =
            JsonArray([JsonArray(Resources.Select(DescribeResource)), JsonArray(Attributes.Select(DescribeAttribute))]);
        if (!File.Exists(List) || File.ReadAllText(List) != text)
        {
            Directory.CreateDirectory(Path.GetDirectoryName(List)!);
            File.WriteAllText(List, text);
        }

        return !Log.HasLoggedErrors;
    }

    private string? DescribeResource(ITaskItem resource)
    {
        string name = resource.GetMetadata("LogicalName") is { Length: > 0 } logical
            ? logical
            : resource.GetMetadata("Filename") + resource.GetMetadata("Extension");
        return name == "Feersum.Externs" || name.StartsWith("feersum.sites.", StringComparison.Ordinal)
            ? Refuse($"the resource name {name} is Feersum's own")
            : !resourceNames.Add(name) ? Refuse($"two resources are named {name}")
            : JsonArray([Json(name), Json(resource.GetMetadata("FullPath"))]);
    }

    private string? DescribeAttribute(ITaskItem attribute)
    {
        string fullName = Regex.Replace(attribute.ItemSpec, "Attribute$", "");
        if (!Constructors.TryGetValue(fullName, out Type[]? parameters))
        {
            return Refuse($"a Scheme assembly cannot have the attribute {attribute.ItemSpec}");
        }

        string?[] arguments =
            [.. parameters.Select((type, index) => Argument(type, attribute.GetMetadata($"_Parameter{index + 1}")))];
        bool hasOthers = attribute.CloneCustomMetadata().Keys.Cast<string>().Any(key => !IsParameter(key, parameters));
        if (hasOthers || arguments.Contains(null))
        {
            return Refuse(
                $"the attribute {attribute.ItemSpec} takes only "
                + $"({string.Join(", ", parameters.Select(type => type.Name))})");
        }

        int dot = fullName.LastIndexOf('.');
        string name = fullName.Substring(dot + 1);
        return attributeNames.Add(name) || Repeatable.Contains(name)
            ? JsonArray([Json(fullName.Substring(0, dot)), Json(name + "Attribute"), JsonArray(arguments)])
            : Refuse($"the assembly has the attribute {attribute.ItemSpec} twice");
    }

    /// <summary>A literal is C# source, which is the same as the value only for a boolean.</summary>
    private static bool IsParameter(string key, Type[] parameters) =>
        parameters
            .Where((type, index) => Regex.IsMatch(
                key, $"^_Parameter{index + 1}(_TypeName{(type == typeof(bool) ? "|_IsLiteral" : "")})?$"))
            .Any();

    private static string? Argument(Type type, string text) =>
        type == typeof(string) ? Json(text) : bool.TryParse(text, out bool truth) ? (truth ? "true" : "false") : null;

    /// <summary>.NET Standard, which every MSBuild can load, has no JSON writer.</summary>
    private static string Json(string text) =>
        $"\"{Regex.Replace(text, @"[\\""\x00-\x1F]", found => $@"\u{(int)found.Value[0]:x4}")}\"";

    private static string JsonArray(IEnumerable<string?> items) => $"[{string.Join(",", items)}]";

    private string? Refuse(string message)
    {
        Log.LogError(null, "SCM453", null, Project, 0, 0, 0, 0, "{0}", message);
        return null;
    }
}
