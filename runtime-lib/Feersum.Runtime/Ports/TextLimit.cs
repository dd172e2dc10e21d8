using System.Collections.Generic;
using System.Numerics;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>
/// How long the text of a datum may be when it is wanted as a .NET string. Shared parts can make the whole text
/// exponentially longer than the datum, so this keeps it in proportion. A datum with no sharing always fits.
/// </summary>
internal sealed class TextLimit(object compound)
{
    private const int Least = 1 << 20;

    /// <summary>More than a flonum or a character takes, with the punctuation around it.</summary>
    private const int CharactersPerUnit = 32;

    /// <summary>For an object whose text comes from its own <c>ToString</c>.</summary>
    private const int UnitsOfOther = 32;

    private long? most;

    /// <summary>The datum is measured only if its text is long.</summary>
    public bool Allows(long length) => length <= Least || length <= (most ??= Least + (CharactersPerUnit * Units()));

    private static long UnitsOf(object atom) => atom switch
    {
        SchemeString text => text.Scalars.Length,
        Symbol symbol => symbol.Name.Length,
        byte[] bytes => bytes.Length,
        BigInteger integer => integer.GetByteCount(),
        CompoundNumber number => number.ToString().Length,
        _ => UnitsOfOther,
    };

    /// <summary>The size of the datum, counting each object once.</summary>
    private long Units()
    {
        HashSet<object> seen = new(ReferenceEqualityComparer.Instance);
        Stack<object> pending = [];
        long units = 0;
        Visit(compound);
        while (pending.TryPop(out object? next))
        {
            if (next is Pair pair)
            {
                Visit(pair.Car);
                Visit(pair.Cdr);
            }
            else if (Structure.IsCompound(next))
            {
                foreach (object item in Vectors.ItemsOf(next))
                {
                    Visit(item);
                }
            }
            else
            {
                units += UnitsOf(next);
            }
        }

        return units;

        void Visit(object part)
        {
            Polling.Poll();
            units++;
            if (part is not (long or double) && seen.Add(part))
            {
                pending.Push(part);
            }
        }
    }
}
