using System;
using System.Threading;

namespace Feersum;

/// <summary>
/// Lets one thread at a time use an evaluator. A thread keeps its turn while its transformers run, since the compiler
/// is then in the middle of its request. But they are a user's code, and may wait for a thread that only calls a
/// deferred procedure. So work that runs no transformer needs no turn, and can go ahead while one runs.
/// </summary>
internal sealed class Gate
{
    private readonly Lock turn = new();

    /// <summary>For work that runs no transformer. No thread may wait for a turn while it holds this.</summary>
    public Lock State { get; } = new();

    /// <summary>Takes the turn and the <see cref="State"/>. A thread that has them may do so again.</summary>
    public Turn TakeTurn()
    {
        turn.Enter();
        State.Enter();
        return new Turn(this);
    }

    /// <summary>Runs a transformer's task with the turn alone.</summary>
    public byte[] WithoutState(Func<byte[]> task)
    {
        int held = 0;
        for (; State.IsHeldByCurrentThread; held++)
        {
            State.Exit();
        }

        try
        {
            return task();
        }
        finally
        {
            for (; held > 0; held--)
            {
                State.Enter();
            }
        }
    }

    public readonly ref struct Turn(Gate gate)
    {
        public void Dispose()
        {
            gate.State.Exit();
            gate.turn.Exit();
        }
    }
}
