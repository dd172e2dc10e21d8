using System.IO;
using System.Linq;
using System.Text.Json;

namespace Feersum.TestAdapter;

/// <summary>A compiled program of tests, as <c>src/cli/project_tests.rs</c> describes it.</summary>
/// <param name="Folder">The project's folder, from which the other paths start.</param>
/// <param name="Path">The program or the library that has the tests.</param>
/// <param name="Sources">Every file that it was compiled from.</param>
internal sealed record Suite(string Folder, string Path, string Assembly, string[] Sources)
{
    /// <summary>The file that describes it, which the test platform calls a source.</summary>
    public string Manifest { get; private init; } = "";

    public static Suite[] ReadAll(string manifest) =>
    [
        .. (JsonSerializer.Deserialize<Suite[]>(File.ReadAllText(manifest), JsonSerializerOptions.Web) ?? [])
            .Select(suite => suite with { Manifest = manifest }),
    ];
}
