namespace Feersum.CompilerServices;

/// <summary>What the forms of <c>(feersum builtin overrides)</c> expand into.</summary>
public static class OverridePrimitives
{
    private const string Feature = "an overridable procedure";

    /// <summary>Only a sandbox's own libraries can be overridden, though its code may start others.</summary>
    [Primitive("%define-overridable", Effect.World, feature: Feature)]
    public static void DefineOverridable(SchemeString library, Symbol name, object formals, Pair slot) =>
        LibraryContext.ImporterOf(slot.Car.GetType().Assembly)?.Overrides.Add(
            new(library.ToString(), name.Name), formals, slot);

    [Primitive("%define-override", Effect.World, feature: Feature)]
    public static void DefineOverride(object library, Symbol name, object formals, Procedure replacement, Site site)
    {
        if (Sandbox.Current?.Overrides.TryPropose(new(library, name, formals, replacement)) != true)
        {
            throw site.Error("only a patch that a host is applying can override", name);
        }
    }

    [Primitive("%original-procedure", Effect.World, feature: Feature)]
    public static object Original(object library, Symbol name, Site site) =>
        Sandbox.Current?.Overrides.Original(new(Printer.Display(library), name.Name))
        ?? throw site.Error("available only in an engine");
}
