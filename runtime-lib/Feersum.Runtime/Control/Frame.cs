namespace Feersum.CompilerServices;

/// <summary>
/// A suspended call on the heap. It never changes once it is linked, so any number of
/// continuations can share it. Subclasses add the variables that are live after the call.
/// </summary>
public class Frame
{
    internal const int LeastBytes = 48;

    internal Frame? Next;

    /// <summary>A static method that takes this frame, the call's result and a stack budget.</summary>
    internal nint Resume;

    /// <summary>The call. Its place in the site table also tells the resume method where to go on.</summary>
    public Site Site;

    /// <summary>What the frame counts for against the recursion limit.</summary>
    internal virtual int Bytes => BytesFor(0);

    internal unsafe object? Continue(object result, int budget) =>
        ((delegate*<Frame, object, int, object?>)Resume)(this, result, budget);

    // A variable counts twice, since it often keeps a small object alive.
    private protected static int BytesFor(int variables) => LeastBytes + (16 * variables);
}

public class Frame1(object a) : Frame
{
    public readonly object A = a;

    internal override int Bytes => BytesFor(1);
}

public class Frame2(object a, object b) : Frame1(a)
{
    public readonly object B = b;

    internal override int Bytes => BytesFor(2);
}

public class Frame3(object a, object b, object c) : Frame2(a, b)
{
    public readonly object C = c;

    internal override int Bytes => BytesFor(3);
}

public class Frame4(object a, object b, object c, object d) : Frame3(a, b, c)
{
    public readonly object D = d;

    internal override int Bytes => BytesFor(4);
}

public class Frame5(object a, object b, object c, object d, object e) : Frame4(a, b, c, d)
{
    public readonly object E = e;

    internal override int Bytes => BytesFor(5);
}

public class Frame6(object a, object b, object c, object d, object e, object f) : Frame5(a, b, c, d, e)
{
    public readonly object F = f;

    internal override int Bytes => BytesFor(6);
}

public class Frame7(object a, object b, object c, object d, object e, object f, object g) : Frame6(a, b, c, d, e, f)
{
    public readonly object G = g;

    internal override int Bytes => BytesFor(7);
}

public class Frame8(object a, object b, object c, object d, object e, object f, object g, object h)
    : Frame7(a, b, c, d, e, f, g)
{
    public readonly object H = h;

    internal override int Bytes => BytesFor(8);
}

public sealed class FrameMany(object[] variables) : Frame
{
    public readonly object[] Variables = variables;

    internal override int Bytes => BytesFor(Variables.Length);
}

/// <summary>A primitive's own frame. Its caller's has the same place, unless that was making a tail call.</summary>
internal class PrimitiveFrame : Frame;
