using System.Collections.Generic;

namespace Feersum;

/// <summary>A form of definitions that has had its turn, and whose values are made when they are needed.</summary>
/// <remarks><c>src/eval/deferral.rs</c> says which forms can wait.</remarks>
internal sealed class DeferredForm(Evaluator evaluator, byte[] bound, WrittenDatum? written, DeferredBatch batch)
{
    public Evaluator Evaluator => evaluator;

    public byte[] Bound { get; private set; } = bound;

    public WrittenDatum? Written { get; private set; } = written;

    /// <summary>Null once it has run.</summary>
    public DeferredBatch? Batch { get; private set; } = batch;

    public void Finish() => (Bound, Written, Batch) = ([], null, null);
}

/// <summary>Deferred forms that are compiled into one assembly.</summary>
internal sealed class DeferredBatch
{
    private const int MostForms = 64;
    private const int MostBytes = 128 << 10;

    private int bytes;

    public List<DeferredForm> Forms { get; } = [];

    public bool DefinesNewNames { get; private set; }

    public bool IsFull => Forms.Count >= MostForms || bytes >= MostBytes;

    public void Add(DeferredForm form, bool definesNewNames)
    {
        Forms.Add(form);
        bytes += form.Bound.Length;
        DefinesNewNames |= definesNewNames;
    }
}
