using System;
using System.Collections.Generic;
using System.IO;
using System.Reflection;
using System.Runtime.Loader;

namespace Feersum;

/// <summary>
/// The libraries that were compiled or referenced for one evaluator, over the program's own assemblies.
/// </summary>
/// <param name="owner">
/// A sandbox takes no Scheme code from the program. It has its own instance even of the standard libraries, and all can
/// be unloaded. </param>
internal sealed class LibraryContext(Sandbox? owner) : AssemblyLoadContext(isCollectible: owner is not null)
{
    public static readonly AssemblyLoadContext Program = GetLoadContext(typeof(LibraryContext).Assembly)!;

    private const string StandardName = "Feersum.Standard";
    private const string ExternsResource = "Feersum.Externs";

    private readonly Dictionary<string, Assembly> byName = new(StringComparer.OrdinalIgnoreCase);

    /// <summary>Where the referenced assemblies are, by name.</summary>
    private readonly Dictionary<string, string> files = new(StringComparer.OrdinalIgnoreCase);

    /// <summary>Keeps what <see cref="AddApart"/> loaded.</summary>
    private readonly List<AssemblyLoadContext> apart = [];

    public Sandbox? Owner => owner;

    /// <summary>Whether it has its own instance of each optional standard library, even with no owner.</summary>
    public bool HasOwnOptionalLibraries { get; init; }

    /// <summary>The sandbox whose code a procedure is, if any. A parameter's code is its converter.</summary>
    public static Sandbox? OwnerOf(Procedure procedure)
    {
        while (procedure is Parameter { Converter: { } converter })
        {
            procedure = converter;
        }

        return !procedure.GetType().IsCollectible ? null : GetLoadContext(procedure.GetType().Assembly) switch
        {
            LibraryContext libraries => libraries.Owner,
            DependentContext dependent => dependent.Libraries.Owner,
            _ => null,
        };
    }

    /// <summary>The sandbox whose code can import the libraries of an assembly, if any.</summary>
    public static Sandbox? ImporterOf(Assembly assembly) => (GetLoadContext(assembly) as LibraryContext)?.Owner;

    public void Add(byte[] image)
    {
        Assembly assembly = LoadFromStream(new MemoryStream(image));
        lock (byName)
        {
            byName[assembly.GetName().Name!] = assembly;
        }
    }

    /// <summary>Uses the host's instance of an assembly, unless this has its own.</summary>
    public void Share(Assembly assembly)
    {
        lock (byName)
        {
            byName.TryAdd(assembly.GetName().Name!, assembly);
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

    /// <summary>Loads an assembly that no other refers to, and whose name may therefore be used again.</summary>
    public Assembly AddApart(byte[] image)
    {
        var context = new DependentContext(this);
        lock (byName)
        {
            apart.Add(context);
        }

        return context.LoadFromStream(new MemoryStream(image));
    }

    public Assembly Find(AssemblyName name)
    {
        lock (byName)
        {
            if (!byName.TryGetValue(name.Name!, out Assembly? assembly))
            {
                bool isOwn = owner is not null || (HasOwnOptionalLibraries && name.Name != StandardName);
                byName[name.Name!] = assembly = (isOwn ? StandardAssemblies.Load(this, name) : null)
                    ?? (owner is null ? OfProgram(name) : Isolate(name));
            }

            return assembly;
        }
    }

    /// <summary>
    /// The CLR holds a context until it has unloaded, so the context must let go of its own assemblies.
    /// </summary>
    public void Release()
    {
        lock (byName)
        {
            apart.ForEach(context => context.Unload());
            apart.Clear();
            byName.Clear();
        }

        Unload();
    }

    protected override Assembly Load(AssemblyName assemblyName) => Find(assemblyName);

    private static Assembly OfProgram(AssemblyName name)
    {
        try
        {
            return Program.LoadFromAssemblyName(name);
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

    private Assembly Isolate(AssemblyName name)
    {
        Assembly found;
        try
        {
            found = files.ContainsKey(name.Name!) ? Program.LoadFromAssemblyName(name) : OfProgram(name);
        }
        catch (FileNotFoundException) when (files.TryGetValue(name.Name!, out string? path))
        {
            found = LoadFromAssemblyPath(path);
        }

        return name.Name!.StartsWith(StandardName, StringComparison.Ordinal) ? LoadFromAssemblyPath(found.Location)
            : found.GetManifestResourceInfo(ExternsResource) is null ? found
            : throw new FileNotFoundException($"the engine has no reference to the assembly {name.Name}");
    }
}

/// <summary>
/// Holds assemblies that no other refers to, and can be unloaded alone, over an evaluator's libraries.
/// </summary>
internal sealed class DependentContext(LibraryContext libraries, bool isCollectible = true)
    : AssemblyLoadContext(isCollectible)
{
    private readonly Dictionary<string, byte[]> offered = new(StringComparer.OrdinalIgnoreCase);

    public LibraryContext Libraries => libraries;

    /// <summary>Has an image take the place of any of the libraries' assemblies that has its name.</summary>
    public void Offer(string name, byte[] image)
    {
        lock (offered)
        {
            offered[name] = image;
        }
    }

    /// <summary>The CLR calls this on whichever thread first needs the assembly.</summary>
    protected override Assembly Load(AssemblyName assemblyName)
    {
        byte[]? image;
        lock (offered)
        {
            image = offered.GetValueOrDefault(assemblyName.Name!);
        }

        return image is null ? libraries.Find(assemblyName) : LoadFromStream(new MemoryStream(image));
    }
}
