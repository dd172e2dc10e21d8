using System.Runtime.CompilerServices;

namespace Feersum.CompilerServices;

/// <summary>The storage of promises; <c>(feersum promises)</c> forces them.</summary>
/// <remarks>
/// A promise's content is stored before its kind, and read after it. One that is done never changes, so any thread may
/// read that with no lock. Where threads may share it, the library <see cref="Claims"/> it for all else.
/// </remarks>
public static class Promises
{
    /// <summary>The kind of a promise whose content is its value.</summary>
    internal static Symbol Done => field ??= Symbol.Intern("done");

    [Primitive("%promise", Effect.Allocates, BuildTime.Runs)]
    public static object New(object kind, object content) => new Promise { Kind = kind, Content = content };

    [Primitive("promise?", Effect.Pure, BuildTime.Runs)]
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool IsPromise(object value) => value.GetType() == typeof(Promise);

    [Primitive("%promise-kind", Effect.Reads, BuildTime.Runs)]
    public static object Kind(object promise)
    {
        for (var link = (Promise)promise; ; link = (Promise)link.Content)
        {
            if (link.Kind is { } kind)
            {
                return kind;
            }
        }
    }

    [Primitive("%promise-content", Effect.Reads, BuildTime.Runs)]
    public static object Content(object promise) => Owner(promise).Content;

    /// <inheritdoc cref="Claims.Take"/>
    [Primitive("%claim-promise!", Effect.Writes, BuildTime.NeedsWorld, feature: "fibers", standsFor: "force")]
    public static object? Claim(object promise, Site site, int budget) =>
        Machine.Current.OwnClaims.Take(Owner(promise), site, budget);

    [Primitive("%claims-mark", Effect.Reads, BuildTime.Runs)]
    public static long Mark() => Machine.Current.ClaimsMark;

    [Primitive("%release-claims!", Effect.Writes, BuildTime.Runs)]
    public static void Release(long mark) => Machine.Current.ReleaseClaims(mark);

    [Primitive("%promise-set!", Effect.Writes, BuildTime.ChangesPromise)]
    public static void Set(object promise, object kind, object content)
    {
        Promise owner = Owner(promise);
        owner.Content = content;
        owner.Kind = kind;
    }

    /// <summary>
    /// Moves the state of <paramref name="other"/>, which is not done, to <paramref name="promise"/>. Both then use it.
    /// </summary>
    [Primitive("%promise-absorb!", Effect.Writes, BuildTime.ChangesPromise)]
    public static void Absorb(object promise, object other, object itsKind)
    {
        (Promise owner, Promise absorbed) = (Owner(promise), Owner(other));
        if (owner != absorbed)
        {
            object content = absorbed.Content;
            absorbed.Content = owner;
            absorbed.Kind = null;
            Set(owner, itsKind, content);
        }
    }

    private static Promise Owner(object value)
    {
        var promise = (Promise)value;
        while (promise.Kind is null)
        {
            promise = (Promise)promise.Content;
        }

        return promise;
    }

    internal sealed class Promise
    {
        /// <summary>
        /// The symbol that says what the content is, or the <see cref="Claims"/> that has that, or null if the content
        /// is the promise that absorbed this one.
        /// </summary>
        public volatile object? Kind;

        public required object Content;

        public override string ToString() => "#<promise>";
    }
}
