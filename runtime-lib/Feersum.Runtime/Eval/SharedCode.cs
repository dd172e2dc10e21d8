using System.ComponentModel;
using System.Runtime.CompilerServices;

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
    internal static Sandbox? OwnerOf(Procedure procedure)
    {
        if (procedure is not SharedProcedure shared)
        {
            return null;
        }

        object first = Unsafe.As<object[]>(shared.FirstCapture)[0];
        return first as Sandbox ?? (first as object[])?[0] as Sandbox;
    }
}

/// <summary>The base of the class of each procedure that shared code can give out.</summary>
[EditorBrowsable(EditorBrowsableState.Never)]
public abstract class SharedProcedure : Procedure
{
    /// <summary>
    /// The vector of the run that made it. If it has too many captures for fields, the environment that starts with
    /// that vector.
    /// </summary>
    public object FirstCapture = null!;
}
