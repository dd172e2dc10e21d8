using System.Globalization;
using System.IO;
using System.Threading;

namespace Feersum;

/// <summary>Source text whose forms are compiled one at a time.</summary>
/// <param name="path">What messages call it, and where its includes start from.</param>
/// <param name="name">What backtraces call it, if not the name of its file.</param>
internal sealed class Script(string path, string text, string? name = null)
{
    private static long made;

    /// <summary>What requests call it.</summary>
    public string Id { get; } = Interlocked.Increment(ref made).ToString(CultureInfo.InvariantCulture);

    /// <summary>The index of the last form, once that has been compiled.</summary>
    public long? LastIndex { get; set; }

    /// <summary>The request that gives the compiler the text.</summary>
    public string[] Opening => ["open", Id, path, name ?? Path.GetFileName(path), text];

    /// <summary>Its key in a <see cref="CodeCache"/>, under which no datum is found.</summary>
    public CodeKey Key(long generation) => new(Imports: path, generation, Origin: -1, text);
}
