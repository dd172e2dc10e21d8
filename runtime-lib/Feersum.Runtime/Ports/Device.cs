using System;
using System.IO;
using System.Threading;
using System.Threading.Tasks;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>Whether a device may keep its reader waiting for long, and how it is then to be waited for.</summary>
internal enum Waiting
{
    Never,

    /// <summary>
    /// It takes a thread, so only code that can suspend or be cancelled gains by not reading directly.
    /// </summary>
    OnAThread,

    /// <summary>Its reads are asynchronous.</summary>
    Freely,
}

/// <summary>An unbuffered source or sink of bytes. Its failures are Scheme file errors.</summary>
internal abstract class Device(string name)
{
    /// <summary>The port that was last made over the device, which is the one that a program can use.</summary>
    public Port? Port;

    /// <summary>The read that was last started for a fiber to wait for.</summary>
    private ReadAhead? ahead;

    /// <summary>What messages call the device.</summary>
    public string Name => name;

    /// <summary>Whether <see cref="Receive"/> would return without waiting, as far as can be told.</summary>
    public bool IsReady =>
        ahead is { IsUsed: false } ? ahead.IsDone
        : Waiting == Waiting.Freely ? WhenReady() is null
        : HasInput;

    public virtual Waiting Waiting => Waiting.Never;

    /// <summary>Whether the program may still be using what is behind it, once nothing refers to its port.</summary>
    public virtual bool IsBorrowed => false;

    /// <summary>Null unless its writes go on after <see cref="Write"/> has returned.</summary>
    public virtual WriteBehind? Writes => null;

    public virtual bool IsTerminal => false;

    /// <summary>Whether it supports <see cref="Position"/>.</summary>
    public virtual bool HasPosition => false;

    /// <summary>Whether it supports <see cref="MoveTo"/>.</summary>
    public virtual bool CanMove => false;

    /// <summary>Whether the device says that <see cref="Read"/> wouldn't wait, or has no way to say.</summary>
    protected virtual bool HasInput => true;

    /// <summary>Whether it is sure that <see cref="Read"/> wouldn't wait.</summary>
    protected virtual bool IsSurelyReady => false;

    /// <summary>Waits for at least one byte, and returns how many it read: zero at the end of the input.</summary>
    public int Receive(Span<byte> bytes, Site site) =>
        !Reach.IsOnlyScheme && (Waiting == Waiting.Freely || ahead is { IsUsed: false })
            ? StartReading().Take(bytes, site)
            : Read(bytes, site);

    /// <summary>Null if <see cref="Receive"/> wouldn't wait, and otherwise a task that ends when it may not.</summary>
    public Task? WhenReady() =>
        (ahead is not { IsUsed: false } && IsSurelyReady) || StartReading() is { IsDone: true } ? null : ahead!.Done;

    /// <summary>Ends any wait for input, and closes the device.</summary>
    public void Shut()
    {
        ahead?.Abandon();
        Close();
    }

    public abstract void Write(ReadOnlySpan<byte> bytes, Site site);

    /// <summary>Blocks until whatever is behind the device has passed on what it holds.</summary>
    public virtual void Flush(Site site)
    {
    }

    /// <summary>The position of the byte that is <paramref name="offset"/> bytes after the next.</summary>
    public virtual object Position(int offset, Site site) => throw new NotSupportedException();

    public virtual void MoveTo(object position, Site site) => throw new NotSupportedException();

    /// <inheritdoc cref="Receive"/>
    protected abstract int Read(Span<byte> bytes, Site site);

    /// <summary>A device that can only block does that on a thread of its own, and not on the pool's.</summary>
    protected virtual Task<int> ReadLater(byte[] bytes, CancellationToken closing) => Task.Factory.StartNew(
        () => Read(bytes, Site.None), closing, TaskCreationOptions.LongRunning, TaskScheduler.Default);

    protected virtual void Close()
    {
    }

    protected Exception ReadFailure(string cause, Site site) =>
        Failure(ConditionTypes.IoRead, $"can't read {Name}: {cause}", site);

    protected Exception WriteFailure(string cause, Site site) =>
        Failure(ConditionTypes.IoWrite, $"can't write to {Name}: {cause}", site);

    /// <summary>Does some writing with a .NET object, any failure of which is a file error.</summary>
    protected void Attempt(Action write, Site site)
    {
        try
        {
            write();
        }
        catch (Exception exception) when (DotNetPorts.Cause(exception) is { } cause)
        {
            throw WriteFailure(cause, site);
        }
    }

    private ReadAhead StartReading()
    {
        ahead ??= new(ReadLater, ReadFailure);
        ahead.StartIfUsed();
        return ahead;
    }

    private PrimitiveFailure Failure(RecordTypeDescriptor type, string message, Site site) =>
        site.Error(ErrorKind.File, message).With(type).With(ConditionTypes.IoPort, Port ?? Box.False);
}

/// <summary>A device over a .NET stream, which it owns.</summary>
internal class StreamDevice(string name, Stream stream) : Device(name)
{
    private readonly bool canSeek = stream.CanSeek;

    public override bool HasPosition => canSeek;

    public override bool CanMove => canSeek;

    public override Waiting Waiting => canSeek ? Waiting.Never : Waiting.OnAThread;

    protected Stream Stream => stream;

    protected override int Read(Span<byte> bytes, Site site)
    {
        try
        {
            return stream.Read(bytes);
        }
        catch (Exception exception) when (FileSystem.Cause(exception) is string cause)
        {
            throw ReadFailure(cause, site);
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
            throw WriteFailure(cause, site);
        }
    }

    public override object Position(int offset, Site site) => Box.Fixnum(stream.Position + offset);

    public override void MoveTo(object position, Site site)
    {
        try
        {
            stream.Position = Port!.Index(position, long.MaxValue, site);
        }
        catch (Exception exception) when (FileSystem.Cause(exception) is not null)
        {
            throw Port!.InvalidPosition(position, site);
        }
    }

    protected override void Close() => stream.Dispose();
}

/// <summary>The bytes of a bytevector port that has been given a transcoder. They outlast the port.</summary>
internal sealed class MemoryDevice(MemoryStream memory) : StreamDevice("a bytevector", memory)
{
    public MemoryStream Memory => memory;

    public static ReadOnlySpan<byte> Contents(MemoryStream memory) => memory.GetBuffer().AsSpan(0, (int)memory.Length);

    public override void MoveTo(object position, Site site) =>
        memory.Position = Port!.Index(position, memory.Length, site);

    protected override void Close()
    {
    }
}

internal sealed class FileDevice(string name, FileStream file) : StreamDevice(name, file)
{
    public string FullPath { get; } = file.Name;

    public void MoveToEnd()
    {
        if (CanMove)
        {
            file.Position = file.Length;
        }
    }
}
