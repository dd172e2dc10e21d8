using System;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Runtime.Loader;
using System.Threading;

namespace Feersum;

/// <summary>
/// Loads ASP.NET Core into a process that started without it, since nobody knew what would be evaluated there.
/// </summary>
internal static class WebFramework
{
    private static readonly string? Folder = FindFolder();

    private static int isResolving;

    /// <summary>One of its assemblies, or null. After the first, the process finds the others by itself.</summary>
    public static Assembly? Find(AssemblyName name)
    {
        if (Folder is null && name.Name!.StartsWith("Microsoft.AspNetCore", StringComparison.Ordinal))
        {
            throw new FileNotFoundException($"cannot load {name.Name}, since ASP.NET Core is not installed");
        }

        Assembly? found = Load(AssemblyLoadContext.Default, name);
        if (found is not null && Interlocked.Exchange(ref isResolving, 1) == 0)
        {
            AssemblyLoadContext.Default.Resolving += Load;
        }

        return found;
    }

    private static Assembly? Load(AssemblyLoadContext context, AssemblyName name) =>
        PathOf(name) is { } path ? context.LoadFromAssemblyPath(path) : null;

    private static string? PathOf(AssemblyName name) =>
        Folder is not null && Path.Combine(Folder, name.Name + ".dll") is var path && File.Exists(path) ? path : null;

    /// <summary>The newest that is installed beside the running .NET, and has its major version.</summary>
    private static string? FindFolder()
    {
        var versions = new DirectoryInfo(
            Path.Combine(RuntimeEnvironment.GetRuntimeDirectory(), "../../Microsoft.AspNetCore.App"));
        return !versions.Exists ? null : versions
            .EnumerateDirectories($"{Environment.Version.Major}.*")
            .MaxBy(folder => Version.TryParse(folder.Name.Split('-')[0], out Version? version) ? version : null)
            ?.FullName;
    }
}
