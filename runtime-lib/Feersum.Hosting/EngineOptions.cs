using System;
using System.Collections.Generic;
using System.IO;

namespace Feersum.Hosting;

/// <summary>
/// What an <see cref="Engine"/>'s code may do. Each limit but that on memory applies afresh to every call from the
/// host.
/// </summary>
public sealed record EngineOptions
{
    /// <summary>Also the least that the compiler may use for a request.</summary>
    private const long UsualMemoryBytes = 256 << 20;

    /// <summary>How long a call may take, compiling included. By default there is no limit.</summary>
    public TimeSpan? Timeout
    {
        get;
        init => field = value == System.Threading.Timeout.InfiniteTimeSpan ? null : value;
    }

    /// <summary>How much a call may allocate in all, garbage included. By default there is no limit.</summary>
    public long? MaxAllocatedBytes { get; init; }

    /// <summary>
    /// How much memory the engine's data and code may hold at once. By default it is 256 MB, or an eighth of what .NET
    /// may use if that is less, and it shrinks when the heap is nearly full.
    /// </summary>
    public long? MaxMemoryBytes { get; init; }

    /// <summary>How many calls may be waiting to return. Tail calls don't count.</summary>
    public int MaxDepth { get; init; } = 2_000_000;

    public Permissions Permissions { get; init; }

    /// <summary>
    /// Where library <c>(a b)</c> is looked for, as <c>a/b.sld</c>. Code may import and include anything under these.
    /// </summary>
    public IReadOnlyList<string> LibraryFolders { get; init; } = [];

    /// <summary>What <c>cond-expand</c> sees, beside the features of the implementation.</summary>
    public IReadOnlyList<string> Features { get; init; } = [];

    /// <summary>What <c>current-input-port</c> reads. By default it is empty.</summary>
    public TextReader? Input { get; init; }

    /// <summary>Where <c>current-output-port</c> writes. By default it is <see cref="Console.Out"/>.</summary>
    public TextWriter? Output { get; init; }

    /// <summary>Where <c>current-error-port</c> writes. By default it is <see cref="Console.Error"/>.</summary>
    public TextWriter? Error { get; init; }

    /// <summary>
    /// The <c>feersum</c> executable of this version. By default it is the copy that the package puts beside the
    /// application.
    /// </summary>
    public string? CompilerPath { get; init; }

    internal long MemoryLimit =>
        Math.Min(MaxMemoryBytes ?? Math.Min(UsualMemoryBytes, Limits.HeapBytes / 8), long.MaxValue / 4);

    internal void Validate()
    {
        ArgumentOutOfRangeException.ThrowIfLessThanOrEqual(
            Timeout ?? TimeSpan.MaxValue, TimeSpan.Zero, nameof(Timeout));
        ArgumentOutOfRangeException.ThrowIfNegativeOrZero(
            MaxAllocatedBytes ?? long.MaxValue, nameof(MaxAllocatedBytes));
        ArgumentOutOfRangeException.ThrowIfNegativeOrZero(MemoryLimit, nameof(MaxMemoryBytes));
        ArgumentOutOfRangeException.ThrowIfNegativeOrZero(MaxDepth);
    }

    /// <summary>What <c>src/eval/settings.rs</c> reads.</summary>
    internal IEnumerable<string> CompilerSettings()
    {
        yield return "engine";
        yield return "--overrides";
        yield return FormattableString.Invariant(
            $"--most-bytes={Math.Clamp(MemoryLimit, UsualMemoryBytes, uint.MaxValue)}");
        if (Permissions.HasFlag(Permissions.ReadFiles))
        {
            yield return "--read-files";
        }

        if (Permissions.HasFlag(Permissions.Clr))
        {
            yield return "--clr";
        }

        foreach (string folder in LibraryFolders)
        {
            yield return $"--folder={Path.GetFullPath(folder)}";
        }

        foreach (string feature in Features)
        {
            yield return $"--feature={feature}";
        }
    }
}

/// <summary>What a host can grant to an engine's code.</summary>
[Flags]
public enum Permissions
{
    None = 0,

    /// <summary>
    /// Reading any file that the process can: ports, <c>file-exists?</c>, <c>load</c>, <c>include</c> and the search
    /// for libraries.
    /// </summary>
    ReadFiles = Access.ReadFiles,

    /// <summary>Writing and deleting any file that the process can.</summary>
    WriteFiles = Access.WriteFiles,
    Files = ReadFiles | WriteFiles,

    /// <summary>Environment variables and <c>command-line</c>.</summary>
    Environment = Access.Environment,

    /// <summary>
    /// <c>exit</c> and <c>emergency-exit</c>, which end the call with an <see cref="ExitException"/>, and never the
    /// process.
    /// </summary>
    Exit = Access.Exit,

    /// <summary><c>(clr ...)</c> libraries, through which code can do whatever the host can.</summary>
    Clr = Access.Clr,
    All = Files | Environment | Exit | Clr,
}
