using System;
using System.Collections.Generic;
using System.IO;
using System.Reflection;
using System.Runtime.Loader;

namespace Feersum;

/// <summary>An assembly that may not be loaded yet.</summary>
internal sealed record AssemblyImage(string Name, byte[] Bytes);

/// <summary>
/// The libraries that were compiled or referenced for one evaluator, over the program's own assemblies.
/// </summary>
/// <param name="owner">
/// A sandbox takes no Scheme code from the program. It shares the standard libraries with other sandboxes, and has its
/// own instance of any other.
/// </param>
internal sealed class LibraryContext(Sandbox? owner)
{
    public const string ExternsResource = "Feersum.Externs";

    private readonly Dictionary<string, Assembly> byName = new(StringComparer.OrdinalIgnoreCase);
    private readonly Dictionary<string, byte[]> images = new(StringComparer.OrdinalIgnoreCase);

    /// <summary>Where the referenced assemblies are, by name.</summary>
    private readonly Dictionary<string, string> files = new(StringComparer.OrdinalIgnoreCase);

    public Sandbox? Owner => owner;

    /// <summary>Whether it is that of <see cref="SharedCode"/>, which has no owner and runs in any sandbox.</summary>
    public bool IsShared { get; init; }

    /// <summary>For a program's, whether its code may refer to an assembly that can be unloaded.</summary>
    public bool HasCollectibleAssembly { get; private set; } = StandardAssemblies.Program.IsCollectible;

    /// <summary>Those that its code has needed.</summary>
    public Assembly[] Assemblies
    {
        get
        {
            lock (byName)
            {
                return [.. byName.Values];
            }
        }
    }

    private bool IsIsolated => owner is not null || IsShared;

    /// <summary>The sandbox whose code can import the libraries of an assembly, if any.</summary>
    public static Sandbox? ImporterOf(Assembly assembly) =>
        CodeGroup.Of(assembly)?.Libraries is { } libraries && Array.IndexOf(libraries.Assemblies, assembly) >= 0
            ? libraries.Owner
            : null;

    /// <summary>Returns false if the name already means another image, which stays.</summary>
    public bool Add(AssemblyImage image)
    {
        lock (byName)
        {
            return images.TryAdd(image.Name, image.Bytes) || images[image.Name].AsSpan().SequenceEqual(image.Bytes);
        }
    }

    /// <summary>Uses the host's instance of an assembly, unless this has its own.</summary>
    public void Share(Assembly assembly)
    {
        lock (byName)
        {
            if (assembly.GetName().Name is { } name && !images.ContainsKey(name))
            {
                byName.TryAdd(name, assembly);
                HasCollectibleAssembly |= assembly.IsCollectible;
            }
        }
    }

    /// <summary>An assembly that the program turns out not to have is loaded from its file.</summary>
    public void NoteFile(string path)
    {
        lock (byName)
        {
            files.TryAdd(Path.GetFileNameWithoutExtension(path), path);
        }
    }

    /// <summary>Whether the name may mean something else here than it does to other sandboxes.</summary>
    public bool HasOwn(AssemblyName name)
    {
        lock (byName)
        {
            return images.ContainsKey(name.Name!)
                || ((byName.ContainsKey(name.Name!) || files.ContainsKey(name.Name!))
                    && !StandardAssemblies.IsOne(name)
                    && AssemblyLoadContext.GetLoadContext(Find(name)) is var home
                    && home != StandardAssemblies.Program
                    && home != AssemblyLoadContext.Default);
        }
    }

    public Assembly Find(AssemblyName name)
    {
        lock (byName)
        {
            if (!byName.TryGetValue(name.Name!, out Assembly? assembly))
            {
                byName[name.Name!] = assembly = Load(name);
            }

            return assembly;
        }
    }

    public void Clear()
    {
        lock (byName)
        {
            byName.Clear();
            images.Clear();
        }
    }

    private static Assembly OfProgram(AssemblyName name)
    {
        try
        {
            return StandardAssemblies.Program.LoadFromAssemblyName(name);
        }
        catch (FileNotFoundException)
        {
            if (WebFramework.Find(name) is { } found)
            {
                return found;
            }

            throw;
        }
    }

    private Assembly Load(AssemblyName name) =>
        images.TryGetValue(name.Name!, out byte[]? image) ? CodeGroup.LoadAlone(this, image, isCollectible: IsIsolated)
        : !IsIsolated ? OfProgram(name)
        : StandardAssemblies.IsOne(name) ? StandardAssemblies.OfSandboxes.LoadFromAssemblyName(name)
        : OfHost(name);

    private Assembly OfHost(AssemblyName name)
    {
        Assembly found;
        try
        {
            found = files.ContainsKey(name.Name!)
                ? StandardAssemblies.Program.LoadFromAssemblyName(name)
                : OfProgram(name);
        }
        catch (FileNotFoundException) when (files.TryGetValue(name.Name!, out string? path))
        {
            found = CodeGroup.LoadAlone(this, File.ReadAllBytes(path));
        }

        return found.GetManifestResourceInfo(ExternsResource) is null
            ? found
            : throw new FileNotFoundException($"the engine has no reference to the assembly {name.Name}");
    }
}
