using System;
using System.Collections.Generic;
using System.Reflection;
using System.Reflection.Emit;

namespace Feersum;

/// <summary>
/// Static methods that make the calls that reflection can't: with spans, with addresses, and past overrides.
/// </summary>
internal static class Forwarders
{
    public delegate ref byte Locator(object?[] arguments);

    /// <summary>The type that is passed in place of a span, and any other type as it is.</summary>
    public static Type StandIn(Type type) =>
        type == typeof(ReadOnlySpan<char>) ? typeof(string)
        : type.IsGenericType
            && type.GetGenericTypeDefinition() is var span
            && (span == typeof(Span<>) || span == typeof(ReadOnlySpan<>))
            ? type.GetGenericArguments()[0].MakeArrayType()
            : type;

    /// <summary>
    /// It takes any object of <paramref name="target"/> first, and a <see cref="StandIn"/> for each parameter.
    /// As reflection does, it leaves the <c>out</c> and <c>ref</c> parameters among its arguments.
    /// </summary>
    /// <param name="variables">For each argument that is a <see cref="Variable"/> or a box to change, its type.</param>
    /// <param name="isVirtual">Whether an override may take the call.</param>
    public static Func<object?[], object?> To(MethodBase target, Type?[]? variables = null, bool isVirtual = true) =>
        Make<Func<object?[], object?>>(target, typeof(object), il => Box(il, Call(il, target, variables, isVirtual)));

    /// <summary>Reads the field, or stores in it the argument after the object.</summary>
    public static Func<object?[], object?> To(FieldInfo field, Type?[]? variables, bool isSetter) =>
        Make<Func<object?[], object?>>(field, typeof(object), il =>
        {
            LoadAddress(il, field, variables);
            if (isSetter)
            {
                LoadValue(il, field.IsStatic ? 0 : 1, field.FieldType);
                il.Emit(OpCodes.Stobj, field.FieldType);
            }

            Box(il, isSetter ? typeof(void) : field.FieldType.MakeByRefType());
        });

    /// <summary>Gives the address of a field, or calls a method that returns one.</summary>
    public static Locator ToAddress(MemberInfo target, Type?[]? variables) =>
        Make<Locator>(target, typeof(byte).MakeByRefType(), il =>
        {
            if (target is FieldInfo field)
            {
                LoadAddress(il, field, variables);
            }
            else
            {
                Call(il, (MethodBase)target, variables, isVirtual: true);
            }
        });

    /// <summary>Null is the default of a struct too.</summary>
    public static T? Cast<T>(object? value) => value is null ? default : (T)value;

    private static T Make<T>(MemberInfo target, Type result, Action<ILGenerator> emitBody)
        where T : Delegate
    {
        var forwarder = new DynamicMethod(target.Name, result, [typeof(object[])], restrictedSkipVisibility: true);
        ILGenerator il = forwarder.GetILGenerator();
        emitBody(il);
        il.Emit(OpCodes.Ret);
        return forwarder.CreateDelegate<T>();
    }

    /// <returns>The type of what it leaves on the stack.</returns>
    private static Type Call(ILGenerator il, MethodBase target, Type?[]? variables, bool isVirtual)
    {
        Type owner = target.DeclaringType!;
        bool hasReceiver = target is MethodInfo { IsStatic: false };
        if (hasReceiver)
        {
            LoadReceiver(il, owner, variables);
        }

        List<(int Index, LocalBuilder Address)> references = [];
        foreach (ParameterInfo parameter in target.GetParameters())
        {
            int index = parameter.Position + (hasReceiver ? 1 : 0);
            if (parameter.ParameterType.IsByRef)
            {
                references.Add((
                    index,
                    LoadReference(il, index, parameter.ParameterType, isVariable: variables?[index] is not null)));
            }
            else
            {
                LoadValue(il, index, parameter.ParameterType);
            }
        }

        if (target is not MethodInfo method)
        {
            il.Emit(OpCodes.Newobj, (ConstructorInfo)target);
        }
        else if (hasReceiver && isVirtual && !owner.IsValueType)
        {
            if (variables?[0] is { } implementer)
            {
                il.Emit(OpCodes.Constrained, implementer);
            }

            il.Emit(OpCodes.Callvirt, method);
        }
        else
        {
            il.Emit(OpCodes.Call, method);
        }

        foreach ((int index, LocalBuilder address) in references)
        {
            il.Emit(OpCodes.Ldarg_0);
            il.Emit(OpCodes.Ldc_I4, index);
            il.Emit(OpCodes.Ldloc, address);
            Box(il, address.LocalType);
            il.Emit(OpCodes.Stelem_Ref);
        }

        return (target as MethodInfo)?.ReturnType ?? owner;
    }

    private static void LoadAddress(ILGenerator il, FieldInfo field, Type?[]? variables)
    {
        if (!field.IsStatic)
        {
            LoadReceiver(il, field.DeclaringType!, variables);
        }

        il.Emit(field.IsStatic ? OpCodes.Ldsflda : OpCodes.Ldflda, field);
    }

    private static void LoadReceiver(ILGenerator il, Type owner, Type?[]? variables)
    {
        if (variables?[0] is not null)
        {
            LoadVariable(il, 0);
        }
        else
        {
            LoadArgument(il, 0);
            il.Emit(owner.IsValueType ? OpCodes.Unbox : OpCodes.Castclass, owner);
        }
    }

    /// <summary>Loads the address of the variable or of a copy of the value, and keeps it in a local too.</summary>
    private static LocalBuilder LoadReference(ILGenerator il, int index, Type reference, bool isVariable)
    {
        if (isVariable)
        {
            LoadVariable(il, index);
        }
        else
        {
            LocalBuilder copy = il.DeclareLocal(reference.GetElementType()!);
            LoadValue(il, index, copy.LocalType);
            il.Emit(OpCodes.Stloc, copy);
            il.Emit(OpCodes.Ldloca, copy);
        }

        LocalBuilder address = il.DeclareLocal(reference);
        il.Emit(OpCodes.Dup);
        il.Emit(OpCodes.Stloc, address);
        return address;
    }

    private static void LoadVariable(ILGenerator il, int index)
    {
        LoadArgument(il, index);
        il.Emit(OpCodes.Call, typeof(Variable).GetMethod(nameof(Variable.AddressOf))!);
    }

    private static void LoadValue(ILGenerator il, int index, Type type)
    {
        Type standIn = StandIn(type);
        LoadArgument(il, index);
        il.Emit(OpCodes.Call, typeof(Forwarders).GetMethod(nameof(Cast))!.MakeGenericMethod(standIn));
        if (standIn != type)
        {
            il.Emit(OpCodes.Call, (standIn.IsArray ? type : standIn).GetMethod("op_Implicit", [standIn])!);
        }
    }

    private static void LoadArgument(ILGenerator il, int index)
    {
        il.Emit(OpCodes.Ldarg_0);
        il.Emit(OpCodes.Ldc_I4, index);
        il.Emit(OpCodes.Ldelem_Ref);
    }

    /// <summary>Makes an object of the value on the stack, or of the one at the address there.</summary>
    private static void Box(ILGenerator il, Type type)
    {
        if (type.IsByRef)
        {
            il.Emit(OpCodes.Ldobj, type = type.GetElementType()!);
        }

        if (type == typeof(void))
        {
            il.Emit(OpCodes.Ldnull);
        }
        else if (type.IsValueType)
        {
            il.Emit(OpCodes.Box, type);
        }
    }
}
