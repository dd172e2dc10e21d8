using System;
using System.Runtime.CompilerServices;

namespace Feersum.CompilerServices;

/// <summary>What compiled code calls around its uses of .NET members. Arguments' types are already known.</summary>
public static unsafe class DirectCalls
{
    /// <summary>The procedure for a member of a <see cref="Type"/>, which <paramref name="slot"/> remembers.</summary>
    /// <remarks>
    /// It stands beside every direct call, where inlining it would fill hot loops with a lookup that seldom runs.
    /// </remarks>
    [MethodImpl(MethodImplOptions.NoInlining)]
    public static object FindMember(object type, string name, ref object? slot)
    {
        object member = slot ??= Members.Find((Type)type, name);
        return Grants.Current is { } grants ? grants.Adopt((Member)member) : member;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static object FindInnerMember(object type, string name, ref object? slot) =>
        slot ??= Members.Find((Type)type, name, View.Inside);

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static object FindBaseMember(object type, string name, ref object? slot) =>
        slot ??= Members.Find((Type)type, name, View.Base);

    public static object FindMessage(string name, ref object? slot) => slot ??= new Message(name);

    /// <summary>The delegate for a <c>lambda</c> that is written in a call.</summary>
    /// <param name="make">Makes a new one of the procedure.</param>
    /// <param name="slot">
    /// Remembers one, which serves again if the procedure captures nothing. It is weak, so it keeps no closure.
    /// </param>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static object ToDelegate(object procedure, nint make, ref object? slot) =>
        Unsafe.As<WeakReference<Delegate>?>(slot) is { } weak
        && weak.TryGetTarget(out Delegate? known)
        && Unsafe.As<Callback>(known.Target!) is var callback
        && callback.Procedure == procedure
        && callback.Origin?.IsThatOf(Machine.Current) == true
            ? known
            : NewDelegate(procedure, make, ref slot);

    /// <summary>Keeps what Scheme has written ahead of anything that a member writes.</summary>
    public static void FlushOutput() => ConsolePorts.YieldToDotNet();

    /// <summary>Precedes a call of a member of a type that belongs to a thread, such as <c>Monitor</c>.</summary>
    public static void KeepThread() => ThreadBoundTypes.KeepThread();

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool ToBoolean(object boolean) => boolean != Box.False;

    public static string ToText(object text) => text.ToString()!;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static object? ToObject(object value) => Conversions.ToObject(value);

    /// <summary>The result of a typed export, ready to be cast to its <see cref="Type"/>.</summary>
    public static object? ToType(object value, object type) =>
        Conversions.ToResult(Conversions.ToScheme(value), (Type)type);

    /// <summary>For a parameter of an interface type, which may be given a struct.</summary>
    public static object ToInterface(object value) => Structs.ToDotNet(value);

    /// <summary>
    /// Where the struct is that a box or a <see cref="Variable"/> holds. The caller knows its real type.
    /// </summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static ref object AddressOf(object holder) => ref Unsafe.As<byte, object>(ref Variable.AddressOf(holder));

    public static object FromDeclared(object? result, object type) => Conversions.ToScheme(result, (Type)type);

    /// <summary>What libraries of release 0.1.0 call in place of <see cref="FromDeclared"/>.</summary>
    public static object FromAny(object? result) =>
        Conversions.ToScheme(result, result is ValueType ? result.GetType() : typeof(object));

    /// <summary>For a class whose objects are never converted.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static object FromReference(object? result) => result ?? Box.False;

    private static Delegate NewDelegate(object procedure, nint make, ref object? slot)
    {
        var made = (Delegate)((delegate*<object, object>)make)(procedure);
        var weak = (WeakReference<Delegate>)(slot ??= new WeakReference<Delegate>(made));
        if (!weak.TryGetTarget(out _))
        {
            weak.SetTarget(made);
        }

        return made;
    }
}
