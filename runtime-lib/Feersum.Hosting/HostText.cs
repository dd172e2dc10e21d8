namespace Feersum.Hosting;

/// <summary>
/// Text that the host evaluates. If it defines a macro or a new name, the engine keeps it for the compiler's recovery.
/// No script could free that, so it isn't counted as the engine's memory.
/// </summary>
internal sealed class HostText(string path, string text) : SourceText(path, text);
