using System;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>A sandbox's procedure, as code outside has it. It runs in that sandbox, whoever calls it.</summary>
internal sealed class SandboxedProcedure(Procedure inner, Sandbox owner) : Procedure
{
    public Procedure Inner => inner;

    public Sandbox Owner => owner;

    public override object? CallMany(object[] arguments, int budget)
    {
        Sandbox? caller = Sandbox.Current;
        if (caller == owner)
        {
            return inner.Apply(Array.ConvertAll(arguments, owner.Import), budget - ControlPrimitives.FrameCost);
        }

        object result = owner.Call(this, caller is null ? arguments : Array.ConvertAll(arguments, caller.Export), null);
        return caller?.Import(result) ?? result;
    }

    public override Site Definition() => inner.Definition();

    public override string ToString() => inner.ToString();
}
