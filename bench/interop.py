#!/usr/bin/env python3
"""Times loops that call .NET members against the same loops in C#.

Run it through `./dev exec`, which sets DOTNET_ROOT. A time is that of the whole process. The
target is 1.3 times C#'s where the compiler knows the overload, with no allocation that C# doesn't
make, and 5 times where the overload is chosen at run time.
"""

from measuring import argument_parser
from typed import Kernel, race


def kernel(size: int, library: str, state: tuple[str, str], term: tuple[str, str]) -> Kernel:
    """Sums `term` for each `i`, with `state` as `it`. Each pair is Scheme and then C#."""
    scheme = f"""(import (scheme base) (scheme read) (scheme write) (feersum builtin clr) (clr {library})
                        (prefix (clr System.Runtime.CompilerServices.StrongBox System.Int32) box.))
        (define (work n)
          (let ((it {state[0]}))
            (do ((i 0 (+ i 1)) (sum 0 (+ sum {term[0]}))) ((= i n) sum))))"""
    csharp = f"""static long Work(long n) {{
        var it = {state[1]};
        long sum = 0;
        for (long i = 0; i != n; i++) sum += {term[1]};
        return sum; }}"""
    return Kernel(size, scheme, csharp)


TABLE = (
    "(let ((table (new))) (Add table 1 5000) (Add table 2 7000) table)",
    "new System.Collections.Generic.Dictionary<long, int> { [1] = 5000, [2] = 7000 }",
)
# The framework has no members of these kinds that are quick enough to show the cost of a call.
MEMBERS = """public static class Members {
    public static long Scale(long value, long factor = 3, long offset = 0) => value % 7 * factor + offset;
    public static long Total(params long[] items) { long sum = 0; foreach (long it in items) sum += it; return sum; }
}"""
NUMBERS = ("(new '(1 2 3 4))", "new System.Collections.Generic.List<int> { 1, 2, 3, 4 }")

KERNELS = {
    "static method": kernel(
        400_000_000,
        "System.Math",
        ("(quotient n 2)", "n / 2"),
        ("(Max i it)", "System.Math.Max(i, it)"),
    ),
    "virtual method": kernel(
        100_000_000,
        "System.Random",
        ("(new 1)", "new System.Random(1)"),
        ("(Next it 100)", "it.Next(100)"),
    ),
    "indexer": kernel(
        400_000_000,
        "System.Collections.Generic.List System.Int32",
        NUMBERS,
        ("(Item it (remainder i 4))", "it[(int)(i % 4)]"),
    ),
    "overloads": kernel(
        100_000_000,
        "System.Text.StringBuilder",
        ("(new)", "new System.Text.StringBuilder()"),
        ('(Length (Append (Append (Clear it) "a") #\\b))', """it.Clear().Append("a").Append('b').Length"""),
    ),
    "out": kernel(
        200_000_000,
        "System.Collections.Generic.Dictionary System.Int64 System.Int32",
        TABLE,
        (
            "(let-values (((found? value) (TryGetValue it (remainder i 4)))) (if found? value 1))",
            "it.TryGetValue(i % 4, out int value) ? value : 1",
        ),
    ),
    "ref": kernel(
        100_000_000,
        "System.Threading.Interlocked",
        ("(box.new 0)", "new System.Runtime.CompilerServices.StrongBox<int>(0)"),
        (
            "(let-values (((new same) (Increment (box.Value it)))) new)",
            "System.Threading.Interlocked.Increment(ref it.Value)",
        ),
    ),
    "omitted and named": kernel(
        400_000_000,
        "Members",
        ("0", "0"),
        ("(Scale i (clr-named offset 2))", "Members.Scale(i, offset: 2)"),
    ),
    "params": kernel(
        100_000_000,
        "Members",
        ("0", "0"),
        ("(Total i 2 3)", "Members.Total(i, 2, 3)"),
    ),
    "generic": kernel(
        200_000_000,
        "System.HashCode",
        ("0", "0"),
        ("(if (= (Combine i) (Combine i)) 1 2)", "System.HashCode.Combine(i) == System.HashCode.Combine(i) ? 1 : 2"),
    ),
    "procedure": kernel(
        100_000_000,
        "System.Collections.Concurrent.ConcurrentDictionary System.Int64 System.Int32",
        ("(new)", "new System.Collections.Concurrent.ConcurrentDictionary<long, int>()"),
        ("(GetOrAdd it (remainder i 4) (lambda (key) (* key 3)))", "it.GetOrAdd(i % 4, key => (int)key * 3)"),
    ),
    "procedure that is called": kernel(
        20_000_000,
        "System.Collections.Generic.List System.Int32",
        NUMBERS,
        ("(FindIndex it (lambda (item) (> item 3)))", "it.FindIndex(item => item > 3)"),
    ),
    "chosen at run time": kernel(
        10_000_000,
        "System.Math",
        ("(list (quotient n 2))", "n / 2"),
        ("(apply Max i it)", "System.Math.Max(i, it)"),
    ),
}


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--divide", type=int, default=1, help="make each loop this many times shorter")
    parser.add_argument("--only", default="", help="run only the kernels whose names have this in them")
    options = parser.parse_args()
    scaled = {name: it._replace(size=it.size // options.divide) for name, it in KERNELS.items()}
    race(options.feersum, {name: it for name, it in scaled.items() if options.only in name}, MEMBERS)


if __name__ == "__main__":
    main()
