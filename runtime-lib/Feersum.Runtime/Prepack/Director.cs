using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text.Json;
using System.Threading;
using Feersum.CompilerServices;

namespace Feersum.Prepack;

/// <summary>Tries each top-level form in turn, and keeps or undoes all that it did.</summary>
internal sealed class Director
{
    /// <summary>Tells the compiler that the last form to be announced ran out of time.</summary>
    private const int OvertimeExitCode = 3;

    private readonly Plan plan;
    private readonly Remainder remainder;
    private readonly List<Slot> changed = [];

    /// <summary>The processor time, in ticks, at which the running form is given up.</summary>
    private long deadline = long.MaxValue;

    public Director(Plan plan, object[] literals, List<RecordType> recordTypes)
    {
        this.plan = plan;
        Census = new Census(plan.Units, recordTypes);
        Slots = [.. Enumerable.Range(0, plan.GlobalCount + literals.Length).Select(index => new Slot(index))];
        remainder = new Remainder(plan.Units, Slots, Census);
        foreach ((Slot slot, object literal) in Slots[plan.GlobalCount..].Zip(literals))
        {
            slot.Value = literal;
            Census.Admit([literal], new Origin(Literal: slot));
        }
    }

    public Census Census { get; }

    public Slot[] Slots { get; }

    public static Plan ReadPlan() => JsonSerializer.Deserialize<Plan>(File.ReadAllBytes("plan.json"), Messages.Format)!;

    /// <summary>Writes a line as each form starts, so that a crash can be blamed, and then the outcome.</summary>
    public void Run(Dictionary<int, Procedure> thunks)
    {
        using var compiler = new StreamWriter(Console.OpenStandardOutput()) { AutoFlush = true };
        using var watchdog = new Timer(_ => CheckTime(), null, 0, 250);
        new Thread(EndWithCompiler) { IsBackground = true }.Start();
        var verdicts = new Verdict?[plan.Forms.Length];
        bool mayRunAgain = false;
        foreach ((int index, Form form) in plan.Forms.Index())
        {
            if (form.Role == Role.Code)
            {
                compiler.WriteLine(index);
                verdicts[index] =
                    form.Verdict ?? (mayRunAgain ? new(Reason.Continuation) : Evaluate(thunks[index], index));
            }

            if (form.Role != Role.Code || verdicts[index] is not null)
            {
                remainder.Add(form.Unit);
                mayRunAgain = form.Role switch
                {
                    Role.Code => remainder.MayCapture,
                    Role.Bookkeeping => mayRunAgain,
                    _ => false,
                };
            }
        }

        // A procedure that .NET was given may still be called after the last form.
        remainder.Advance();
        compiler.WriteLine("packing");
        compiler.WriteLine(
            JsonSerializer.Serialize(new Residue(plan, Census, remainder).Pack(verdicts), Messages.Format));
    }

    public object Reveal(Slot slot)
    {
        slot.IsUnknown = slot.IsUnknown || (slot.Value is not null && remainder.MayChange(slot.Value));
        return slot.IsUnknown
            ? throw new FormStays(Reason.ReadsShared, slot: slot.Index)
            : slot.Visible =
                slot.Value ?? throw new FormStays(Reason.Error, "a variable is used before its definition");
    }

    public void Store(Slot slot, object value)
    {
        slot.Visible = value;
        if (!slot.IsChanged)
        {
            slot.IsChanged = true;
            changed.Add(slot);
        }
    }

    /// <summary>The compiler holds standard input open, and writes nothing to it.</summary>
    private static void EndWithCompiler()
    {
        Console.OpenStandardInput().ReadByte();
        Environment.Exit(1);
    }

    /// <summary>Returns why the form stays, if it does.</summary>
    private Verdict? Evaluate(Procedure thunk, int form)
    {
        Verdict? verdict = null;
        try
        {
            RunWithinBudget(thunk);
            Census.Admit([.. changed.Select(slot => slot.Visible!)], new Origin(Form: form));
        }
        catch (Exception exception)
        {
            Census.Undo();
            verdict = exception switch
            {
                FormStays stays => stays.Verdict,
                OutOfMemoryException or PrimitiveFailure { Error.Kind: ErrorKind.Memory } => new(Reason.Memory),
                _ => new(Reason.Error, exception.Message),
            };
        }

        foreach (Slot slot in changed)
        {
            if (verdict is null)
            {
                remainder.NoteStore(slot, form);
            }

            (slot.Visible, slot.IsChanged) = (null, false);
        }

        changed.Clear();
        return verdict;
    }

    /// <summary>
    /// Steps can't measure one long operation, such as multiplying huge numbers, so time is limited too.
    /// </summary>
    private void RunWithinBudget(Procedure thunk)
    {
        const long StepsPerTick = 10;
        long allowance = (5 * TimeSpan.TicksPerSecond) + (plan.Steps / StepsPerTick);
        Rehearsal.BeginForm(plan.Steps);
        Volatile.Write(ref deadline, Environment.CpuUsage.TotalTime.Ticks + allowance);
        try
        {
            new Machine(Limits.ProgramBudget) { Sandbox = new Isolation() }.Run(thunk, []);
        }
        finally
        {
            Volatile.Write(ref deadline, long.MaxValue);
        }
    }

    private void CheckTime()
    {
        if (Environment.CpuUsage.TotalTime.Ticks > Volatile.Read(ref deadline))
        {
            Environment.Exit(OvertimeExitCode);
        }
    }
}
