#!/usr/bin/env python3
"""Measures fibers and `clr-await` against C#'s `async` and System.Threading.Channels.

Run it through `./dev exec`, which sets DOTNET_ROOT. Each program times itself, and gives the best of
several rounds, so the JIT's work is left out. Memory is the peak of the whole process.
"""

import shutil
from pathlib import Path
from typing import NamedTuple

from hello import prepare_csharp
from measuring import CHECKOUT, argument_parser, peak_megabytes, print_ratio, run, scratch_folder

SOURCES = CHECKOUT / "bench/concurrency"
SCHEME, CSHARP = "bin/kernels.dll", "csharp.dll"


class Race(NamedTuple):
    title: str
    target: float
    size: int
    ours: str
    # The peer's assembly and kernel.
    peer: tuple[str, str]


RACES = [
    Race("10,000 waits of 500 ms / C#", 1.1, 10_000, "waits", (CSHARP, "waits")),
    Race("channel ping-pong / C#", 1.5, 300_000, "ping-pong", (CSHARP, "ping-pong")),
    Race("the same with the main thread / C#", 1.5, 300_000, "ping-pong-main", (CSHARP, "ping-pong-main")),
    Race("suspending on a semaphore / C#", 1.5, 300_000, "semaphores", (CSHARP, "semaphores")),
    Race("suspending on Task.Yield / C#", 1.5, 1_000_000, "yielding", (CSHARP, "yielding")),
    Race("a read that needn't wait / C#", 1.5, 10_000_000, "reading", (CSHARP, "reading")),
    Race("a finished task, again / C#", 1.5, 100_000_000, "finished", (CSHARP, "finished")),
    Race("waits 1,000 calls deep / 10 deep", 1, 1_000_000, "deep", (SCHEME, "shallow")),
    Race("parallel-map / map", 0.6, 500, "parallel-map", (SCHEME, "map")),
]


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("kernels", nargs="*", help="measure only these, such as ping-pong or sleepers")
    options = parser.parse_args()
    with scratch_folder() as folder:
        build(options.feersum, folder)
        for race in RACES:
            if race.ours in options.kernels or not options.kernels:
                compare(race, folder)
        if "sleepers" in options.kernels or not options.kernels:
            ours, theirs = (
                peak_megabytes(["dotnet", assembly, "sleepers", "1000000", "1"], folder)
                for assembly in (SCHEME, CSHARP)
            )
            title = "a million sleeping fibers / C# (target 2)"
            print(f"{title:44} {ours:9.1f} MB / {theirs:9.1f} MB = {ours / theirs:6.3f}")


def build(feersum: Path, folder: Path) -> None:
    shutil.copy(SOURCES / "kernels.scm", folder)
    run([feersum, "build", "kernels.scm"], folder)
    csc = prepare_csharp(folder, "Threading", "Threading.Channels")
    shutil.copy(SOURCES / "Kernels.cs", folder / "csharp.cs")
    run(csc, folder)


def compare(race: Race, folder: Path) -> None:
    def seconds(assembly: str, kernel: str) -> float:
        return float(run(["dotnet", assembly, kernel, str(race.size), "4"], folder).stdout)

    turns = [(seconds(SCHEME, race.ours), seconds(*race.peer)) for _ in range(3)]
    ours, theirs = (min(times) for times in zip(*turns))
    print_ratio(f"{race.title} (target {race.target})", ours, theirs)


if __name__ == "__main__":
    main()
