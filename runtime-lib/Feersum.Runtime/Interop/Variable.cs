using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>
/// What C# can pass by reference: a field, an item of an array, or what a <c>ref</c> result refers to.
/// </summary>
/// <remarks>
/// <c>src/2-bind/foreign/places.rs</c> gives a member one in place of an argument, and no other Scheme code sees it.
/// </remarks>
internal abstract class Variable
{
    private static readonly ConditionalWeakTable<Type, Facts> ByArrayType = [];

    private readonly Facts facts;

    private Variable(Facts facts) => this.facts = facts;

    public Type Type => facts.Type;

    /// <summary>The type of its <see cref="ArgumentShape"/>, which no value has.</summary>
    public Type Reference => facts.Reference;

    /// <summary>As Scheme has it.</summary>
    public object Value => Conversions.ToScheme(Contents, Type);

    /// <summary>
    /// What to call an instance member on: the variable of a struct, and otherwise the object that is in it.
    /// </summary>
    public object Receiver => facts.IsStruct ? this : Contents switch
    {
        ValueType box when Structs.IsStruct(box.GetType()) =>
            Type.IsValueType ? InsideNullable.Locate([this], Site.None) : box,
        var contents => Conversions.ToScheme(contents, Type),
    };

    private static Member InsideNullable =>
        field ??= new(nameof(Inside), [Overload.OfRuntime(typeof(Variable).GetMethod(nameof(Inside))!)]);

    private object? Contents => RuntimeHelpers.Box(ref Address(), Type.TypeHandle);

    /// <param name="index">Is within the array.</param>
    public static Variable Of(Array array, int index) =>
        new OfItem(ByArrayType.GetValue(array.GetType(), static type => new(type.GetElementType()!)), array, index);

    /// <summary>Makes the variables of a field or a method's result, from the member's arguments.</summary>
    public static Func<object?[], Variable> Maker(Type type, Forwarders.Locator locate)
    {
        Facts facts = new(type);
        return arguments => new OfMember(facts, locate, arguments);
    }

    /// <param name="holder">A variable, or the box of a struct.</param>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static ref byte AddressOf(object holder) =>
        ref holder is Variable variable ? ref variable.Address() : ref Unsafe.As<StrongBox<byte>>(holder).Value;

    public static ref T Inside<T>(ref T? nullable)
        where T : struct => ref Unsafe.AsRef(in Nullable.GetValueRefOrDefaultRef(in nullable));

    public override string ToString() => $"ref {TypeNames.Of(Type)}";

    /// <summary>This may call a method that returns a reference, so one use asks once.</summary>
    protected abstract ref byte Address();

    /// <summary>What reflection is slow to tell about a type.</summary>
    private sealed record Facts(Type Type)
    {
        public Type Reference { get; } = Type.MakeByRefType();

        public bool IsStruct { get; } = Structs.IsStruct(Type);

        public int Size { get; } = RuntimeHelpers.SizeOf(Type.TypeHandle);
    }

    private sealed class OfMember(Facts facts, Forwarders.Locator locate, object?[] arguments) : Variable(facts)
    {
        protected override ref byte Address() => ref locate(arguments);
    }

    private sealed class OfItem(Facts item, Array array, int index) : Variable(item)
    {
        protected override ref byte Address() =>
            ref Unsafe.Add(ref MemoryMarshal.GetArrayDataReference(array), (nint)index * facts.Size);
    }
}
