using System.Runtime.CompilerServices;
using System.Threading;

namespace Feersum;

/// <summary>
/// Biased locking: an object's owner changes it with no atomic instruction, until any other
/// <see cref="Machine.Runner"/> first wants to. From then on all take the object's real lock.
/// </summary>
/// <remarks>
/// The owner says that it is inside and then checks that it is still the owner. Whoever revokes does the reverse. Each
/// needs a fence between its two steps, and the revoker's, which is for the whole process, serves for both.
/// </remarks>
internal struct Bias
{
    /// <summary>No runner has one of these numbers.</summary>
    private const long Unclaimed = 0, Revoking = long.MaxValue - 1, Revoked = long.MaxValue;

    private long owner;
    private volatile bool isOwnerInside;

    /// <summary>If this succeeds, the caller has the object to itself until <see cref="Exit"/>.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public bool TryEnter(long runner)
    {
        if (owner != runner)
        {
            return false;
        }

        isOwnerInside = true;
        if (Volatile.Read(ref owner) == runner)
        {
            return true;
        }

        isOwnerInside = false;
        return false;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public void Exit() => isOwnerInside = false;

    /// <summary>
    /// Makes the real lock enough for the caller, who holds that or is about to. The first caller becomes the owner.
    /// </summary>
    public void Claim(long runner)
    {
        long found = Volatile.Read(ref owner);
        if (found == Unclaimed)
        {
            found = Interlocked.CompareExchange(ref owner, runner, Unclaimed);
        }

        if (found is not (Unclaimed or Revoked) && found != runner)
        {
            Revoke();
        }
    }

    private void Revoke()
    {
        Volatile.Write(ref owner, Revoking);
        Interlocked.MemoryBarrierProcessWide();
        for (SpinWait spinner = default; isOwnerInside;)
        {
            spinner.SpinOnce();
        }

        Volatile.Write(ref owner, Revoked);
    }
}
