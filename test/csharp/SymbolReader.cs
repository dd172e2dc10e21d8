// Lists the symbols of the assembly args[0], checking them against it and against the sources.
using System;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Reflection.Metadata;
using System.Reflection.Metadata.Ecma335;
using System.Reflection.PortableExecutable;

using var image = new PEReader(File.OpenRead(args[0]));
MetadataReader assembly = image.GetMetadataReader();
Require(
    image.TryOpenAssociatedPortablePdb(args[0], File.OpenRead, out var provider, out _),
    "the PDB belongs to the assembly");
MetadataReader pdb = provider.GetMetadataReader();
var debuggable = Assembly.LoadFrom(args[0]).GetCustomAttribute<DebuggableAttribute>();
Console.WriteLine($"optimizer disabled: {debuggable?.IsJITOptimizerDisabled ?? false}");
MethodDefinitionHandle entry = pdb.DebugMetadataHeader.EntryPoint;
Require(
    (entry.IsNil ? 0 : MetadataTokens.GetToken(entry))
        == image.PEHeaders.CorHeader.EntryPointTokenOrRelativeVirtualAddress,
    "the entry points agree");

foreach (Document document in pdb.Documents.Select(pdb.GetDocument).OrderBy(document => pdb.GetString(document.Name)))
{
    Require(
        pdb.GetGuid(document.HashAlgorithm) == new Guid("8829d00f-11b8-4213-878b-770e8597ac16"),
        "the checksum is SHA-256");
    string path = pdb.GetString(document.Name).Replace(Environment.CurrentDirectory, "FOLDER");
    Console.WriteLine($"document {path} {Convert.ToHexStringLower(pdb.GetBlobBytes(document.Hash))}");
}

foreach (MethodDefinitionHandle handle in assembly.MethodDefinitions)
{
    MethodDefinition method = assembly.GetMethodDefinition(handle);
    MethodBodyBlock body = image.GetMethodBody(method.RelativeVirtualAddress);
    MethodDebugInformation information = pdb.GetMethodDebugInformation(handle);
    SequencePoint[] points = [.. information.GetSequencePoints()];
    LocalScope[] scopes = [.. pdb.GetLocalScopes(handle).Select(pdb.GetLocalScope)];
    Require(points.All(point => point.Offset < body.GetILBytes().Length), "points are in the method");
    Require(points.Length == 0 || information.LocalSignature == body.LocalSignature, "the signatures agree");
    Require(
        scopes.All(scope => scope.Length > 0 && scope.EndOffset <= body.GetILBytes().Length),
        "scopes are in the method");
    Require(
        scopes
            .SelectMany((a, i) => scopes.Skip(i + 1), (a, b) =>
                a.StartOffset <= b.StartOffset && (b.EndOffset <= a.EndOffset || b.StartOffset >= a.EndOffset))
            .All(nests => nests),
        "scopes nest");
    string name = assembly.GetString(method.Name);
    if (points.Length == 0 || name.StartsWith("resume "))
    {
        continue;
    }

    var parameters =
        method.GetParameters().Select(parameter => assembly.GetString(assembly.GetParameter(parameter).Name));
    Console.WriteLine($"method {name}({string.Join(", ", parameters)})");
    foreach (SequencePoint point in points.Where(point => !point.IsHidden))
    {
        string path = pdb.GetString(pdb.GetDocument(point.Document).Name);
        string line = File.ReadAllLines(path)[point.StartLine - 1];
        string text = point.StartLine == point.EndLine
            ? line[(point.StartColumn - 1)..(point.EndColumn - 1)]
            : line[(point.StartColumn - 1)..] + " ...";
        var variables = scopes
            .Where(scope => scope.StartOffset <= point.Offset && point.Offset < scope.EndOffset)
            .SelectMany(scope => scope.GetLocalVariables())
            .Select(variable => pdb.GetString(pdb.GetLocalVariable(variable).Name));
        Console.WriteLine($"  {Path.GetFileName(path)}:{point.StartLine} {text} [{string.Join(" ", variables)}]");
    }
}

static void Require(bool holds, string claim)
{
    if (!holds)
    {
        throw new InvalidDataException($"It is false that {claim}.");
    }
}
