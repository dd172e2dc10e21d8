using Feersum.CompilerServices;

namespace Feersum;

/// <summary>The type of the empty list.</summary>
[SchemeData]
internal sealed class EmptyList
{
    public override string ToString() => "()";
}

/// <summary>The type of the result of a procedure that has no useful one.</summary>
[SchemeData]
internal sealed class Unspecified
{
    public override string ToString() => "#<unspecified>";
}

/// <summary>The type of the end-of-file object.</summary>
[SchemeData]
internal sealed class EndOfFile
{
    public override string ToString() => "#<eof>";
}
