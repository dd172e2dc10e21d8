using System;
using System.IO;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>An unbuffered source or sink of bytes. Its failures are Scheme file errors.</summary>
internal abstract class Device(string name)
{
    /// <summary>What messages call the device.</summary>
    public string Name => name;

    /// <summary>Whether <see cref="Read"/> would return without waiting.</summary>
    public virtual bool IsReady => true;

    public virtual bool IsTerminal => false;

    /// <summary>Waits for at least one byte, and returns how many it read: zero at the end of the input.</summary>
    public abstract int Read(Span<byte> bytes, Site site);

    public abstract void Write(ReadOnlySpan<byte> bytes, Site site);

    public virtual void Close()
    {
    }

    protected Exception Failure(string action, string cause, Site site) =>
        site.Error(ErrorKind.File, $"can't {action} {Name}: {cause}");
}

/// <summary>A device over a .NET stream, which it owns.</summary>
internal class StreamDevice(string name, Stream stream) : Device(name)
{
    public override int Read(Span<byte> bytes, Site site)
    {
        try
        {
            return stream.Read(bytes);
        }
        catch (Exception exception) when (FileSystem.Cause(exception) is string cause)
        {
            throw Failure("read", cause, site);
        }
    }

    public override void Write(ReadOnlySpan<byte> bytes, Site site)
    {
        try
        {
            stream.Write(bytes);
        }
        catch (Exception exception) when (FileSystem.Cause(exception) is string cause)
        {
            throw Failure("write to", cause, site);
        }
    }

    public override void Close() => stream.Dispose();
}

internal sealed class FileDevice(string name, FileStream file) : StreamDevice(name, file)
{
    public string FullPath { get; } = file.Name;
}
