using System;
using System.Collections.Generic;
using System.IO;
using System.Reflection;
using System.Runtime.Loader;

namespace Feersum;

/// <summary>
/// The assemblies of the standard libraries that evaluated code has imported. One is loaded only
/// if the program came without it, and then for the whole process, so that its types exist once.
/// </summary>
internal static class StandardAssemblies
{
    public static readonly AssemblyLoadContext Program =
        AssemblyLoadContext.GetLoadContext(typeof(StandardAssemblies).Assembly)!;

    private static readonly Dictionary<string, byte[]> Offered = [];

    /// <summary>
    /// Has a second instance of each, which all engines share. A procedure of those must never run outside a sandbox,
    /// and this is how it can be told from the program's.
    /// </summary>
    public static AssemblyLoadContext OfSandboxes => SandboxContext.Only;

    public static bool IsOne(AssemblyName name) => name.Name!.StartsWith("Feersum.Standard", StringComparison.Ordinal);

    public static void Offer(AssemblyImage image)
    {
        lock (Offered)
        {
            if (Offered.Count == 0)
            {
                Program.Resolving += Load;
            }

            Offered.TryAdd(image.Name, image.Bytes);
        }
    }

    /// <summary>If two threads ask for one image, the context gives both the same assembly.</summary>
    private static Assembly? Load(AssemblyLoadContext context, AssemblyName name)
    {
        lock (Offered)
        {
            return Offered.TryGetValue(name.Name!, out byte[]? image)
                ? context.LoadFromStream(new MemoryStream(image))
                : null;
        }
    }

    private sealed class SandboxContext() : AssemblyLoadContext("Feersum engines", Program.IsCollectible)
    {
        public static readonly SandboxContext Only = new();

        protected override Assembly Load(AssemblyName assemblyName) =>
            !IsOne(assemblyName) ? Program.LoadFromAssemblyName(assemblyName)
            : StandardAssemblies.Load(this, assemblyName)
                ?? LoadFromAssemblyPath(Program.LoadFromAssemblyName(assemblyName).Location);
    }
}
