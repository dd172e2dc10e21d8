using System;
using System.IO;
using System.Runtime.InteropServices;

namespace Feersum.CompilerServices;

/// <summary>The primitives of <c>(scheme file)</c>.</summary>
public static class FileSystem
{
    [Primitive("open-input-file", Effect.World, BuildTime.NeedsWorld)]
    public static TextualInputPort OpenInput(SchemeString path, Site site) =>
        new(Open(path, FileMode.Open, FileAccess.Read, site), isConsole: false);

    [Primitive("open-binary-input-file", Effect.World, BuildTime.NeedsWorld)]
    public static BinaryInputPort OpenBinaryInput(SchemeString path, Site site) =>
        new(Open(path, FileMode.Open, FileAccess.Read, site));

    [Primitive("open-output-file", Effect.World, BuildTime.NeedsWorld)]
    public static TextualOutputPort OpenOutput(SchemeString path, Site site) =>
        OpenPorts.Add(new TextualOutputPort(
            Open(path, FileMode.Create, FileAccess.Write, site), Buffering.Block, isConsole: false));

    [Primitive("open-binary-output-file", Effect.World, BuildTime.NeedsWorld)]
    public static BinaryOutputPort OpenBinaryOutput(SchemeString path, Site site) =>
        OpenPorts.Add(new BinaryOutputPort(Open(path, FileMode.Create, FileAccess.Write, site)));

    [Primitive("file-exists?", Effect.World, BuildTime.NeedsWorld)]
    public static bool Exists(SchemeString path, Site site)
    {
        Sandbox.Demand(Access.ReadFiles, site);
        return Path.Exists(path.ToString());
    }

    [Primitive("delete-file", Effect.World, BuildTime.NeedsWorld)]
    public static void Delete(SchemeString path, Site site)
    {
        Sandbox.Demand(Access.WriteFiles, site);
        string name = path.ToString();
        try
        {
            // File.Delete accepts a missing file, and R7RS doesn't.
            File.Delete(Path.Exists(name) ? name : throw new FileNotFoundException());
        }
        catch (Exception exception) when (Cause(exception) is string cause)
        {
            throw Failure(path, cause, site);
        }
    }

    /// <summary>Why an operation on a file failed, or null if the exception isn't about that.</summary>
    internal static string? Cause(Exception exception) => exception switch
    {
        FileNotFoundException or DirectoryNotFoundException => "No such file or directory",
        UnauthorizedAccessException => "Permission denied",
        ArgumentOutOfRangeException => "File too large",
        ArgumentException => "Not a valid file name",
        IOException when exception.HResult == StandardDevice.WouldBlock => "The file is locked",

        // On Unix the code is the system's, whose message doesn't repeat the path.
        IOException { HResult: > 0 } => Marshal.GetPInvokeErrorMessage(exception.HResult),
        IOException => exception.Message,
        _ => null,
    };

    private static FileDevice Open(SchemeString path, FileMode mode, FileAccess access, Site site)
    {
        Sandbox.Demand(access == FileAccess.Read ? Access.ReadFiles : Access.WriteFiles, site);
        string name = path.ToString();
        try
        {
            // Each use of a relative path would ask the system for the current directory.
            string fullPath = Path.GetFullPath(name);
            if (mode == FileMode.Create)
            {
                OpenPorts.FlushFile(fullPath, site);
            }

            return new FileDevice(name, Descriptors.Open(fullPath, mode, access));
        }
        catch (Exception exception) when (Cause(exception) is string cause)
        {
            throw Failure(path, cause, site);
        }
    }

    // .NET reports a directory as a matter of permission.
    private static Exception Failure(SchemeString path, string cause, Site site) =>
        site.Error(ErrorKind.File, $"{(Directory.Exists(path.ToString()) ? "Is a directory" : cause)}:", path);
}
