using System;

namespace Feersum.CompilerServices;

/// <summary>Builds an assembly's literals from its data; <c>src/7-emit/constants.rs</c> gives the format.</summary>
public static unsafe class Constants
{
    private enum Tag
    {
        Unspecified,
        Null,
        False,
        True,
        Fixnum,
        Flonum,
        Character,
        Symbol,
        Number,
        String,
        Bytevector,
        Pair,
        Vector,
    }

    /// <summary>Returns every object in the data, by its index.</summary>
    public static object[] Decode(nint data)
    {
        int* next = (int*)data;
        object[] objects = new object[*next++];
        for (int i = 0; i < objects.Length; i++)
        {
            var tag = (Tag)(*next++);
            int size = *next++;
            objects[i] = tag switch
            {
                Tag.String => new SchemeString(new string((char*)next, 0, size / sizeof(char))),
                Tag.Fixnum => *(long*)next,
                _ => Create(tag, next, size),
            };
            next += (size + sizeof(int) - 1) / sizeof(int);
        }

        if (*next > 0)
        {
            Link(objects, next);
        }

        return objects;
    }

    // Kept apart so that a program with only strings and integers doesn't compile it as it starts.
    private static object Create(Tag tag, int* payload, int size) => tag switch
    {
        Tag.Unspecified => Box.Unspecified,
        Tag.Null => Box.Null,
        Tag.False => Box.False,
        Tag.True => Box.True,
        Tag.Flonum => *(double*)payload,
        Tag.Character => Box.Character(Unbox.Scalar(*payload)),
        Tag.Symbol => Symbol.Intern(new string((char*)payload, 0, size / sizeof(char))),
        Tag.Number => NumberParser.Parse(new string((char*)payload, 0, size / sizeof(char)), 10)!,
        Tag.Bytevector => new ReadOnlySpan<byte>(payload, size).ToArray(),
        Tag.Pair => new Pair(Box.Null, Box.Null),
        _ => new object[*payload],
    };

    /// <summary>Fills the pairs and vectors once every object exists, which is all that cycles need.</summary>
    private static void Link(object[] objects, int* next)
    {
        for (int containers = *next++; containers > 0; containers--)
        {
            object container = objects[*next++];
            if (container is Pair pair)
            {
                pair.Car = objects[*next++];
                pair.Cdr = objects[*next++];
                continue;
            }

            object[] vector = (object[])container;
            for (int i = 0; i < vector.Length; i++)
            {
                vector[i] = objects[*next++];
            }
        }
    }
}
