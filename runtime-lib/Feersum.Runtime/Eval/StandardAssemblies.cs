using System.Collections.Generic;
using System.IO;
using System.Reflection;
using System.Runtime.Loader;

namespace Feersum;

/// <summary>
/// The assemblies of the standard libraries that evaluated code has imported. One is loaded only
/// if the program came without it, and then for the whole process, so that its types exist once.
/// A sandbox loads its own.
/// </summary>
internal static class StandardAssemblies
{
    private static readonly Dictionary<string, byte[]> Offered = [];

    public static void Offer(string name, byte[] image)
    {
        lock (Offered)
        {
            if (Offered.Count == 0)
            {
                LibraryContext.Program.Resolving += Load;
            }

            Offered.TryAdd(name, image);
        }
    }

    /// <summary>If two threads ask for one image, the context gives both the same assembly.</summary>
    public static Assembly? Load(AssemblyLoadContext context, AssemblyName name)
    {
        lock (Offered)
        {
            return Offered.TryGetValue(name.Name!, out byte[]? image)
                ? context.LoadFromStream(new MemoryStream(image))
                : null;
        }
    }
}
