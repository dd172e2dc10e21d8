using System;
using System.Reflection;
using System.Threading.Tasks;

namespace Feersum;

/// <summary>
/// Two things that a task knows or does, and doesn't make public. On a .NET that has renamed them, a failure is
/// reported needlessly and a continuation stays until its task ends. Tests check both.
/// </summary>
internal static class TaskInternals
{
    private const BindingFlags Private = BindingFlags.Instance | BindingFlags.NonPublic;

    private static readonly Action<Task, object>? Remove =
        typeof(Task).GetMethod("RemoveContinuation", Private, [typeof(object)])?.CreateDelegate<Action<Task, object>>();

    /// <summary>Whether anything has awaited the task, or read its exception, since it failed.</summary>
    public static bool IsFailureObserved(Task task) =>
        Field(Field(Field(task, "m_contingentProperties"), "m_exceptionsHolder"), "m_isHandled") is true;

    /// <summary>Keeps a task that lasts from gathering the continuations of waits that gave up on it.</summary>
    public static void RemoveContinuation(Task task, Action continuation)
    {
        if (!task.IsCompleted)
        {
            Remove?.Invoke(task, continuation);
        }
    }

    private static object? Field(object? owner, string name) =>
        owner?.GetType().GetField(name, Private)?.GetValue(owner);
}
