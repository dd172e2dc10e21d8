using System;
using System.Collections.Generic;
using System.Reflection;
using System.Reflection.Emit;
using System.Runtime.CompilerServices;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>Calls one candidate if the arguments have the shapes that chose it, and otherwise gives null.</summary>
internal delegate object? Shortcut(ReadOnlySpan<object> arguments);

/// <summary>
/// Compiles a choice that is made often into a method, which tests, converts and calls without reflection.
/// </summary>
internal sealed class Shortcuts
{
    private readonly Candidate candidate;
    private readonly ArgumentShape[] shapes;
    private readonly int depth;

    private Shortcuts(Candidate candidate, ArgumentShape[] shapes, int depth) =>
        (this.candidate, this.shapes, this.depth) = (candidate, shapes, depth);

    private Overload Overload => candidate.Overload;

    /// <summary>Null if the call needs more than the conversion of each argument by itself.</summary>
    /// <param name="depth">How far the member looks into its arguments.</param>
    public static Shortcut? To(Candidate candidate, ArgumentShape[] shapes, int depth) =>
        candidate.IsSimple
        && candidate.Overload is { TakesSpans: false, KeepsResult: false, CopiesArrays: false } overload
        && (overload.Method is { DeclaringType.IsArray: false } || overload.Field is { IsLiteral: false })
        && !overload.Signature.Result.IsByRef
            ? new Shortcuts(candidate, shapes, depth).Generate()
            : null;

    private static MethodInfo Helper(string name) =>
        typeof(Shortcuts).GetMethod(name, BindingFlags.NonPublic | BindingFlags.Static | BindingFlags.Instance)!;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static object At(ReadOnlySpan<object> arguments, int index) => arguments[index];

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static bool HasCount(ReadOnlySpan<object> arguments, int count) => arguments.Length == count;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static bool IsFixnum(object value, long least, long most) =>
        Is.PlainFixnum(value) && (long)value >= least && (long)value <= most;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static bool IsExactly(object value, Type type) => value.GetType() == type;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static object Nothing() => Box.Unspecified;

    private static MultipleValues Several(object[] values) => new(values);

    private static object ToScheme(object? value, Type type) => Conversions.ToScheme(value, type);

    private static void LoadArgument(ILGenerator il, int index)
    {
        il.Emit(OpCodes.Ldarg_1);
        il.Emit(OpCodes.Ldc_I4, index);
        il.Emit(OpCodes.Call, Helper(nameof(At)));
    }

    private static void LoadType(ILGenerator il, Type type)
    {
        il.Emit(OpCodes.Ldtoken, type);
        il.Emit(OpCodes.Call, typeof(Type).GetMethod(nameof(Type.GetTypeFromHandle))!);
    }

    /// <summary>Replaces the .NET value on the stack with Scheme's.</summary>
    private static void Receive(ILGenerator il, Type type)
    {
        if (type == typeof(int) || type == typeof(long))
        {
            il.Emit(OpCodes.Conv_I8);
            il.Emit(OpCodes.Call, typeof(Box).GetMethod(nameof(Box.Fixnum))!);
        }
        else if (type == typeof(bool) || type == typeof(double))
        {
            il.Emit(
                OpCodes.Call, typeof(Box).GetMethod(type == typeof(bool) ? nameof(Box.Boolean) : nameof(Box.Flonum))!);
        }
        else
        {
            il.Emit(OpCodes.Box, type);
            LoadType(il, type);
            il.Emit(OpCodes.Call, Helper(nameof(ToScheme)));
        }
    }

    private bool Has(object value, int index) => ArgumentShape.Of(value, depth, Guise.DotNet).Equals(shapes[index]);

    private object? Convert(object argument, int index, object? first) =>
        candidate.Convert(argument, index, first, loans: null);

    private object? Default(int position) => Overload.Signature.Formals[position].Default;

    private Shortcut Generate()
    {
        Type[] parameters = [typeof(Shortcuts), typeof(ReadOnlySpan<object>)];
        var method = new DynamicMethod("call", typeof(object), parameters, typeof(Shortcuts), skipVisibility: true);
        ILGenerator il = method.GetILGenerator();
        Label other = il.DefineLabel();
        il.Emit(OpCodes.Ldarg_1);
        il.Emit(OpCodes.Ldc_I4, shapes.Length);
        il.Emit(OpCodes.Call, Helper(nameof(HasCount)));
        il.Emit(OpCodes.Brfalse, other);
        for (int i = 0; i < shapes.Length; i++)
        {
            Test(il, i);
            il.Emit(OpCodes.Brfalse, other);
        }

        Call(il);
        il.Emit(OpCodes.Ret);
        il.MarkLabel(other);
        il.Emit(OpCodes.Ldnull);
        il.Emit(OpCodes.Ret);
        return method.CreateDelegate<Shortcut>(this);
    }

    private void Test(ILGenerator il, int index)
    {
        ArgumentShape shape = shapes[index];
        if (shape.Range is var (least, most))
        {
            LoadArgument(il, index);
            il.Emit(OpCodes.Ldc_I8, least);
            il.Emit(OpCodes.Ldc_I8, most);
            il.Emit(OpCodes.Call, Helper(nameof(IsFixnum)));
        }
        else if (shape.Type == typeof(double) && !shape.IsTyped)
        {
            LoadArgument(il, index);
            il.Emit(OpCodes.Call, typeof(Is).GetMethod(nameof(Is.PlainFlonum))!);
        }
        else if (shape.IsPlainObject || shape.Type == typeof(SchemeString))
        {
            LoadArgument(il, index);
            LoadType(il, shape.Type);
            il.Emit(OpCodes.Call, Helper(nameof(IsExactly)));
        }
        else
        {
            il.Emit(OpCodes.Ldarg_0);
            LoadArgument(il, index);
            il.Emit(OpCodes.Ldc_I4, index);
            il.Emit(OpCodes.Call, Helper(nameof(Has)));
        }
    }

    private void Call(ILGenerator il)
    {
        Formal[] formals = Overload.Signature.Formals;
        List<LocalBuilder> results = [];
        LocalBuilder receiver = il.DeclareLocal(typeof(object));
        for (int position = 0; position < formals.Length; position++)
        {
            Formal formal = formals[position];
            bool isReceiver = position == 0 && Overload.HasReceiver;
            LocalBuilder? variable = formal.IsByReference ? il.DeclareLocal(formal.Type) : null;
            if (formal.IsInput)
            {
                Load(il, position, isReceiver ? typeof(object) : formal.Type, receiver);
                if ((isReceiver ? receiver : variable) is { } holder)
                {
                    il.Emit(OpCodes.Stloc, holder);
                }
            }

            if (isReceiver)
            {
                Type owner = ((MemberInfo?)Overload.Method ?? Overload.Field!).DeclaringType!;
                il.Emit(OpCodes.Ldloc, receiver);
                il.Emit(owner.IsValueType ? OpCodes.Unbox : OpCodes.Castclass, owner);
            }
            else if (variable is not null)
            {
                il.Emit(OpCodes.Ldloca, variable);
                results.AddRange(formal.IsOutput ? [variable] : []);
            }
        }

        Invoke(il);
        if (Overload.Signature.Result != typeof(void))
        {
            results.Insert(0, il.DeclareLocal(Overload.Signature.Result));
            il.Emit(OpCodes.Stloc, results[0]);
        }

        Give(il, results);
    }

    private void Load(ILGenerator il, int position, Type type, LocalBuilder receiver)
    {
        int index = candidate.ArgumentFor(position);
        ArgumentShape shape = index < 0 ? default : shapes[index];
        bool isFixnum = index >= 0 && shape.Range is not null;
        if (isFixnum && (type == typeof(long) || (type == typeof(int) && Math.Abs(shape.Bits) == 31)))
        {
            LoadArgument(il, index);
            il.Emit(OpCodes.Unbox_Any, typeof(long));
            il.Emit(type == typeof(int) ? OpCodes.Conv_I4 : OpCodes.Nop);
        }
        else if (index >= 0
            && ((shape.Type == type && type == typeof(double) && !shape.IsTyped)
                || (shape.IsPlainObject && candidate.PassesAsItIs(index))))
        {
            LoadArgument(il, index);
            il.Emit(OpCodes.Unbox_Any, type);
        }
        else
        {
            il.Emit(OpCodes.Ldarg_0);
            if (index >= 0)
            {
                LoadArgument(il, index);
                il.Emit(OpCodes.Ldc_I4, index);
                il.Emit(OpCodes.Ldloc, receiver);
            }
            else
            {
                il.Emit(OpCodes.Ldc_I4, position);
            }

            il.Emit(OpCodes.Call, Helper(index >= 0 ? nameof(Convert) : nameof(Default)));
            il.Emit(OpCodes.Call, typeof(Forwarders).GetMethod(nameof(Forwarders.Cast))!.MakeGenericMethod(type));
        }
    }

    private void Invoke(ILGenerator il)
    {
        if (Overload.Field is { } field)
        {
            (OpCode load, OpCode store) =
                field.IsStatic ? (OpCodes.Ldsfld, OpCodes.Stsfld) : (OpCodes.Ldfld, OpCodes.Stfld);
            il.Emit(Overload.Signature.Result == typeof(void) ? store : load, field);
        }
        else if (Overload.Method is MethodInfo method)
        {
            bool isVirtual =
                Overload is { HasReceiver: true, SkipsOverrides: false } && !method.DeclaringType!.IsValueType;
            il.Emit(isVirtual ? OpCodes.Callvirt : OpCodes.Call, method);
        }
        else
        {
            il.Emit(OpCodes.Newobj, (ConstructorInfo)Overload.Method!);
        }
    }

    private static void Give(ILGenerator il, List<LocalBuilder> results)
    {
        if (results is [var only])
        {
            il.Emit(OpCodes.Ldloc, only);
            Receive(il, only.LocalType);
            return;
        }

        if (results.Count > 0)
        {
            il.Emit(OpCodes.Ldc_I4, results.Count);
            il.Emit(OpCodes.Newarr, typeof(object));
        }

        for (int i = 0; i < results.Count; i++)
        {
            il.Emit(OpCodes.Dup);
            il.Emit(OpCodes.Ldc_I4, i);
            il.Emit(OpCodes.Ldloc, results[i]);
            Receive(il, results[i].LocalType);
            il.Emit(OpCodes.Stelem_Ref);
        }

        il.Emit(OpCodes.Call, Helper(results.Count > 0 ? nameof(Several) : nameof(Nothing)));
    }
}
