using System.Reflection;

namespace Feersum;

/// <summary>
/// Loads assemblies of evaluated code, several to a group. The CLR does all its work more slowly for each load context
/// that there is.
/// </summary>
/// <param name="assembliesInGroup">How many assemblies one that is still needed keeps loaded.</param>
internal sealed class CodeSpace(LibraryContext libraries, int assembliesInGroup)
{
    private CodeGroup? filling;
    private int count;

    public Assembly Load(byte[] image)
    {
        Assembly? loaded = ++count <= assembliesInGroup ? filling?.TryLoad(image) : null;
        if (loaded is null)
        {
            EndGroup();
            (filling, count) = (new CodeGroup(libraries), 1);
            loaded = filling.TryLoad(image)!;
            if (libraries.Owner is not null)
            {
                filling.CloseWhenCollecting();
            }
        }

        return loaded;
    }

    /// <summary>Lets what has been loaded go when it can.</summary>
    public void EndGroup()
    {
        filling?.Close();
        filling = null;
    }
}
