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
    private const int PatienceMilliseconds = 5;

    private readonly Lock turn = new();

    /// <summary>No thread may wait for a turn while it holds this.</summary>
    private readonly Lock state = new();

    /// <summary>Takes the turn and the state. A thread that has them may do so again.</summary>
    public Held TakeTurn()
    {
        EnterUnlessInterrupted(turn);
        state.Enter();
        return new(state, turn);
    }

    /// <summary>For work that runs no transformer.</summary>
    public Held TakeState()
    {
        EnterUnlessInterrupted(state);
        return new(state, null);
    }

    /// <summary>Runs a transformer's task with the turn alone.</summary>
    public byte[] WithoutState(Func<byte[]> task)
    {
        int held = 0;
        for (; state.IsHeldByCurrentThread; held++)
        {
            state.Exit();
        }

        try
        {
            return task();
        }
        finally
        {
            for (; held > 0; held--)
            {
                state.Enter();
            }
        }
    }

    private static void EnterUnlessInterrupted(Lock wanted)
    {
        while (!wanted.TryEnter(PatienceMilliseconds))
        {
            Interrupts.Current?.Check();
        }
    }

    public readonly ref struct Held(Lock state, Lock? turn)
    {
        public void Dispose()
        {
            state.Exit();
            turn?.Exit();
        }
    }
}
