using System;

namespace Feersum.CompilerServices;

/// <summary>The primitives under SRFI 64.</summary>
public static class Testing
{
    private const string Feature = "the test runner";

    /// <summary>
    /// A list of the file, line and column at which a macro that expands into this was used, or false.
    /// </summary>
    [Primitive("%source-place", Effect.Allocates, BuildTime.NeedsWorld, feature: Feature)]
    public static object Place(Site site) => SiteTable.Find(site) is { File: { } file } place
        ? Lists.FromArray([new SchemeString(file), Box.Fixnum(place.Line), Box.Fixnum(place.Column)])
        : Box.False;

    [Primitive("%end-console-line", Effect.World, BuildTime.NeedsWorld, feature: Feature)]
    public static void EndConsoleLine() => ConsolePorts.Output.EndLine();

    /// <summary>The folder through which <c>feersum test</c> follows this program, or false.</summary>
    [Primitive("%test-folder", Effect.World, BuildTime.NeedsWorld, feature: Feature)]
    public static object Folder() =>
        Sandbox.Current is null && Environment.GetEnvironmentVariable("FEERSUM_TEST_FOLDER") is { } folder
            ? new SchemeString(folder)
            : Box.False;
}
