using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Reflection;

namespace Feersum;

/// <summary>Lists the calls inside the .NET member that threw an exception, for a backtrace.</summary>
internal static class DotNetFrames
{
    public static string Of(Exception thrown)
    {
        List<StackFrame> frames = Innermost(new StackTrace(thrown, fNeedFileInfo: true).GetFrames());
        int omitted = Math.Max(0, frames.Count - Backtrace.MostLines);
        return string.Concat(frames[..^omitted].ConvertAll(Describe))
            + (omitted == 0 ? "" : $"  ... and {omitted} more calls in .NET\n");
    }

    /// <summary>The first run of calls that are neither Scheme's nor the runtime's.</summary>
    private static List<StackFrame> Innermost(StackFrame[] all)
    {
        List<StackFrame> frames = [];
        foreach (StackFrame frame in all)
        {
            // A method with no class is a stub, which reflection or the runtime made.
            if (frame.GetMethod() is not { DeclaringType: { } type } method || IsHidden(method))
            {
                continue;
            }

            if (type.Assembly == typeof(DotNetFrames).Assembly
                || (!type.Assembly.IsDynamic && SiteTable.IsIn(type.Assembly)))
            {
                break;
            }

            frames.Add(frame);
        }

        // The last may be the calls by which reflection reached the member.
        return frames[..(frames.FindLastIndex(frame => !IsInvoker(frame.GetMethod()!)) + 1)];
    }

    private static bool IsHidden(MethodBase method) =>
        method.IsDefined(typeof(StackTraceHiddenAttribute), inherit: false)
        || method.DeclaringType!.IsDefined(typeof(StackTraceHiddenAttribute), inherit: false);

    private static bool IsInvoker(MethodBase method) =>
        method.DeclaringType!.Assembly == typeof(object).Assembly
        && (method.DeclaringType.Name.EndsWith("Invoker", StringComparison.Ordinal)
            || (method.Name.StartsWith("Invoke", StringComparison.Ordinal)
                && method.DeclaringType.Name.StartsWith("Runtime", StringComparison.Ordinal)));

    /// <summary>In .NET's own words, which give an <c>async</c> method its name in the source.</summary>
    private static string Describe(StackFrame frame) =>
        $"  {new StackTrace(frame).ToString().Split(Environment.NewLine)[0].TrimStart()}\n";
}
