namespace Feersum.CompilerServices;

/// <summary>
/// Evaluated code that several sandboxes run from one assembly. <c>src/4-optimize/shared_code.rs</c> explains it.
/// </summary>
public static class SharedCode
{
    /// <summary>The current sandbox, or false, and then copies of the literals that follow in the model.</summary>
    [Primitive("%begin-run", Effect.Allocates)]
    public static object BeginRun(object model)
    {
        object[] run = (object[])Literals.Copy(model);
        run[0] = Sandbox.Current ?? Box.False;
        return run;
    }

    /// <summary>The sandbox in which shared code made a procedure. Null for a procedure of any other code.</summary>
    internal static Sandbox? OwnerOf(Procedure procedure) => (procedure.SharedRun() as object[])?[0] as Sandbox;
}
