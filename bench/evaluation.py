#!/usr/bin/env python3
"""Times the REPL, `eval` and `load` against built programs and C#, and watches memory over many `eval`s.

Run it through `./dev exec`, which sets DOTNET_ROOT. The memory figures need Linux.
"""

from functools import partial
from pathlib import Path

from hello import prepare_csharp
from measuring import CHECKOUT, argument_parser, best_seconds, print_ratio, run, scratch_folder
from programs import with_workload

FIB = """
(define (fib n) (if (< n 2) n (+ (fib (- n 1)) (fib (- n 2)))))
(let ((start (current-jiffy)))
  (write (fib 40))
  (newline)
  (write (inexact (/ (- (current-jiffy) start) (jiffies-per-second)))))
"""

# Reads whether the forms differ only in a literal, and so can share their code, and then a number of rounds and of
# `eval`s in each. After each round, prints the resident memory of the program and its compiler process together.
EVALS = """
(define base (environment '(scheme base)))
(define input (list 0))
(define is-template? (read))
(define (name n) (if is-template? 'x (string->symbol (string-append "x" (number->string n)))))
(define (resident-pages process)
  (call-with-input-file (string-append "/proc/" process "/statm") (lambda (port) (read port) (read port))))
(define (print-resident-pages)
  (let ((compiler (call-with-input-file "/proc/thread-self/children" read)))
    (write (+ (resident-pages "self") (resident-pages (number->string compiler))))
    (newline)))
(let* ((rounds (read)) (count (read)))
  (do ((round 0 (+ round 1))) ((= round rounds))
    (do ((i 0 (+ i 1))) ((= i count))
      (let ((n (+ i (* round count))))
        (eval `(let ((,(name n) (+ ,n (car ',input)))) (+ ,(name n) (* ,(name n) 2))) base)))
    (when (> rounds 1) (print-resident-pages))))
"""

LOADER = """
byte[] image = System.IO.File.ReadAllBytes("small.dll");
for (int i = 0; i < 1000; i++)
{
    var context = new System.Runtime.Loader.AssemblyLoadContext(null, isCollectible: true);
    context.LoadFromStream(new System.IO.MemoryStream(image)).EntryPoint.Invoke(null, [args]);
    context.Unload();
}
"""


def main() -> None:
    feersum = argument_parser(__doc__).parse_args().feersum
    with scratch_folder() as folder:
        (folder / "fib.scm").write_text(FIB)
        (folder / "evals.scm").write_text(EVALS)
        logic = with_workload(CHECKOUT / "bench/programs/logic.scm", 10)
        (folder / "logic.scm").write_text(logic, encoding="utf-8")
        (folder / "loading.scm").write_text('(import (scheme load)) (load "logic.scm")')
        for source in ("fib.scm", "evals.scm", "logic.scm", "loading.scm", CHECKOUT / "examples/hello.scm"):
            run([feersum, "build", source], folder)
        build_loader(folder)

        def fib_seconds(*command: str | Path) -> float:
            return min(float(run(command, folder, FIB).stdout.split()[-1]) for _ in range(5))

        at_repl, built = fib_seconds(feersum, "repl"), fib_seconds("dotnet", "bin/fib.dll")
        print_ratio("fib at the REPL / built", at_repl, built)

        starts = {
            "repl": lambda: run([feersum, "repl"], folder, "(+ 1 2)"),
            "hello": lambda: run(["dotnet", "bin/hello.dll"], folder),
        }
        print_ratio("first answer / hello world", *best_seconds(starts, 15).values())

        thousands = {
            "eval": lambda: run(["dotnet", "bin/evals.dll"], folder, "#t 1 1000"),
            "unlike": lambda: run(["dotnet", "bin/evals.dll"], folder, "#f 1 1000"),
            "csharp": lambda: run(["dotnet", "csharp.dll"], folder),
        }
        alike, unlike, csharp = best_seconds(thousands, 5).values()
        print_ratio("1,000 evals / 1,000 assemblies from C#", alike, csharp)
        print_ratio("the same, if no two share their code", unlike, csharp)

        loads = {name: partial(run, ["dotnet", f"bin/{name}.dll"], folder) for name in ("loading", "logic")}
        print_ratio("a miniKanren through `load` / built", *best_seconds(loads, 3).values())

        report = run(["dotnet", "bin/evals.dll"], folder, "#f 50 1000").stdout
        pages = [int(line) for line in report.split()]
        growth = max(pages[25:]) / max(pages[:25])
        print(f"peak memory in the second 25,000 evals / in the first = {growth:.3f}")


def build_loader(folder: Path) -> None:
    """Makes csharp.dll, which loads and runs small.dll again and again."""
    csc = prepare_csharp(folder)
    (folder / "csharp.cs").write_text("return args.Length + args.Length * 2;")
    run(csc, folder)
    (folder / "csharp.dll").rename(folder / "small.dll")
    (folder / "csharp.cs").write_text(LOADER)
    console = next(str(word) for word in csc if str(word).endswith("System.Console.dll"))
    run([*csc, console.replace("System.Console", "System.Runtime.Loader")], folder)


if __name__ == "__main__":
    main()
