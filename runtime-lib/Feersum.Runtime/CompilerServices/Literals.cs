using System;
using System.Collections.Generic;

namespace Feersum.CompilerServices;

/// <summary>Copies the literals of code that sandboxes share, so that none sees what another changes.</summary>
public static class Literals
{
    /// <summary>
    /// A standard library's literal as the running code may have it. A program gets the original, as it does from a
    /// procedure that it has adopted.
    /// </summary>
    [Primitive("%copy-literal", Effect.Allocates)]
    public static object CopyInSandbox(object literal) => SandboxValues.Current is null ? literal : Copy(literal);

    /// <summary>Copies every part that can be changed. What is shared or circular stays so.</summary>
    /// <param name="unwrap">Gives what is to stand for each part.</param>
    internal static object Copy(object literal, Func<object, object>? unwrap = null)
    {
        if (unwrap is null && literal is not (Pair or object[]))
        {
            return CopyOne(literal);
        }

        Dictionary<object, object> copies = new(ReferenceEqualityComparer.Instance);
        Stack<object> unfinished = [];
        object result = CopyOf(literal);
        while (unfinished.TryPop(out object? copy))
        {
            if (copy is Pair pair)
            {
                (pair.Car, pair.Cdr) = (CopyOf(pair.Car), CopyOf(pair.Cdr));
            }
            else if (copy is object[] vector)
            {
                for (int index = 0; index < vector.Length; index++)
                {
                    vector[index] = CopyOf(vector[index]);
                }
            }
        }

        return result;

        object CopyOf(object part)
        {
            Polling.Poll();
            part = unwrap?.Invoke(part) ?? part;
            if (!copies.TryGetValue(part, out object? copy) && (copy = CopyOne(part)) != part)
            {
                copies[part] = copy;
                unfinished.Push(copy);
            }

            return copy;
        }
    }

    /// <summary>The copy of a pair or a vector still has the original's parts.</summary>
    private static object CopyOne(object part) => part switch
    {
        SchemeString text => new SchemeString((int[])text.Scalars.Clone()),
        Pair pair => new Pair(pair.Car, pair.Cdr),
        object[] vector => vector.Clone(),
        byte[] bytes => bytes.Clone(),
        _ => part,
    };
}
