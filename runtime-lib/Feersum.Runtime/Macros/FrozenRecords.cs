using System.Collections.Generic;
using System.Runtime.CompilerServices;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>A name for each frozen record, so that one that is quoted twice is thawed as one.</summary>
internal static class FrozenRecords
{
    private static readonly ConditionalWeakTable<Record, Symbol> Names = [];

    /// <summary>Each sandbox has its own. Only the thread that is thawing uses one.</summary>
    private static readonly Dictionary<Symbol, Record> Thawed = [];

    public static Symbol NameOf(Record record, MacroSession session) =>
        Names.GetValue(record, _ => Symbol.Intern(session.NextSuffix()));

    /// <summary>The record that has the name, which is <paramref name="blank"/> if none has yet.</summary>
    public static Record Intern(Symbol name, Record blank)
    {
        Dictionary<Symbol, Record> thawed = SandboxValues.Own(Thawed);
        Record known = thawed.TryAdd(name, blank) ? blank : thawed[name];
        Names.TryAdd(known, name);
        return known;
    }
}
