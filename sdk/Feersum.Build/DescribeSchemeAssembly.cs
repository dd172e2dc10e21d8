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
    /// <summary>The C# compiler acts on these, and doesn't write them.</summary>
    private static readonly Regex Instructions =
        new(@"^System\.Reflection\.Assembly(Version|Culture|Flags|AlgorithmId|KeyFile|KeyName|DelaySign)$");

    /// <summary>MSBuild makes these from properties, so an item can easily repeat one.</summary>
    private static readonly Regex Unrepeatable = new(@"^System\.(Reflection\.Assembly(?!Metadata)|Resources\.)");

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
        var metadata = attribute.CloneCustomMetadata().Keys.Cast<string>()
            .OrderBy(key => key, StringComparer.Ordinal)
            .Select(key => $"{Json(key)}:{Json(attribute.GetMetadata(key))}");
        return Instructions.IsMatch(fullName)
            ? Refuse($"a Scheme assembly cannot have the attribute {attribute.ItemSpec}: set the project's property")
            : Unrepeatable.IsMatch(fullName) && !attributeNames.Add(fullName)
            ? Refuse($"the assembly has the attribute {attribute.ItemSpec} twice")
            : JsonArray([Json(attribute.ItemSpec), $"{{{string.Join(",", metadata)}}}"]);
    }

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
