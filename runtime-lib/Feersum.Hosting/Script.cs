using System;
using System.Collections.Generic;
using System.IO;

namespace Feersum.Hosting;

/// <summary>
/// Text that <see cref="Engine.Compile"/> has compiled. Any number of engines can run it, on any threads, and they need
/// no compiler for that.
/// </summary>
public sealed class Script
{
    internal Script(string name, WholeText code, SchemeDiagnostic[] diagnostics) =>
        (Name, Code, Diagnostics) = (name, code, diagnostics);

    /// <summary>What errors and backtraces call its text.</summary>
    public string Name { get; }

    /// <summary>The compiler's warnings. They are not saved.</summary>
    public IReadOnlyList<SchemeDiagnostic> Diagnostics { get; }

    internal WholeText Code { get; }

    /// <summary>
    /// Reads what <see cref="Save(Stream)"/> wrote. That is executable code, so load only what you trust as you would
    /// an assembly.
    /// </summary>
    /// <exception cref="InvalidDataException">It is damaged, is not a script, or needs a later version.</exception>
    public static Script Load(Stream stream)
    {
        ArgumentNullException.ThrowIfNull(stream);
        using var content = new MemoryStream();
        stream.CopyTo(content);
        return ScriptFormat.Decode(content.ToArray(), "The stream");
    }

    /// <inheritdoc cref="Load(Stream)"/>
    public static Script Load(string path) => ScriptFormat.Decode(File.ReadAllBytes(path), path);

    public void Save(Stream stream)
    {
        ArgumentNullException.ThrowIfNull(stream);
        stream.Write(ScriptFormat.Encode(this));
    }

    /// <summary>Replaces the file only once all of the script is written.</summary>
    public void Save(string path)
    {
        ArgumentException.ThrowIfNullOrEmpty(path);
        string unfinished = $"{path}.{Path.GetRandomFileName()}";
        try
        {
            File.WriteAllBytes(unfinished, ScriptFormat.Encode(this));
            File.Move(unfinished, path, overwrite: true);
        }
        finally
        {
            if (File.Exists(unfinished))
            {
                File.Delete(unfinished);
            }
        }
    }

    public override string ToString() => Name;
}
