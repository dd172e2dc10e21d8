#!/usr/bin/env python3
"""Times Scheme programs under Feersum and Chez Scheme 10, and prints the ratios.

Each system compiles first, outside the timing, and both must print the same. A time is the best
wall time of the whole process. `(define workload 1)` in a program is raised to --workload.
"""

import sys
from functools import partial
from pathlib import Path
from statistics import geometric_mean

from measuring import (
    CHECKOUT,
    Command,
    argument_parser,
    best_seconds,
    print_ratio,
    run,
    scratch_folder,
)

CHEZ_VERSION = "10."


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=CHECKOUT / "bench/programs")
    parser.add_argument("--workload", type=int, default=10)
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    programs = sorted(arguments.folder.glob("*.scm"))
    if not programs:
        parser.error(f"{arguments.folder} has no .scm file")

    ratios: list[float] = []
    for program in programs:
        source = with_workload(program, arguments.workload)
        best = race(arguments.feersum, source, arguments.rounds)
        print_ratio(f"{program.stem} / Chez Scheme", best["feersum"], best["chez"])
        ratios.append(best["feersum"] / best["chez"])
    print(f"geometric mean: {geometric_mean(ratios):.3f}")


def with_workload(program: Path, workload: int) -> str:
    return program.read_text(encoding="utf-8").replace("(define workload 1)", f"(define workload {workload})")


def race(feersum: Path, source: str, rounds: int) -> dict[str, float]:
    outputs: set[str] = set()
    with scratch_folder() as folder:

        def run_and_keep_output(command: Command) -> None:
            outputs.add(run(command, folder).stdout)

        (folder / "program.scm").write_text(source, encoding="utf-8")
        run([feersum, "build", "program.scm"], folder)
        commands: dict[str, Command] = {
            "feersum": ["dotnet", "bin/program.dll"],
            "chez": compile_for_chez(source, folder),
        }
        rivals = {name: partial(run_and_keep_output, line) for name, line in commands.items()}
        best = best_seconds(rivals, rounds)
    if len(outputs) > 1:
        sys.exit("The systems disagree:\n" + "\n---\n".join(outputs))
    return best


def compile_for_chez(source: str, folder: Path) -> Command:
    """Returns the command that runs the compiled program."""
    version = run(["chezscheme", "--version"], folder).stderr.strip()
    if not version.startswith(CHEZ_VERSION):
        sys.exit(f"The peer is Chez Scheme 10, but `chezscheme` is version {version}.")
    prelude = (CHECKOUT / "bench/chez-prelude.ss").read_text(encoding="utf-8")
    (folder / "program.ss").write_text(f"{prelude}(program\n{source}\n)", encoding="utf-8")
    run(["chezscheme", "-q", "--optimize-level", "2"], folder, '(compile-program "program.ss")')
    return ["chezscheme", "--program", "program.so"]


if __name__ == "__main__":
    main()
