using System;
using System.Reflection;
using System.Reflection.Emit;
using System.Runtime.CompilerServices;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>A callback whose signature is known only as the program runs.</summary>
internal sealed class ReflectedCallback(Procedure procedure, Signature signature, CallbackOrigin? origin)
    : Callback(procedure, origin)
{
    private static readonly ConditionalWeakTable<Type, Stub> Stubs = [];

    private readonly bool givesTask = !signature.HasOutputs && TaskType.Of(signature.Result) is not null;

    /// <summary>Null unless a procedure can be a delegate of this type.</summary>
    public static Signature? SignatureOf(Type type) =>
        type.BaseType == typeof(MulticastDelegate)
        && Stubs.GetValue(type, type => new Stub(type)).Signature
            is { IsUsable: true, Result.IsByRef: false } signature
            ? signature
            : null;

    public static Delegate Create(Procedure procedure, Type type, CallbackOrigin? origin)
    {
        Stub stub = Stubs.GetValue(type, type => new Stub(type));
        return stub.Method.CreateDelegate(type, new ReflectedCallback(procedure, stub.Signature, origin));
    }

    /// <summary>Leaves the <c>out</c> and <c>ref</c> parameters in <paramref name="arguments"/>.</summary>
    public object? Invoke(object?[] arguments)
    {
        object[] inputs = new object[signature.InputCount];
        for (int i = 0, next = 0; i < arguments.Length; i++)
        {
            if (signature.Formals[i].IsInput)
            {
                inputs[next++] = Conversions.ToScheme(arguments[i], signature.Formals[i].Type);
            }
        }

        if (givesTask)
        {
            return Start(inputs, signature.Result);
        }

        object returned = CallMany(inputs);
        if (!signature.HasOutputs)
        {
            return Convert(returned, signature.Result);
        }

        int value = signature.Result == typeof(void) ? 0 : 1;
        int count = value + Array.FindAll(signature.Formals, formal => formal.IsOutput).Length;
        for (int i = 0; i < arguments.Length; i++)
        {
            if (signature.Formals[i].IsOutput)
            {
                arguments[i] = Convert(ValueAt(returned, value++, count), signature.Formals[i].Type);
            }
        }

        return Convert(ValueAt(returned, 0, count), signature.Result);
    }

    /// <summary>
    /// The method behind the delegates of one type, which boxes its arguments for <see cref="Invoke"/>.
    /// </summary>
    private sealed class Stub(Type type)
    {
        public Signature Signature { get; } = Signature.Of(type.GetMethod("Invoke")!);

        public DynamicMethod Method => field ??= Generate();

        private DynamicMethod Generate()
        {
            Formal[] formals = Signature.Formals;
            Type[] parameters =
                [typeof(ReflectedCallback), .. Array.ConvertAll(formals, formal => formal.Info!.ParameterType)];
            var method = new DynamicMethod(
                type.Name, Signature.Result, parameters, typeof(ReflectedCallback).Module, skipVisibility: true);
            ILGenerator il = method.GetILGenerator();
            LocalBuilder arguments = il.DeclareLocal(typeof(object[]));
            il.Emit(OpCodes.Ldc_I4, formals.Length);
            il.Emit(OpCodes.Newarr, typeof(object));
            il.Emit(OpCodes.Stloc, arguments);
            ForEach(formal => formal.IsInput, (formal, index) =>
            {
                il.Emit(OpCodes.Ldloc, arguments);
                il.Emit(OpCodes.Ldc_I4, index);
                il.Emit(OpCodes.Ldarg, (short)(index + 1));
                if (formal.IsByReference)
                {
                    il.Emit(OpCodes.Ldobj, formal.Type);
                }

                il.Emit(OpCodes.Box, formal.Type);
                il.Emit(OpCodes.Stelem_Ref);
            });
            il.Emit(OpCodes.Ldarg_0);
            il.Emit(OpCodes.Ldloc, arguments);
            il.Emit(OpCodes.Call, typeof(ReflectedCallback).GetMethod(nameof(Invoke))!);
            ForEach(formal => formal.IsOutput, (formal, index) =>
            {
                il.Emit(OpCodes.Ldarg, (short)(index + 1));
                il.Emit(OpCodes.Ldloc, arguments);
                il.Emit(OpCodes.Ldc_I4, index);
                il.Emit(OpCodes.Ldelem_Ref);
                il.Emit(OpCodes.Unbox_Any, formal.Type);
                il.Emit(OpCodes.Stobj, formal.Type);
            });
            if (Signature.Result == typeof(void))
            {
                il.Emit(OpCodes.Pop);
            }
            else
            {
                il.Emit(OpCodes.Unbox_Any, Signature.Result);
            }

            il.Emit(OpCodes.Ret);
            return method;
        }

        private void ForEach(Predicate<Formal> isWanted, Action<Formal, int> emit)
        {
            for (int i = 0; i < Signature.Formals.Length; i++)
            {
                if (isWanted(Signature.Formals[i]))
                {
                    emit(Signature.Formals[i], i);
                }
            }
        }
    }
}
