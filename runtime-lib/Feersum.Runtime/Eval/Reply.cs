using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Text;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>The kinds of part in a reply, as <c>src/eval/protocol.rs</c> describes them.</summary>
internal enum Part : byte
{
    Error,
    FileError,
    ReadError,
    UndefinedError,
    SyntaxError,
    Diagnostic,
    LibraryName,
    Library,
    Code,
    Shape,
    Deferred,
    Variable,
    Object,
    Literal,
    Result,
    MakesProcedures,
    Changed,
    MacrosDefined,
    Reusable,
    Declared,
    Hidden,
    Bound,
    Defined,
    Private,
    CarriedName,
    Carried,
    NeedsClr,
    DefinesClasses,
    Text,
    Macro,
    Unopened,
    Stopped,
    Weight,
    End,
}

/// <summary>The compiler's answer to one request.</summary>
internal sealed class Reply
{
    private readonly List<byte[]>?[] parts = new List<byte[]>?[(int)Part.End + 1];

    public Reply(BinaryReader reader)
    {
        for (int count = reader.ReadInt32(); count > 0; count--)
        {
            byte[] field = new byte[reader.ReadInt32() - 1];
            (parts[reader.ReadByte()] ??= []).Add(field);
            reader.BaseStream.ReadExactly(field);
        }
    }

    public bool Has(Part part) => parts[(int)part] is not null;

    public List<byte[]> All(Part part) => parts[(int)part] ?? [];

    public string[] Texts(Part part) => Array.ConvertAll(All(part).ToArray(), Encoding.UTF8.GetString);

    public string Text(Part part) => Encoding.UTF8.GetString(All(part)[0]);

    /// <summary>The parts that each start with the index of a form.</summary>
    public (int Form, string Text)[] TextsOfForms(Part part) => Array.ConvertAll(Texts(part), text =>
    {
        int space = text.IndexOf(' ', StringComparison.Ordinal);
        return (int.Parse(text.AsSpan(0, space), CultureInfo.InvariantCulture), text[(space + 1)..]);
    });

    public AssemblyImage[] Libraries() => Images(Part.LibraryName, Part.Library);

    public AssemblyImage[] Images(Part names, Part images)
    {
        int next = 0;
        return Array.ConvertAll(Texts(names), name => new AssemblyImage(name, All(images)[next++]));
    }

    public SchemeDiagnostic[] Diagnostics() => Array.ConvertAll(Texts(Part.Diagnostic), text =>
    {
        string[] fields = text.Split('\0', 6);
        int Number(int index) => int.Parse(fields[index], CultureInfo.InvariantCulture);
        return new SchemeDiagnostic(
            fields[0] == "error", fields[1], fields[5], fields[4] is "" ? null : fields[4], Number(2), Number(3));
    });

    public void ThrowIfError()
    {
        ThrowIf(Part.Error, ErrorKind.General);
        ThrowIf(Part.FileError, ErrorKind.File);
        ThrowIf(Part.ReadError, ErrorKind.Read);
        ThrowIf(Part.UndefinedError, ErrorKind.Undefined);
        ThrowIf(Part.SyntaxError, ErrorKind.Syntax);
    }

    private void ThrowIf(Part part, ErrorKind kind)
    {
        if (Has(part))
        {
            PrimitiveFailure failure = Site.None.Error(kind, Text(part));
            failure.Error.Diagnostics = Diagnostics();
            throw failure;
        }
    }
}
