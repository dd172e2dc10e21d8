#!/usr/bin/env python3
"""Measures what engines cost a host, in memory and in time.

Run it through `./dev exec`, which sets DOTNET_ROOT. The memory figures need Linux. The targets are one
compiler process, 200 KB an engine, 0.1 for a new engine, 10 and no allocation for a delegate, and memory
that stays flat as engines are dropped.
"""

from hello import prepare_csharp
from measuring import CHECKOUT, argument_parser, run, scratch_folder

MEASUREMENTS = ("evaluated", "compiled", "new", "delegate", "dropped")


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--only", choices=MEASUREMENTS)
    options = parser.parse_args()
    with scratch_folder() as folder:
        # A build brings the standard libraries.
        run([options.feersum, "build", CHECKOUT / "examples/hello.scm", "-o", "hello.dll"], folder)
        run(["dotnet", "build", CHECKOUT / "runtime-lib/Feersum.Hosting", "-c", "Release", "-o", folder], folder)
        csc = prepare_csharp(folder, "Linq", "Diagnostics.Process", "ComponentModel.Primitives")
        (folder / "csharp.cs").write_text((CHECKOUT / "bench/embedding/Host.cs").read_text(encoding="utf-8"))
        run([*csc, "-reference:Feersum.Runtime.dll", "-reference:Feersum.Hosting.dll"], folder)
        for name in [options.only] if options.only else MEASUREMENTS:
            print(run(["dotnet", "csharp.dll", name, options.feersum], folder).stdout, end="", flush=True)


if __name__ == "__main__":
    main()
