using System.Globalization;
using System.IO;
using System.Threading;

namespace Feersum;

/// <summary>Text to evaluate. The compiler keeps it while its forms are compiled one at a time.</summary>
/// <param name="path">What messages call it, and where its includes start from.</param>
/// <param name="name">What backtraces call it, if not the name of its file.</param>
internal class SourceText(string path, string text, string? name = null)
{
    private static long made;

    private bool wasOpened;

    /// <summary>What requests call it.</summary>
    public string Id => field ??= Interlocked.Increment(ref made).ToString(CultureInfo.InvariantCulture);

    /// <summary>The index of the last form, once that has been compiled.</summary>
    public long? LastIndex { get; set; }

    /// <summary>Its path, its name and itself, as requests have them.</summary>
    public string[] Fields => [path, name ?? Path.GetFileName(path), text];

    /// <summary>The request that gives the compiler the text.</summary>
    public string[] Opening => ["open", Id, .. Fields];

    /// <summary>True the first time. If the compiler has lost the text by a later request, it says so.</summary>
    public bool TryOpen() => !Interlocked.Exchange(ref wasOpened, true);

    /// <summary>Its key in a <see cref="CodeCache"/>, under which no datum is found.</summary>
    public CodeKey Key(long generation) => new(Imports: path, generation, Origin: -1, text);
}
