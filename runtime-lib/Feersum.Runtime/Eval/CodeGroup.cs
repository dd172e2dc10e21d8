using System;
using System.Collections.Generic;
using System.IO;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.Loader;
using System.Threading;

namespace Feersum;

/// <summary>
/// Assemblies that share a load context. Once the group is closed, the CLR unloads them together when nothing uses
/// any of them.
/// </summary>
/// <remarks>
/// Until then the CLR holds an open context's assemblies, and a closed context itself. So a context refers to nothing
/// strongly, and it is the assemblies that keep their group and its <see cref="Libraries"/> alive.
/// </remarks>
internal sealed class CodeGroup
{
    /// <summary>About what a small assembly takes outside the heap once it has run.</summary>
    private const long BytesPerAssembly = 48 << 10;
    private const long BytesPerImageByte = 4;
    private const long LeastBytesForCollection = 16 << 20;

    private static readonly ConditionalWeakTable<Assembly, CodeGroup> Groups = [];

    private static long bytesSinceCollection;
    private static int collectionsSeen;

    private readonly Context context;
    private readonly List<Assembly> assemblies = [];
    private readonly Dictionary<string, byte[]> offered = new(StringComparer.OrdinalIgnoreCase);

    public CodeGroup(LibraryContext libraries, bool isCollectible = true) =>
        (Libraries, context) = (libraries, new(new(this), isCollectible));

    /// <summary>Where its code finds other assemblies.</summary>
    public LibraryContext Libraries { get; }

    /// <summary>An estimate of its memory outside the heap.</summary>
    public long Bytes { get; private set; }

    public int Count => assemblies.Count;

    public Assembly[] Assemblies
    {
        get
        {
            lock (context)
            {
                return [.. assemblies];
            }
        }
    }

    public static CodeGroup? Of(Assembly assembly) => Groups.TryGetValue(assembly, out CodeGroup? group) ? group : null;

    /// <summary>Loads an assembly in a group of its own.</summary>
    public static Assembly LoadAlone(LibraryContext libraries, byte[] image, bool isCollectible = true)
    {
        CodeGroup group = new(libraries, isCollectible);
        try
        {
            return group.TryLoad(image)!;
        }
        finally
        {
            group.Close();
        }
    }

    /// <summary>Null if the group is closed.</summary>
    public Assembly? TryLoad(byte[] image)
    {
        long bytes = BytesPerAssembly + (BytesPerImageByte * image.Length);
        Libraries.Owner?.NoteMemoryOutsideHeap(bytes);
        CollectIfDue(context.IsCollectible ? bytes : 0);
        lock (context)
        {
            if (context.IsClosed)
            {
                return null;
            }

            Assembly assembly = context.LoadFromStream(new MemoryStream(image));
            Groups.TryAdd(assembly, this);
            assemblies.Add(assembly);
            Bytes += bytes;
            return assembly;
        }
    }

    /// <summary>Has an image take the place of any of the libraries' assemblies that has its name.</summary>
    public void Offer(string name, byte[] image)
    {
        lock (context)
        {
            offered[name] = image;
        }
    }

    public Assembly Find(AssemblyName name) => context.LoadFromAssemblyName(name);

    public void Close() => context.Close();

    /// <summary>Has the next full collection close it, since nothing else may if its owner is dropped.</summary>
    public void CloseWhenCollecting() => _ = new Closer(context);

    /// <summary>
    /// Only a full collection unloads code, and the collector can't see its memory. .NET's own memory pressure has one
    /// far too often for a program with a large heap.
    /// </summary>
    private static void CollectIfDue(long bytes)
    {
        int collections = GC.CollectionCount(GC.MaxGeneration);
        if (Interlocked.Exchange(ref collectionsSeen, collections) != collections)
        {
            bytesSinceCollection = 0;
        }

        if (Interlocked.Add(ref bytesSinceCollection, bytes) is var loaded and > LeastBytesForCollection
            && loaded > GC.GetGCMemoryInfo().HeapSizeBytes / 4)
        {
            bytesSinceCollection = 0;
            GC.Collect(GC.MaxGeneration, GCCollectionMode.Forced, blocking: false);
        }
    }

    /// <summary>The CLR calls this on whichever thread first needs the assembly.</summary>
    private Assembly? Resolve(AssemblyName name)
    {
        byte[]? image;
        lock (context)
        {
            image = offered.GetValueOrDefault(name.Name!);
        }

        return image is null ? Libraries.Find(name) : TryLoad(image);
    }

    private sealed class Context(WeakReference group, bool isCollectible) : AssemblyLoadContext(isCollectible)
    {
        public bool IsClosed { get; private set; }

        public void Close()
        {
            lock (this)
            {
                if (IsCollectible && !IsClosed)
                {
                    IsClosed = true;
                    Unload();
                }
            }
        }

        protected override Assembly? Load(AssemblyName assemblyName) =>
            ((CodeGroup?)group.Target)?.Resolve(assemblyName);
    }

    private sealed class Closer(Context context)
    {
        private readonly int fullCollections = GC.CollectionCount(GC.MaxGeneration);

        ~Closer()
        {
            if (GC.CollectionCount(GC.MaxGeneration) == fullCollections)
            {
                GC.ReRegisterForFinalize(this);
            }
            else
            {
                context.Close();
            }
        }
    }
}
