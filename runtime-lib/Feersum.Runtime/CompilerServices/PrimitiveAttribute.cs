using System;

#pragma warning disable CS9113 // Only the compiler reads these attributes, from the metadata.

namespace Feersum.CompilerServices;

/// <summary>
/// Declares a public static method to be a Scheme procedure. These attributes are the compiler's
/// table of primitives, and runtime-lib/README.md gives the rules for signatures.
/// </summary>
/// <remarks>
/// Everything is a parameter of the constructor, since the compiler's reader of metadata can't
/// decode a property whose type is an enumeration. The compiler finds parameters and members by name.
/// </remarks>
/// <param name="relation">For a comparison of numbers, the order that it tests.</param>
/// <param name="trueOf">For a type predicate, the types of which it is always true.</param>
/// <param name="trueOfSome">For a type predicate, the further types of which it can be true.</param>
/// <param name="largest">If this is given, the result is a fixnum from zero up to this.</param>
/// <param name="feature">For a private primitive, what a report to the user says that the program uses.</param>
/// <param name="standsFor">For one that the optimizer puts in another's place, the name that its errors give.</param>
/// <param name="actsAs">
/// A primitive whose result this one gives whenever it gives any, as <c>fx+</c> gives that of <c>+</c>. What the
/// optimizer knows of that one's results then holds for this.
/// </param>
[AttributeUsage(AttributeTargets.Method, AllowMultiple = true)]
internal sealed class PrimitiveAttribute(
    string name,
    Effect effect,
    BuildTime buildTime = BuildTime.Never,
    Arguments arguments = Arguments.Fixed,
    Trait traits = Trait.None,
    Relation relation = Relation.None,
    Types trueOf = Types.None,
    Types trueOfSome = Types.None,
    int largest = 0,
    string? feature = null,
    string? standsFor = null,
    string? actsAs = null) : Attribute;

/// <summary>The most that a primitive does, apart from failing.</summary>
internal enum Effect
{
    /// <summary>Its result depends only on what can't change about its arguments.</summary>
    Pure,

    /// <summary>It reads mutable objects. It keeps no string that it is given, even in an error.</summary>
    Reads,

    /// <summary>It returns a new mutable object, and may read others.</summary>
    Allocates,

    /// <summary>It changes objects or the dynamic state.</summary>
    Writes,

    /// <summary>It may touch what is outside the program: files, the console, the clock.</summary>
    World,

    /// <summary>It never returns to its caller.</summary>
    Escapes,
}

/// <summary>
/// Whether <c>--prepack</c> may run a primitive during the build. A form that reaches one that may
/// not stays in the program.
/// </summary>
internal enum BuildTime
{
    /// <summary>It may not. Unless its effect rules that out, it is taken to change any object.</summary>
    Never,

    /// <summary>As <see cref="Never"/>, and the code that it leads to may capture a continuation.</summary>
    MayCapture,

    /// <summary>It may not, since it needs the world outside. It changes no object.</summary>
    NeedsWorld,

    /// <summary>
    /// It may, since it depends only on its arguments and any effect ends with the form. That covers
    /// the dynamic state, drafts, which are full before their form ends, and ports: no port outlives
    /// its form, and the console's ports check for themselves. A hash may also depend on an address,
    /// which the rehearsal tests.
    /// </summary>
    Runs,

    // It may, and it changes an object of this kind: its first argument, or one that that leads to.
    ChangesPair,
    ChangesVector,
    ChangesString,
    ChangesBytevector,
    ChangesCell,
    ChangesPromise,
    ChangesTable,
}

/// <summary>How a primitive's parameters take the arguments of a call.</summary>
internal enum Arguments
{
    /// <summary>One each.</summary>
    Fixed,

    /// <summary>The last is an array of the remaining arguments, which the method may keep.</summary>
    Rest,

    /// <summary>There are two, and more arguments associate to the left, as for <c>+</c>.</summary>
    Fold,

    /// <summary>There are two, and more arguments are compared in turn, as for <c>&lt;</c>.</summary>
    Chain,
}

/// <summary>Facts about a primitive that some pass of the compiler asks for.</summary>
[Flags]
internal enum Trait
{
    None = 0,

    /// <summary>It reads or checks a part of its first argument, and does not keep the whole.</summary>
    Projects = 1 << 0,

    /// <summary>No pair of the list that is its last argument gets out, as the result or in an error.</summary>
    KeepsListPrivate = 1 << 1,

    /// <summary>The pairs of the list that is its last argument get out only as the result.</summary>
    ReturnsTail = 1 << 2,

    /// <summary>Its result is always an object that did not exist before.</summary>
    AlwaysFresh = 1 << 3,

    /// <summary>It returns only if its second argument is a valid index of its first.</summary>
    ChecksIndex = 1 << 4,

    /// <summary>It gives an integer for integers and a flonum for flonums.</summary>
    KeepsExactness = 1 << 5,

    /// <summary>A program that calls it is likely to have flonums, even if it starts from integers.</summary>
    MakesFlonums = 1 << 6,

    /// <summary>It tests whether two values are the same. For two fixnums it is <c>=</c>.</summary>
    Equivalence = 1 << 7,

    /// <summary>This type predicate is false of the <see cref="TypedNumbers"/>.</summary>
    RejectsTypedNumbers = 1 << 8,

    /// <summary>It calls its argument with the current continuation.</summary>
    CapturesContinuation = 1 << 9,

    /// <summary>A program that calls it is likely to have complex numbers.</summary>
    MakesComplex = 1 << 10,
}

/// <summary>How a comparison's first argument must relate to its second, or to zero if it has only one.</summary>
internal enum Relation
{
    None,
    Equal,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

/// <summary>The types that the compiler tells apart and that a predicate can test.</summary>
[Flags]
internal enum Types
{
    None = 0,
    Fixnum = 1 << 0,
    Flonum = 1 << 1,

    /// <summary>A bignum, a ratio or an exact complex number.</summary>
    OtherNumber = 1 << 2,
    False = 1 << 3,
    True = 1 << 4,
    Null = 1 << 5,
    Pair = 1 << 6,
    Symbol = 1 << 7,
    Character = 1 << 8,
    String = 1 << 9,
    Vector = 1 << 10,
    Bytevector = 1 << 11,
    Procedure = 1 << 12,

    /// <summary>An inexact complex number.</summary>
    Complex = 1 << 15,
    Number = Fixnum | Flonum | Complex | OtherNumber,
    Boolean = False | True,
}

/// <summary>Marks an <c>object</c> parameter for which the primitive accepts only numbers.</summary>
[AttributeUsage(AttributeTargets.Parameter)]
internal sealed class NumberAttribute : Attribute;

/// <summary>Marks an <c>object</c> parameter for which the primitive accepts only lists.</summary>
[AttributeUsage(AttributeTargets.Parameter)]
internal sealed class ListAttribute : Attribute;

/// <summary>
/// Declares a method that does what the primitive <paramref name="name"/> does, for arguments already
/// known to have its parameters' types. The optimizer takes the first variant that fits.
/// </summary>
/// <param name="guard">
/// A method of the same class and parameters that says whether this one can give the right result.
/// Where it can't, the primitive itself runs.
/// </param>
[AttributeUsage(AttributeTargets.Method, AllowMultiple = true)]
internal sealed class VariantAttribute(string name, string? guard = null) : Attribute;

/// <summary>
/// Declares a control method that does what the primitive <paramref name="name"/> does, under any of its names, but
/// suspends where that one would block. It stands in for it in all code that fibers may run.
/// </summary>
[AttributeUsage(AttributeTargets.Method)]
internal sealed class WaitingFormAttribute(string name) : Attribute;

/// <summary>
/// Declares a primitive or a variant to be one IL instruction. The compiler writes the instruction
/// in place of a call, except where it needs a comparison as a value.
/// </summary>
[AttributeUsage(AttributeTargets.Method)]
internal sealed class InstructionAttribute(Instruction instruction) : Attribute;

internal enum Instruction
{
    Add,
    Subtract,
    Multiply,
    Divide,
    Equal,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}
