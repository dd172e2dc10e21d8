namespace Feersum.CompilerServices;

/// <summary>The primitives that get and set a port's position. A port in memory can do both.</summary>
public static class Positions
{
    [Primitive("port-has-port-position?", Effect.Pure, BuildTime.Runs)]
    public static bool CanGet(Port port) => port.Device?.HasPosition ?? true;

    [Primitive("port-has-set-port-position!?", Effect.Pure, BuildTime.Runs)]
    public static bool CanSet(Port port) => port.Device?.CanMove ?? true;

    [Primitive("port-position", Effect.World, BuildTime.Runs)]
    public static object Get(Port port, Site site)
    {
        using Port.Held held = port.Hold();
        port.RequireOpen(site);
        return CanGet(port) ? port.Position(site) : throw site.WrongType("a port that has a position", port);
    }

    [Primitive("set-port-position!", Effect.World, BuildTime.Runs)]
    public static void Set(Port port, object position, Site site)
    {
        using Port.Held held = port.Hold();
        port.RequireOpen(site);
        if (!CanSet(port))
        {
            throw site.WrongType("a port whose position can be set", port);
        }

        port.MoveTo(position, site);
    }
}
