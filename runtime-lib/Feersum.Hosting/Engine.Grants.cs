using System;
using System.Reflection;

namespace Feersum.Hosting;

public sealed partial class Engine
{
    /// <inheritdoc cref="Expose(Type, Func{MemberInfo, bool}, bool)"/>
    public void Expose<T>(Func<MemberInfo, bool>? filter = null, bool readOnly = false) =>
        Expose(typeof(T), filter, readOnly);

    /// <summary>
    /// Lets scripts import a type, and use its public members on any object that has it. That leads to no other type,
    /// and never to reflection. Grants add up. With <see cref="Permissions.Clr"/>, it only makes the type importable.
    /// </summary>
    /// <param name="filter">
    /// Says which members to grant. It is asked now, once about each property, field, event, method and constructor.
    /// </param>
    /// <param name="readOnly">Whether to grant only the reading of properties, indexers and fields.</param>
    /// <exception cref="ArgumentException">
    /// The type belongs to reflection or to Scheme, is a delegate or an array, is not public, lacks type arguments, or
    /// is in an assembly that has no file.
    /// </exception>
    public void Expose(Type type, Func<MemberInfo, bool>? filter = null, bool readOnly = false)
    {
        ArgumentNullException.ThrowIfNull(type);
        var exposure = Exposure.Of(type, filter, readOnly);
        sandbox.RequireUsable();
        Array.ForEach(exposure.Assemblies, Evaluator.Share);
        if (sandbox.Grants?.Add(exposure) != false)
        {
            Evaluator.Tell(exposure.Request);
        }
    }
}
