#!/usr/bin/env python3
"""Times programs that call a compiled library, against the same programs built with its source.

Run it through `./dev exec`, which sets DOTNET_ROOT.
"""

import shutil
import sys
from pathlib import Path

from measuring import CHECKOUT, argument_parser, best_seconds, print_ratio, run, scratch_folder

SOURCES = CHECKOUT / "bench/libraries"


def main() -> None:
    feersum = argument_parser(__doc__).parse_args().feersum
    with scratch_folder() as folder:
        library = [SOURCES / "numerics.sld", "--outputtype", "Lib", "-o", "Numerics.dll"]
        run([feersum, "build", *library], folder)
        for program in sorted(SOURCES.glob("*.scm")):
            run([feersum, "build", program, "-o", "whole/main.dll"], folder)
            alone = shutil.copy(program, folder)
            run([feersum, "build", alone, "-r", "Numerics.dll", "-o", "split/main.dll"], folder)
            compare(program.stem, folder)


def compare(name: str, folder: Path) -> None:
    outputs: set[str] = set()

    def start(build: str) -> None:
        outputs.add(run(["dotnet", f"{build}/main.dll"], folder).stdout)

    best = best_seconds({"split": lambda: start("split"), "whole": lambda: start("whole")}, 3)
    if len(outputs) > 1:
        sys.exit(f"the builds of {name} disagree: {outputs}")
    print_ratio(f"{name}: with a compiled library / whole", best["split"], best["whole"])


if __name__ == "__main__":
    main()
