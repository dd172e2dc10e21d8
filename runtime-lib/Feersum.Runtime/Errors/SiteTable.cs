using System;
using System.IO;
using System.Reflection;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>What a site stands for. Code of the standard libraries has no file.</summary>
/// <param name="Operation">The primitive, accessor, variable or procedure that errors here name.</param>
/// <param name="Detail">The record type that an accessor takes, or the argument counts that a procedure takes.</param>
/// <param name="InlinedAt">The call that this code replaced.</param>
internal sealed record SourcePlace(
    string? Operation,
    string? Detail,
    string? Procedure,
    string? File,
    int Line,
    int Column,
    Site InlinedAt)
{
    public string Position => $"{File}:{Line}:{Column}";

    public bool IsTailCall => Operation is null && Detail == "tail call";
}

/// <summary>
/// Reads the resource in which an assembly describes its sites; <c>src/8-assemble/sites.rs</c> gives the
/// format. The upper half of a site names the resource, and the lower half is a row in it.
/// </summary>
internal static class SiteTable
{
    private const string ResourcePrefix = "feersum.sites.1.";
    private const int HeaderBytes = 3 * sizeof(int);
    private const int SiteBytes = 7 * sizeof(int);

    /// <summary>
    /// Where tables were last found, by key. It saves a search through thousands of evaluated assemblies.
    /// </summary>
    private static readonly WeakReference<Assembly>?[] Recent = new WeakReference<Assembly>?[251];

    public static SourcePlace? Find(Site site)
    {
        if (site == Site.None)
        {
            return null;
        }

        if (OpenTable(site, out _) is not { } table)
        {
            return null;
        }

        using var reader = new BinaryReader(table);
        return Read(reader, site);
    }

    /// <summary>The site's place, or for a standard procedure's the call that it was inlined at.</summary>
    public static SourcePlace? InUsersCode(Site site) =>
        Find(site) is not { } place ? null : place.File is null ? InUsersCode(place.InlinedAt) : place;

    /// <summary>The Scheme call that <paramref name="method"/> makes at an IL offset, if any.</summary>
    public static Site OfCall(MethodBase method, int offset)
    {
        Assembly assembly = method.Module.Assembly;
        string? name = assembly.IsDynamic ? null : Array.Find(assembly.GetManifestResourceNames(), IsTable);
        if (name is null)
        {
            return Site.None;
        }

        using var reader = new BinaryReader(assembly.GetManifestResourceStream(name)!);
        (int key, int sites, int calls) = (reader.ReadInt32(), reader.ReadInt32(), reader.ReadInt32());
        reader.BaseStream.Position += (long)sites * SiteBytes;
        for (int i = 0; i < calls; i++)
        {
            (int token, int start, int end, int row) =
                (reader.ReadInt32(), reader.ReadInt32(), reader.ReadInt32(), reader.ReadInt32());
            if (token == method.MetadataToken && start <= offset && offset < end)
            {
                return SiteOf(key, row);
            }
        }

        return Site.None;
    }

    /// <summary>
    /// Whether the site is in code that the process came with, and not in evaluated code or an engine's.
    /// </summary>
    public static bool IsOfProgram(Site site) =>
        site != Site.None
        && OpenTable(site, out Assembly? home) is not null
        && CodeGroup.Of(home!) is null
        && !StandardAssemblies.IsOne(home!.GetName());

    /// <summary>Whether Feersum compiled the assembly.</summary>
    public static bool IsIn(Assembly assembly) => Array.Exists(assembly.GetManifestResourceNames(), IsTable);

    private static Stream? OpenTable(Site site, out Assembly? home)
    {
        uint key = (uint)((long)site >> 32);
        string name = $"{ResourcePrefix}{key:x8}";
        ref WeakReference<Assembly>? recent = ref Recent[key % Recent.Length];
        if (recent is not null
            && recent.TryGetTarget(out home)
            && home.GetManifestResourceStream(name) is { } known)
        {
            return known;
        }

        // Newest first, since an error in evaluated code is most often in the latest.
        Assembly[] loaded = AppDomain.CurrentDomain.GetAssemblies();
        for (int i = loaded.Length - 1; i >= 0; i--)
        {
            if (!loaded[i].IsDynamic && loaded[i].GetManifestResourceStream(name) is { } table)
            {
                recent = new(home = loaded[i]);
                return table;
            }
        }

        home = null;
        return null;
    }

    private static bool IsTable(string resource) => resource.StartsWith(ResourcePrefix, StringComparison.Ordinal);

    private static Site SiteOf(int key, int row) => row < 0 ? Site.None : (Site)(((long)key << 32) | (uint)row);

    private static SourcePlace Read(BinaryReader reader, Site site)
    {
        int key = reader.ReadInt32();
        reader.BaseStream.Position = HeaderBytes + ((long)(int)site * SiteBytes);
        return new SourcePlace(
            ReadText(reader), ReadText(reader), ReadText(reader), ReadText(reader),
            reader.ReadInt32(), reader.ReadInt32(), SiteOf(key, reader.ReadInt32()));
    }

    private static string? ReadText(BinaryReader reader)
    {
        int fromEnd = reader.ReadInt32();
        if (fromEnd == 0)
        {
            return null;
        }

        long back = reader.BaseStream.Position;
        reader.BaseStream.Seek(-fromEnd, SeekOrigin.End);
        string text = System.Text.Encoding.UTF8.GetString(reader.ReadBytes(reader.ReadInt32()));
        reader.BaseStream.Position = back;
        return text;
    }
}
