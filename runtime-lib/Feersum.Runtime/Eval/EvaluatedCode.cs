using System;
using System.Globalization;
using System.Reflection;
using System.Runtime.CompilerServices;

namespace Feersum;

/// <summary>One compiled form, or several deferred ones, in an assembly.</summary>
internal sealed class EvaluatedCode
{
    /// <summary>The token of an assembly's first class, which is the entry's and has no fields.</summary>
    private const int FirstClass = 0x0200_0002;

    public EvaluatedCode(Reply reply, CodeSpace space, bool definesNewNames)
    {
        Variables = reply.Texts(Part.Variable);
        Places = Array.ConvertAll(
            reply.TextsOfForms(Part.Object),
            place => (place.Form, long.Parse(place.Text, CultureInfo.InvariantCulture)));
        if (reply.All(Part.Code) is [byte[] image])
        {
            Lifetime lifetime =
                !reply.Has(Part.MakesProcedures) ? Lifetime.Momentary
                : definesNewNames ? Lifetime.Long
                : Lifetime.Unknown;
            Entry = EntryOf(space.Load(image, lifetime));
        }
    }

    /// <summary>
    /// Takes a vector of the variables, the objects and any results. Null if there is nothing to run.
    /// </summary>
    public Procedure? Entry { get; }

    public string[] Variables { get; }

    /// <summary>The objects that the code needs; see <see cref="WrittenDatum"/>.</summary>
    public (int Form, long Place)[] Places { get; }

    public static Procedure EntryOf(Assembly assembly) =>
        (Procedure)RuntimeHelpers.GetUninitializedObject(assembly.ManifestModule.ResolveType(FirstClass));
}
