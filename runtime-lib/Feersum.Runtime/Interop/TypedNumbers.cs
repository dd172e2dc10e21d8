using System.Runtime.CompilerServices;
using System.Threading;

namespace Feersum;

/// <summary>
/// Numbers that go back to .NET as what they were there, such as the <c>decimal</c> 20.00 or the <c>int</c>
/// that a cast made. To Scheme each is an ordinary number, in a box of its own that is the key here.
/// </summary>
/// <remarks>
/// Compiled code keeps that box, because <c>%plain-fixnum?</c> and <c>%plain-flonum?</c> are false of it.
/// </remarks>
internal static class TypedNumbers
{
    /// <summary>Null until there is one.</summary>
    private static ConditionalWeakTable<object, object>? originals;

    /// <param name="number">
    /// The Scheme value of <paramref name="original"/>. If it is a ratio or a bignum, nothing else has it.
    /// </param>
    public static object Of(object number, object original)
    {
        object own = number switch
        {
            long fixnum => (object)fixnum,
            double flonum => (object)flonum,
            _ => number,
        };
        LazyInitializer.EnsureInitialized(ref originals, static () => []).Add(own, original);
        return own;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool IsTyped(object number) =>
        !Reach.IsOnlyScheme && originals is not null && OriginalOf(number) is not null;

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static object? OriginalOf(object number) =>
        originals is not null && originals.TryGetValue(number, out object? original) ? original : null;
}
