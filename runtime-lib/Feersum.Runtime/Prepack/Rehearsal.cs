using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using Feersum.Prepack;

namespace Feersum.CompilerServices;

/// <summary>
/// What a rehearsal calls: the copy of a program that <c>--prepack</c> runs during the build.
/// It has a process to itself, so its state is static, which keeps the checks cheap.
/// </summary>
public static class Rehearsal
{
    private static Dictionary<int, Procedure>? forms;
    private static List<RecordType>? recordTypes;
    private static Slot[]? slots;
    private static Director? director;
    private static object[]? inspectionArguments;
    private static long stepsLeft;
    private static object? lastWritten;
    private static bool isInspecting;

    [Primitive("%rehearsal-form", Effect.World)]
    public static void AddForm(long index, Procedure thunk) => (forms ??= [])[(int)index] = thunk;

    [Primitive("%rehearsal-record", Effect.World)]
    public static void AddRecordType(long index, Procedure read, Procedure fill) =>
        (recordTypes ??= []).Add(new((int)index, read, fill));

    [Primitive("%rehearse", Effect.World)]
    public static void Rehearse(object[] literals)
    {
        Plan plan = Director.ReadPlan();
        inspectionArguments = new object[plan.InspectionArity];
        Array.Fill(inspectionArguments, Box.False);
        director = new Director(plan, literals, recordTypes ?? []);
        slots = director.Slots;
        director.Run(forms ?? []);
    }

    [Primitive("%step", Effect.World)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static void Step()
    {
        if (--stepsLeft < 0)
        {
            ThrowOutOfSteps();
        }
    }

    [Primitive("%slot", Effect.World)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static object Read(long slot) => slots![slot].Visible ?? director!.Reveal(slots[slot]);

    [Primitive("%slot-set!", Effect.World)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static void Write(long slot, object value) => director!.Store(slots![slot], value);

    [Primitive("%before-write", Effect.World)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static void BeforeWrite(object target)
    {
        if (target != lastWritten)
        {
            director!.Census.BeforeWrite(target);
            lastWritten = target;
        }
    }

    /// <summary>The pair that <c>list-set!</c> would change. It leaves any error for that to raise.</summary>
    [Primitive("%list-target", Effect.Reads)]
    public static object ListTarget(object list, object index)
    {
        for (long left = index as long? ?? 0; left > 0 && list is Pair pair; left--)
        {
            list = pair.Cdr;
        }

        return list;
    }

    [Primitive("%with-stable-eqv-hash", Effect.World)]
    public static object WithStableEqvHash(object value) =>
        Hashing.IsStableForEqv(value)
            ? value
            : throw new FormStays(Reason.World, "a hash that differs from run to run");

    [Primitive("%with-stable-equal-hash", Effect.World)]
    public static object WithStableEqualHash(object value)
    {
        HashSet<object> parts = new(ReferenceEqualityComparer.Instance);
        Census.AddParts(value, parts);
        foreach (object part in parts)
        {
            if (part is not (Pair or object[] or SchemeString or byte[]))
            {
                WithStableEqvHash(part);
            }
        }

        return value;
    }

    [Primitive("%stay", Effect.Escapes)]
    public static void Stay(Symbol reason, Symbol detail) =>
        throw new FormStays(Enum.Parse<Reason>(reason.Name), detail.Name);

    /// <summary>While this is true, a procedure describes itself instead of running.</summary>
    [Primitive("%inspecting?", Effect.World)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool IsInspecting() => isInspecting;

    internal static void BeginForm(long steps) => (stepsLeft, lastWritten) = (steps, null);

    /// <summary>
    /// A procedure's unit, its place in its group, and then its captures or the group's first member.
    /// </summary>
    internal static object[] Inspect(Procedure procedure)
    {
        isInspecting = true;
        try
        {
            return (object[])procedure.CallMany(inspectionArguments!, PackedHeap.AmpleBudget)!;
        }
        finally
        {
            isInspecting = false;
        }
    }

    private static void ThrowOutOfSteps() => throw new FormStays(Reason.Steps);
}
