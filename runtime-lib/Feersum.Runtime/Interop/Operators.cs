using System;
using System.Collections.Generic;
using System.Reflection;

namespace Feersum;

/// <summary>The conversions that .NET types declare.</summary>
internal static class Operators
{
    private const BindingFlags Inherited = BindingFlags.Public | BindingFlags.Static | BindingFlags.FlattenHierarchy;

    [ThreadStatic]
    private static Grants? lent;

    /// <summary>Those that an operator must be among, if there are any.</summary>
    public static Grants? Limit => lent ?? Grants.Current;

    /// <summary>
    /// Applies a sandbox's grants until it is disposed of. A callback's result is converted after its machine has
    /// stopped, and perhaps on another thread.
    /// </summary>
    public static Limitation LimitTo(Grants? grants) => grants is null ? default : new(grants);

    /// <summary>
    /// The implicit conversions that either type declares. Those of the number types are in the table instead.
    /// </summary>
    public static List<MethodInfo> Implicit(Type source, Type target)
    {
        List<MethodInfo> methods = [];
        foreach (Type type in (Type[])[target, source])
        {
            foreach (MemberInfo member in
                Fit.IsNumeric(type) ? [] : type.GetMember("op_Implicit", MemberTypes.Method, Inherited))
            {
                methods.Add((MethodInfo)member);
            }
        }

        return methods;
    }

    /// <summary>
    /// An operator of a .NET object's own type. Several may differ only in their results, so no call could choose one.
    /// </summary>
    public static MethodInfo? ForCast(object value, Type target) => Number.IsNumber(value) ? null : Array.Find(
        value.GetType().GetMethods(Inherited),
        method => method.Name is "op_Explicit" or "op_Implicit"
            && method.ReturnType == target
            && OperandOf(method).IsInstanceOfType(value));

    public static Type OperandOf(MethodInfo conversion) => Formal.Of(conversion.GetParameters()[0]).Type;

    /// <summary>The operator's result may be a narrower number than <paramref name="target"/>.</summary>
    public static object? Apply(MethodInfo conversion, object value, Type target)
    {
        if (Limit?.Permits(conversion) == false)
        {
            throw new ConversionFailure(Grants.Refusal(conversion.DeclaringType!, conversion.Name));
        }

        object? operand = Conversions.ToDotNet(value, OperandOf(conversion));
        object? result = conversion.Invoke(null, BindingFlags.DoNotWrapExceptions, null, [operand], null);
        return result is null || target.IsInstanceOfType(result) ? result : Conversions.FromScheme(result, target);
    }

    public readonly ref struct Limitation
    {
        private readonly Grants? outer;
        private readonly bool isSet;

        public Limitation(Grants grants) => (outer, lent, isSet) = (lent, grants, true);

        public void Dispose()
        {
            if (isSet)
            {
                lent = outer;
            }
        }
    }
}
