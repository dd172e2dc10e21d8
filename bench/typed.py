#!/usr/bin/env python3
"""Times `fib`, a fixnum loop and a flonum loop against the same code in typed C#.

Run it through `./dev exec`, which sets DOTNET_ROOT. A time is that of the whole process. Each
program reads its size when it runs, so neither compiler knows it, and Feersum doesn't know its type.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from hello import prepare_csharp
from measuring import argument_parser, best_seconds, print_ratio, run, scratch_folder


class Kernel(NamedTuple):
    size: int
    scheme: str
    csharp: str


KERNELS = {
    "fib": Kernel(
        42,
        "(define (work n) (if (< n 2) n (+ (work (- n 1)) (work (- n 2)))))",
        "static long Work(long n) => n < 2 ? n : Work(n - 1) + Work(n - 2);",
    ),
    "fixnum loop": Kernel(
        400_000_000,
        """(define (work n)
             (do ((i 0 (+ i 1)) (sum 0 (+ sum (remainder (* i i) 7)))) ((= i n) sum)))""",
        """static long Work(long n) {
             long sum = 0;
             for (long i = 0; i != n; i++) sum += i * i % 7;
             return sum; }""",
    ),
    "flonum loop": Kernel(
        400_000_000,
        """(define (work n)
             (do ((i 0 (+ i 1)) (x 0.0 (+ (* x 0.999) 1.5))) ((= i n) (exact (floor x)))))""",
        """static long Work(long n) {
             double x = 0;
             for (long i = 0; i != n; i++) x = x * 0.999 + 1.5;
             return (long)System.Math.Floor(x); }""",
    ),
}

# .NET calls this before the program. It reports on the way out what the program allocated.
ALLOCATION_HOOK = """
class StartupHook {
  public static void Initialize() => System.AppDomain.CurrentDomain.ProcessExit +=
    (_, _) => System.Console.Error.Write(System.GC.GetTotalAllocatedBytes(precise: true));
  static void Main() { } }
"""


def main() -> None:
    race(argument_parser(__doc__).parse_args().feersum, KERNELS)


def race(feersum: Path, kernels: Mapping[str, Kernel], library: str | None = None) -> None:
    """`library` is C# that the kernels of both languages may use."""
    with scratch_folder() as folder:
        csc = prepare_csharp(folder, "Collections.Concurrent", "Threading")
        (folder / "csharp.cs").write_text(ALLOCATION_HOOK)
        run([*csc, "-out:hook.dll"], folder)
        references = []
        if library:
            (folder / "csharp.cs").write_text(library)
            run([*csc, "-target:library", "-out:library.dll"], folder)
            references, csc = ["--reference", "library.dll"], [*csc, "-reference:library.dll"]
        for name, kernel in kernels.items():
            (folder / "kernel.scm").write_text(f"{kernel.scheme} (write (work (read)))")
            run([feersum, "build", "kernel.scm", *references], folder)
            call = "System.Console.Write(Work(long.Parse(System.Console.ReadLine())));"
            (folder / "csharp.cs").write_text(call + kernel.csharp)
            run(csc, folder)
            compare(name, kernel.size, folder)


def compare(name: str, size: int, folder: Path) -> None:
    def output(assembly: str) -> str:
        return run(["dotnet", assembly], folder, str(size)).stdout

    def bytes_a_step(assembly: str) -> float:
        hook = {"DOTNET_STARTUP_HOOKS": str(folder / "hook.dll")}
        whole, least = (int(run(["dotnet", assembly], folder, str(it), hook).stderr) for it in (size, 1))
        return (whole - least) / size

    if output("bin/kernel.dll") != output("csharp.dll"):
        raise SystemExit(f"{name}: the two programs disagree")
    rivals = {"scheme": lambda: output("bin/kernel.dll"), "csharp": lambda: output("csharp.dll")}
    print_ratio(f"{name} in Scheme / in C#", *best_seconds(rivals, 5).values())
    print(f"  bytes allocated a step: {bytes_a_step('bin/kernel.dll'):.1f} against {bytes_a_step('csharp.dll'):.1f}")


if __name__ == "__main__":
    main()
