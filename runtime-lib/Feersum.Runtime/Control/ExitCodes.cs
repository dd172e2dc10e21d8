using System;
using System.Numerics;
using Feersum.CompilerServices;

namespace Feersum;

/// <summary>The exit codes of a program.</summary>
internal static class ExitCodes
{
    public const int Success = 0;
    public const int Failure = 1;
    public const int UncaughtError = 70;

    /// <summary>What a shell reports for a process that SIGPIPE ended.</summary>
    public const int ClosedPipe = 141;

    /// <summary>For the argument of <c>exit</c>. Only true and zero mean success.</summary>
    public static int OfStatus(object status) =>
        status == Box.True || status is 0L or 0.0 ? Success : NeverSuccess(OfNumber(status));

    /// <summary>For the last value of a program that was built with <c>--exit-with-value</c>.</summary>
    public static int OfLastValue(object value) => value == Box.False ? 255 : OfNumber(value);

    private static int OfNumber(object value) => value switch
    {
        long integer => OfInteger(integer),
        double real => double.IsFinite(real) ? OfInteger(new BigInteger(real)) : Failure,
        BigInteger integer => OfInteger(integer),
        Ratio ratio => OfInteger(ratio.Round(MidpointRounding.ToZero)),
        _ => Success,
    };

    private static int OfInteger(BigInteger integer) =>
        integer.IsZero ? Success : NeverSuccess(int.CreateTruncating(integer));

    /// <summary>Unix keeps only the lowest byte, which mustn't turn a failure into success.</summary>
    private static int NeverSuccess(int code) => (byte)code == Success ? Failure : code;
}
