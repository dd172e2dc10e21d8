using Feersum.CompilerServices;

namespace Feersum;

/// <summary>A thunk that evaluates a text. Each form runs before the next is compiled, as under <c>load</c>.</summary>
internal sealed unsafe class Forms(Evaluator evaluator, SourceText text) : Procedure
{
    private long next;
    private bool isLast;

    public override object? Call0(int budget) => GoOn(Box.Unspecified, budget);

    private static object? Resume(Frame frame, object result, int budget) =>
        ((Forms)((Frame1)frame).A).GoOn(result, budget);

    /// <summary>A continuation that re-enters a form goes on with those that haven't run yet.</summary>
    private object? GoOn(object? result, int budget)
    {
        while (!isLast)
        {
            Procedure form = evaluator.CompileFormOfScript(text, next++, out isLast);
            result = form.Call0(budget - ControlPrimitives.FrameCost);
            if (result is null)
            {
                return Unwinding.Save1((nint)(delegate*<Frame, object, int, object?>)&Resume, Site.None, this);
            }
        }

        return result;
    }
}
