using System;
using System.Globalization;
using System.Reflection;
using System.Runtime.CompilerServices;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>One compiled form, or several deferred ones, in an assembly.</summary>
internal sealed class EvaluatedCode(Reply reply, Procedure? entry)
{
    /// <summary>The token of an assembly's first class, which is the entry's and has no fields.</summary>
    private const int FirstClass = 0x0200_0002;

    /// <summary>
    /// Takes a vector of the variables, the objects, the literals and any results. Null if there is nothing to run.
    /// </summary>
    public Procedure? Entry { get; } = entry;

    public string[] Variables { get; } = reply.Texts(Part.Variable);

    /// <summary>The objects that the code needs; see <see cref="WrittenDatum"/>.</summary>
    public (int Form, long Place)[] Places { get; } = Array.ConvertAll(
        reply.TextsOfForms(Part.Object), place => (place.Form, Number(place.Text)));

    public object[] Literals { get; } = Array.ConvertAll(reply.Texts(Part.Literal), text => text[0] switch
    {
        'i' => Box.Fixnum(Number(text[1..])),
        'f' => BitConverter.Int64BitsToDouble(Number(text[1..])),
        'y' => Symbol.Intern(text[1..]),
        _ => new SchemeString(text[1..]),
    });

    public static Procedure EntryOf(Assembly assembly) =>
        (Procedure)RuntimeHelpers.GetUninitializedObject(assembly.ManifestModule.ResolveType(FirstClass));

    private static long Number(string text) => long.Parse(text, CultureInfo.InvariantCulture);
}
