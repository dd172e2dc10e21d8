using System.Collections.Generic;

namespace Feersum;

/// <summary>All that the code for a datum depends on.</summary>
internal sealed record CodeKey(string Imports, long Generation, long Origin, string Text)
{
    /// <summary>The key of a shape of <c>src/eval/shapes.rs</c>, under which no datum is found.</summary>
    public static CodeKey OfShape(string shape) => new(Imports: "", Generation: -1, Origin: -1, shape);
}

/// <summary>The code that was used most lately. Older code is dropped, so that it can be unloaded.</summary>
internal sealed class CodeCache
{
    private const int MostEntriesInHalf = 512;
    private const int MostCharactersInHalf = 8 << 20;

    private Dictionary<CodeKey, EvaluatedCode> newer = [];
    private Dictionary<CodeKey, EvaluatedCode> older = [];
    private long newerCharacters;

    public bool IsLarge => older.Count > 0 || newerCharacters > MostCharactersInHalf / 64;

    public EvaluatedCode? Find(CodeKey key)
    {
        if (!newer.TryGetValue(key, out EvaluatedCode? code) && older.Remove(key, out code))
        {
            Add(key, code);
        }

        return code;
    }

    public void Add(CodeKey key, EvaluatedCode code)
    {
        if (newer.Count >= MostEntriesInHalf || newerCharacters >= MostCharactersInHalf)
        {
            (older, newer, newerCharacters) = (newer, [], 0);
        }

        newer[key] = code;
        newerCharacters += key.Text.Length;
    }

    public void Clear() => (older, newer, newerCharacters) = ([], [], 0);
}
