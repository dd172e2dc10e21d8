using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Text;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>Lists the Scheme calls that wait for a frame, without the standard libraries' own.</summary>
internal sealed class Backtrace
{
    public const int MostLines = 30;

    private readonly StringBuilder text = new();
    private readonly Dictionary<Site, List<string>> described = [];
    private List<string> last = [];
    private long repeats;
    private long omitted;
    private int lines;

    /// <summary>The error for which the after thunk that has now failed was running.</summary>
    private SchemeException? earlier;

    /// <summary>The place of the first line.</summary>
    private SourcePlace? first;

    public static string Of(Frame innermost) => Of(innermost, null, out _);

    /// <param name="thrown">What was raised, if that is a .NET exception.</param>
    /// <param name="place">That of the innermost call in the user's code.</param>
    public static string Of(Frame innermost, Exception? thrown, out SourcePlace? place)
    {
        var backtrace = new Backtrace();
        try
        {
            backtrace.AddAll(innermost, thrown);
        }
        catch (Exception exception) when (exception is OutOfMemoryException or IOException)
        {
            // Memory or file descriptors have run out, and the error matters more than the rest of its backtrace.
        }

        place = backtrace.first;
        return backtrace.Finish();
    }

    private void AddAll(Frame innermost, Exception? thrown)
    {
        // An exception that is raised as itself is also in the frame of the raise.
        HashSet<Exception> listed = [];
        if (thrown is not null && CameFromInnerCall(thrown, innermost))
        {
            listed.Add(thrown);
        }
        else if (thrown is not null)
        {
            text.Append(DotNetFrames.Of(thrown));
        }

        for (Frame? frame = innermost; frame is not null; frame = frame.Next)
        {
            if (!(CallerOfPrimitive(frame) is { } caller && IsSamePlace(frame.Site, caller.Site)))
            {
                Add(frame.Site);
            }

            switch (frame)
            {
                case Frame1 { A: Exception exception, Site: Site.None } when listed.Add(exception):
                    AddLostFrames(exception);
                    break;
                case Frame2 { A: DynamicState, B: SchemeException leaving, Next: null }:
                    earlier = leaving;
                    break;
                case DroppedFrames dropped:
                    Array.ForEach(dropped.Runs, run => Add(run.Site, run.Length));
                    omitted += dropped.Others;
                    break;
            }
        }
    }

    /// <summary>Whether it was uncaught in a call from .NET, whose own backtrace has its calls.</summary>
    private static bool CameFromInnerCall(Exception thrown, Frame innermost)
    {
        Frame? frame = innermost;
        while (frame is not null && !(frame is Frame1 { A: SchemeException inner } && inner.Raised == thrown))
        {
            frame = frame.Next;
        }

        return frame is not null;
    }

    /// <summary>Adds the calls that were on the CLR's stack when <paramref name="exception"/> left them.</summary>
    private void AddLostFrames(Exception exception)
    {
        if (exception is SchemeException inner)
        {
            EndRun();
            text.Append(inner.Backtrace);
            first = inner.Place ?? first;
        }

        // The method that failed is already listed, by the failure's own site.
        Site failed = (exception as PrimitiveFailure)?.Site ?? (exception as MemberFailure)?.Site ?? Site.None;
        var calls = new Dictionary<(MethodBase, int), Site>();
        foreach (StackFrame frame in new StackTrace(exception).GetFrames())
        {
            if (frame.GetMethod() is not { } method || method.Module == typeof(Backtrace).Module)
            {
                continue;
            }

            (MethodBase, int) place = (method, frame.GetILOffset());
            if (!calls.TryGetValue(place, out Site call))
            {
                calls[place] = call = SiteTable.OfCall(method, frame.GetILOffset());
            }

            if (failed == Site.None || HostProcedure(failed) != HostProcedure(call))
            {
                Add(call);
            }

            failed = Site.None;
        }
    }

    /// <summary>
    /// For the frame of a primitive, or of the raise of its failure, the saved frame that may be its caller's.
    /// </summary>
    private static Frame? CallerOfPrimitive(Frame frame) =>
        frame is PrimitiveFrame ? frame.Next
        : frame.Next is Frame1 { A: PrimitiveFailure, Site: Site.None } failure ? failure.Next
        : null;

    private static bool IsSamePlace(Site left, Site right) =>
        SiteTable.Find(left)?.Position == SiteTable.Find(right)?.Position;

    /// <summary>The procedure in whose method the code at <paramref name="site"/> ended up.</summary>
    private static string? HostProcedure(Site site) =>
        SiteTable.Find(site) is not { } place ? null
        : place.InlinedAt == Site.None ? place.Procedure
        : HostProcedure(place.InlinedAt);

    private void Add(Site site, long times = 1)
    {
        if (!described.TryGetValue(site, out List<string>? calls))
        {
            calls = [];
            for (SourcePlace? place = SiteTable.Find(site); place is not null; place = SiteTable.Find(place.InlinedAt))
            {
                // Whether a tail call has left a trace is chance, so it serves only to place an error that has no line
                // yet.
                if (place.File is not null && (!place.IsTailCall || lines + calls.Count == 0))
                {
                    first ??= place;
                    calls.Add(
                        place.Procedure is null
                            ? $"  at {place.Position}\n"
                            : $"  at {place.Procedure} ({place.Position})\n");
                }
            }

            if (lines > 0)
            {
                described[site] = calls;
            }
        }

        if (lines >= MostLines)
        {
            omitted += calls.Count * times;
        }
        else if (calls.Count > 0 && CollectionsMarshal.AsSpan(calls).SequenceEqual(CollectionsMarshal.AsSpan(last)))
        {
            repeats += times;
        }
        else if (calls.Count > 0)
        {
            EndRun();
            last = calls;
            repeats = times - 1;
            lines += calls.Count;
            text.AppendJoin("", calls);
        }
    }

    private void EndRun()
    {
        text.Append(repeats == 0 ? "" : repeats == 1 ? string.Concat(last) : $"  ... {repeats} more times\n");
        repeats = 0;
    }

    private string Finish()
    {
        EndRun();
        text.Append(omitted == 0 ? "" : $"  ... and {omitted} more calls\n");
        return earlier is null ? text.ToString() : $"{text}  while unwinding from: {earlier.Message}\n";
    }
}
