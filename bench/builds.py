#!/usr/bin/env python3
"""Measures builds of generated projects: rebuilds, tree shaking, code size, and growth with size."""

import shutil
from functools import partial
from itertools import count
from pathlib import Path

from measuring import argument_parser, best_seconds, peak_megabytes, print_ratio, run, scratch_folder

LIBRARIES = 200
PROCEDURES_IN_A_LIBRARY = 49

# The options of each kind of build, and the target for a rebuild after an edit.
BUILDS = {
    "-O2": ([], 0.15),
    "Debug": (["--configuration", "Debug"], 0.05),
    "-O2, as a library": (["--outputtype", "Lib"], 0.15),
}


def main() -> None:
    feersum = argument_parser(__doc__).parse_args().feersum
    for measure in (measure_rebuilds, measure_tree_shaking, measure_code_size, measure_scaling):
        with scratch_folder() as folder:
            measure(feersum, folder)


def procedure(name: str, callee: str, seed: int) -> str:
    """Five lines, with a loop, an allocation and a call."""
    return f"""(define ({name} n)
  (let loop ((i 0) (items '()))
    (cond ((> i n) (+ (length items) ({callee} (- n 1))))
          ((= (modulo (* i {seed + 3}) 7) 0) (loop (+ i 1) (cons i items)))
          (else (loop (+ i 2) items)))))
"""


def chain(prefix: str, length: int, first_callee: str) -> str:
    """Procedures `prefix`0 and up, each of which calls the one before."""
    return "".join(
        procedure(f"{prefix}{i}", f"{prefix}{i - 1}" if i else first_callee, i)
        for i in range(length)
    )


def library(name: str, imports: str, exports: str, body: str) -> str:
    return f"""(define-library ({name})
(import (scheme base) {imports})
(export {exports})
(begin
{body}))
"""


def program(imports: str, body: str) -> str:
    return f"(import (scheme base) (scheme write) {imports})\n{body}\n"


def clean_build(feersum: Path, folder: Path, *arguments: str) -> None:
    shutil.rmtree(folder / "bin", ignore_errors=True)
    run([feersum, "build", *arguments], folder)


def write_chain(file: Path, lines: int) -> None:
    """A program of about that many lines, all of which are reachable."""
    procedures = lines // 5
    file.write_text(program("", f"{chain('p', procedures, 'abs')}(display (p{procedures - 1} 3))"))


def write_project(folder: Path) -> None:
    """A binary tree of libraries with (part0) at its root, all of whose code is reachable."""
    last = PROCEDURES_IN_A_LIBRARY - 1
    for index in range(LIBRARIES):
        parent = (index - 1) // 2
        imports, callee = (f"(part{parent})", f"p{parent}-{last}") if index else ("", "abs")
        body = chain(f"p{index}-", PROCEDURES_IN_A_LIBRARY, callee)
        text = library(f"part{index}", imports, f"p{index}-{last}", body)
        (folder / f"part{index}.sld").write_text(text)
    imports = " ".join(f"(part{index})" for index in range(LIBRARIES))
    calls = "\n".join(f"(display (p{index}-{last} 3))" for index in range(LIBRARIES))
    (folder / "main.scm").write_text(program(imports, calls))


def measure_rebuilds(feersum: Path, folder: Path) -> None:
    write_project(folder)
    lines = sum(path.read_text().count("\n") for path in folder.iterdir())
    print(f"{LIBRARIES} libraries, {lines} lines; each rebuild / a clean build:")
    root = folder / "part0.sld"
    original, steps = root.read_text(), count(3)
    libraries = [f"part{index}.sld" for index in range(LIBRARIES)]

    def edit_and_build(arguments: list[str]) -> None:
        """Changes the last procedure, which other libraries call, and moves all the rest."""
        before, _, after = original.rpartition("(+ i 2)")
        step = next(steps)
        root.write_text("\n" * step + f"{before}(+ i {step}){after}")
        run([feersum, "build", *arguments], folder)

    for title, (options, target) in BUILDS.items():
        arguments = [*(libraries if "Lib" in options else ["main.scm"]), *options]
        rivals = {
            "clean": partial(clean_build, feersum, folder, *arguments),
            "edit": partial(edit_and_build, arguments),
            "no change": partial(run, [feersum, "build", *arguments], folder),
        }
        best = best_seconds(rivals, 5)
        print_ratio(f"  {title}, no change", best["no change"], best["clean"])
        print_ratio(f"  {title}, one body (target {target})", best["edit"], best["clean"])


def measure_tree_shaking(feersum: Path, folder: Path) -> None:
    names = [f"p{index}" for index in range(2000)]
    body = "".join(procedure(name, "abs", seed) for seed, name in enumerate(names))
    (folder / "large.sld").write_text(library("large", "", " ".join(names), body))
    (folder / "main.scm").write_text(program("(large)", "(display (p7 10))"))
    run([feersum, "build", "large.sld", "--outputtype", "Lib"], folder)
    run([feersum, "build", "main.scm"], folder)
    used, whole = ((folder / f"bin/{name}.dll").stat().st_size for name in ("main", "large"))
    title = "one procedure / its library of 2,000"
    print(f"{title:44} {used:9} B  / {whole:9} B  = {used / whole:6.3f}")


def measure_code_size(feersum: Path, folder: Path) -> None:
    write_chain(folder / "main.scm", 2_000)
    listings = (run([feersum, "check", "main.scm", f"-O{n}", "--emit", "il"], folder) for n in (2, 1))
    most, least = (listing.stdout.count("\n  IL_") for listing in listings)
    title = "instructions at -O2 / at -O1 (target 5)"
    print(f"{title:44} {most:9}    / {least:9}    = {most / least:6.3f}")


def measure_scaling(feersum: Path, folder: Path) -> None:
    builds = {}
    for name, lines in (("small", 10_000), ("large", 100_000)):
        write_chain(folder / f"{name}.scm", lines)
        builds[name] = partial(clean_build, feersum, folder, f"{name}.scm")
    best = best_seconds(builds, 3)
    print_ratio("100,000 lines / 10,000 (target 11)", best["large"], best["small"])

    shutil.rmtree(folder / "bin")
    peak = peak_megabytes([feersum, "build", "large.scm"], folder)
    print(f"{'peak memory for 100,000 lines (target 600)':44} {int(peak):9} MB")


if __name__ == "__main__":
    main()
