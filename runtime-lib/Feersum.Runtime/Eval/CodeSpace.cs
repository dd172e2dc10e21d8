using System.IO;
using System.Reflection;

namespace Feersum;

/// <summary>
/// Loads assemblies of evaluated code, several to a context. The CLR unloads a context once no
/// procedure, record or saved frame of it is reachable, and does all its work more slowly for each
/// one that is loaded.
/// </summary>
/// <param name="assembliesInContext">How many assemblies one that is still needed keeps loaded.</param>
internal sealed class CodeSpace(LibraryContext libraries, int assembliesInContext)
{
    private DependentContext? filling;
    private int count;

    public Assembly Load(byte[] image)
    {
        if (count == assembliesInContext)
        {
            EndContext();
        }

        count++;
        filling ??= new DependentContext(libraries);
        return filling.LoadFromStream(new MemoryStream(image));
    }

    /// <summary>
    /// Lets what has been loaded go when it can. A context also remembers which assembly each name meant.
    /// </summary>
    public void EndContext()
    {
        filling?.Unload();
        (filling, count) = (null, 0);
    }
}
