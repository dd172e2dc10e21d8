using System;
using System.Reflection;
using System.Reflection.Emit;
using System.Runtime.CompilerServices;
using System.Runtime.ExceptionServices;

namespace Feersum;

/// <summary>What was in force when a procedure was handed to .NET.</summary>
internal sealed record CallbackOrigin(Sandbox? Sandbox, Interrupts? Interrupts, ParameterBinding? Bindings)
{
    /// <summary>Null outside Scheme.</summary>
    public static CallbackOrigin? Current =>
        Machine.Running is { } machine ? new(machine.Sandbox, machine.Interrupts, machine.State.Bindings) : null;
}

/// <summary>
/// A Scheme procedure that .NET code calls, on any thread, as a delegate or a member of an interface.
/// </summary>
internal sealed class Callback
{
    private static readonly ConditionalWeakTable<Type, Stub> Stubs = [];

    private readonly Procedure procedure;
    private readonly Signature signature;

    /// <summary>The type of its result, if that is a task and it has nothing else to give back.</summary>
    private readonly TaskType? task;

    public Callback(Procedure procedure, Signature signature, CallbackOrigin? origin)
    {
        (this.procedure, this.signature, Origin) = (procedure, signature, origin);
        task = signature.HasOutputs ? null : TaskType.Of(signature.Result);
        Deadlock.NoteEntrance(this);
    }

    public Procedure Procedure => procedure;

    public CallbackOrigin? Origin { get; set; }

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
        return stub.Method.CreateDelegate(type, new Callback(procedure, stub.Signature, origin));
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

        try
        {
            return task is null
                ? signature.ResultOf(Machine.CallFromHost(procedure, inputs, Origin), arguments)
                : task.From(new AsyncCall(procedure, inputs, Origin, isCallback: true).Run(), procedure);
        }
        catch (SchemeException uncaught) when (SchemeException.ForDotNet(uncaught) is var own && own != uncaught)
        {
            ExceptionDispatchInfo.Throw(own);
            throw;
        }
        catch (ConversionFailure failure)
        {
            throw failure.InResultOf(procedure);
        }
        finally
        {
            // While it lives, a program that waits for this call is not taken to be deadlocked.
            GC.KeepAlive(this);
        }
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
            Type[] parameters = [typeof(Callback), .. Array.ConvertAll(formals, formal => formal.Info!.ParameterType)];
            var method = new DynamicMethod(
                type.Name, Signature.Result, parameters, typeof(Callback).Module, skipVisibility: true);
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
            il.Emit(
                OpCodes.Call, typeof(Callback).GetMethod(nameof(Invoke), BindingFlags.Public | BindingFlags.Instance)!);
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
