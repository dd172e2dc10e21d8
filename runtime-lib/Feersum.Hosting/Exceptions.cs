using System;

namespace Feersum.Hosting;

/// <summary>The limits of <see cref="EngineOptions"/>.</summary>
public enum Limit
{
    Time,
    Allocation,
    Depth,
    Memory,
}

/// <summary>A call passed one of its engine's limits, and was stopped.</summary>
public sealed class LimitException : Exception
{
    internal LimitException(Limit limit, string message)
        : base(message) => Limit = limit;

    public Limit Limit { get; }
}

/// <summary>Code with <see cref="Permissions.Exit"/> used it. The engine can be used again.</summary>
public sealed class ExitException : Exception
{
    internal ExitException(int exitCode)
        : base(FormattableString.Invariant($"The script exited with code {exitCode}.")) => ExitCode = exitCode;

    /// <summary>What a program would have exited with.</summary>
    public int ExitCode { get; }
}
