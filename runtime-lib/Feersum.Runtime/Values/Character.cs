using System.Runtime.CompilerServices;
using System.Text;
using Feersum.CompilerServices;
using System.Threading;

namespace Feersum;

/// <summary>A Scheme character. There is one object for each, so <c>eq?</c> compares references.</summary>
[SchemeData]
public sealed class Character
{
    private const int PageSize = 256;

    private static readonly Character?[] FirstPage = new Character?[PageSize];
    private static readonly Character?[]?[] Pages = new Character?[]?[0x110000 / PageSize];

    private Character(Rune value) => Value = value;

    public Rune Value { get; }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static Character Of(Rune value) =>
        ((uint)value.Value < PageSize ? FirstPage[value.Value] : null) ?? Intern(value);

    public override string ToString() => Value.ToString();

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static Character Intern(Rune value)
    {
        int number = value.Value / PageSize;
        Character?[] page = number == 0
            ? FirstPage
            : Pages[number] ?? Publish(ref Pages[number], new Character?[PageSize]);
        ref Character? slot = ref page[value.Value % PageSize];
        return slot ?? Publish(ref slot, new Character(value));
    }

    private static T Publish<T>(ref T? slot, T value)
        where T : class => Interlocked.CompareExchange(ref slot, value, null) ?? value;
}
