using System;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>
/// .NET code as a procedure of no arguments, so that a machine can run it and make its errors Scheme's.
/// </summary>
/// <param name="body">Takes the stack budget.</param>
internal sealed class Work(Func<int, object?> body) : Procedure
{
    public Work(Action action)
        : this(_ =>
        {
            action();
            return Box.Unspecified;
        })
    {
    }

    public override object? Call0(int budget) => body(budget - ControlPrimitives.FrameCost);
}
