using System;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>What a machine does before any of its frames goes on. It is a struct, so as to allocate nothing.</summary>
internal interface IFirstCall
{
    /// <summary>Null if the stack is unwinding.</summary>
    object? Make(int budget);
}

/// <param name="procedure">Null if there are only frames to go on with.</param>
internal readonly ref struct FirstCall(Procedure? procedure, ReadOnlySpan<object> arguments) : IFirstCall
{
    private readonly ReadOnlySpan<object> arguments = arguments;

    public object? Make(int budget) => procedure is null ? Box.Unspecified : procedure.Apply(arguments, budget);
}
