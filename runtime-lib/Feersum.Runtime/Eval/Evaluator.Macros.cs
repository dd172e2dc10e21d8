using System;
using System.IO;
using System.Runtime.ExceptionServices;
using System.Threading;
using Feersum.CompilerServices;

namespace Feersum;

// The transformers of evaluated code, which run in this process as part of the call that is waiting for the compiler.
internal sealed partial class Evaluator
{
    private static long sessionsBegun;

    /// <summary>The datum that is being compiled.</summary>
    private WrittenDatum? compiling;

    private Macros? macros;

    /// <summary>As <see cref="Compile"/>, but what a transformer raises is raised as it is.</summary>
    public Procedure CompileForEval(object datum, TopLevel environment)
    {
        using (gate.TakeTurn())
        {
            macros?.FailureOfForm = null;
            try
            {
                return Compile(datum, environment);
            }
            catch (PrimitiveFailure) when (macros?.FailureOfForm is { } failure)
            {
                macros.FailureOfForm = null;
                ExceptionDispatchInfo.Throw(failure);
                throw;
            }
        }
    }

    private byte[] PerformMacroTask(Reply reply)
    {
        Macros runner = macros ??= new Macros(this);
        byte[] task = reply.All(Part.Macro)[0];
        return gate.WithoutState(() => runner.Perform(task));
    }

    private sealed class Macros(Evaluator evaluator) : MacroRunner
    {
        public override object Call(Procedure procedure, object[] arguments) =>
            Machine.CallFromHost(procedure, arguments);

        /// <summary>An interruption, a limit or an escape is the caller's business.</summary>
        public override bool IsFailureOfMacro(Exception exception) =>
            Interrupts.Current?.Pending is null && exception.GetBaseException() is SchemeException or PrimitiveFailure;

        protected override MacroSession NewSession(string name) =>
            new(evaluator.libraries, "e" + MacroSession.Digits(Interlocked.Increment(ref sessionsBegun)));

        protected override byte[] Exchange(byte[] report)
        {
            using (evaluator.gate.TakeState())
            {
                // The compiler gives up a request that takes too much memory.
                Reply reply = evaluator.compiler.Report(report);
                reply.ThrowIfError();
                return reply.All(Part.Macro)[0];
            }
        }

        protected override Procedure Link(byte[] reply)
        {
            using (evaluator.gate.TakeState())
            {
                using var reader = new BinaryReader(new MemoryStream(reply));
                return evaluator.Link(evaluator.Load(new Reply(reader), false), evaluator.compiling);
            }
        }
    }
}
