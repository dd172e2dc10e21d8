using System;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>
/// A .NET delegate as a Scheme procedure. A <c>Func&lt;object[], object&gt;</c> takes any arguments, which it
/// receives as the results of calls are.
/// </summary>
/// <param name="name">What errors call it, in place of its type.</param>
internal sealed class DelegateProcedure(Delegate function, string? name = null) : Procedure
{
    private Member? invoke;

    public Delegate Function => function;

    public override string ToString() => name is null ? base.ToString() : $"#<procedure {name}>";

    public override object? CallMany(object[] arguments, int budget)
    {
        if (function.GetType() == typeof(Func<object[], object>))
        {
            return ((Func<object[], object?>)function)(Array.ConvertAll(arguments, Conversions.ToHost)) is { } result
                ? Conversions.ToScheme(result)
                : Box.Unspecified;
        }

        invoke ??= new Member(name ?? TypeNames.Of(function.GetType()), [Overload.Of(function)]);
        return invoke.Call(arguments, Site.None);
    }
}
