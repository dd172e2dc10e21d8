using System.Runtime.CompilerServices;
using System.Threading;

namespace Feersum;

/// <summary>
/// A seqlock: writers take turns, and count each change as it starts and as it ends. Readers store nothing. They take a
/// <see cref="Stamp"/>, read, and trust what they read if it <see cref="IsCurrent"/> still.
/// </summary>
/// <remarks>It also knows who has been writing, so that a runner can tell its own changes from another's.</remarks>
internal struct SequenceLock
{
    private Bias bias;

    /// <summary>Odd during a change.</summary>
    private long version;

    /// <summary>The last <see cref="Machine.Runner"/> to write, and the version from which it alone has.</summary>
    private long writer;
    private long writerSince;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public long Stamp() => Volatile.Read(ref version) is var stamp && (Reach.IsOnlyScheme || long.IsEvenInteger(stamp))
        ? stamp
        : AwaitStamp();

    /// <summary>The barrier keeps the reads before it from coming after, as they could on arm64.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public bool IsCurrent(long stamp)
    {
        Volatile.ReadBarrier();
        return Volatile.Read(ref version) == stamp;
    }

    /// <summary>Whether any change since the stamp is the running code's own.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public bool IsUndisturbed(long stamp) => Reach.IsOnlyScheme || IsCurrent(stamp) || IsOwnSince(stamp);

    /// <summary>Starts a change, which lasts until <see cref="Exit"/>. Gives the stamp that was current.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public long Enter()
    {
        if (Reach.IsOnlyScheme)
        {
            return (version += 2) - 2;
        }

        long runner = Runners.Current;
        if (!bias.TryEnter(runner))
        {
            return EnterInTurn(runner);
        }

        long stamp = version;
        Volatile.Write(ref version, stamp + 1);
        Volatile.WriteBarrier();
        return stamp;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public void Exit()
    {
        if (!Reach.IsOnlyScheme)
        {
            Volatile.Write(ref version, version + 1);
            bias.Exit();
        }
    }

    /// <summary>
    /// For a change that has been entered, whether the ones between it and the stamp were its maker's.
    /// </summary>
    public readonly bool WasUndisturbed(long stamp) => Reach.IsOnlyScheme || writerSince <= stamp;

    [MethodImpl(MethodImplOptions.NoInlining)]
    private bool IsOwnSince(long stamp)
    {
        long now = Stamp();
        return writer == Machine.CurrentRunner && writerSince <= stamp && IsCurrent(now);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private long EnterInTurn(long runner)
    {
        bias.Claim(runner);
        if (bias.TryEnter(runner))
        {
            // This is the first change, and its maker has become the owner.
            writer = runner;
            bias.Exit();
            return Enter();
        }

        long stamp = Stamp();
        for (SpinWait spinner = default; Interlocked.CompareExchange(ref version, stamp + 1, stamp) != stamp;)
        {
            spinner.SpinOnce(sleep1Threshold: -1);
            stamp = Stamp();
        }

        (writer, writerSince) = (runner, writer == runner ? writerSince : stamp);
        return stamp;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private long AwaitStamp()
    {
        long stamp;
        for (SpinWait spinner = default; long.IsOddInteger(stamp = Volatile.Read(ref version));)
        {
            spinner.SpinOnce();
        }

        return stamp;
    }
}
