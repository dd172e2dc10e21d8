#!/usr/bin/env python3
"""Times building and running hello world, against the same program in C#.

Run it through `./dev exec`, which sets DOTNET_ROOT. Every timed build starts with no output folder,
but with the standard libraries already in the user's cache.
"""

import json
import os
import shutil
from pathlib import Path

from measuring import (
    CHECKOUT,
    Command,
    argument_parser,
    best_seconds,
    print_ratio,
    run,
    scratch_folder,
)

CSHARP_RUNTIME_OPTIONS = {
    "framework": {"name": "Microsoft.NETCore.App", "version": "10.0.0"},
    "configProperties": {"System.Globalization.Invariant": True},
}


def main() -> None:
    feersum = argument_parser(__doc__).parse_args().feersum
    with scratch_folder() as folder:
        csc = prepare_csharp(folder)

        def build_scheme() -> None:
            shutil.rmtree(folder / "bin", ignore_errors=True)
            run([feersum, "build", CHECKOUT / "examples/hello.scm"], folder)

        builds = best_seconds({"scheme": build_scheme, "csharp": lambda: run(csc, folder)}, 5)
        print_ratio("feersum build / csc", builds["scheme"], builds["csharp"])
        programs = {
            "scheme": lambda: run(["dotnet", "bin/hello.dll"], folder),
            "csharp": lambda: run(["dotnet", "csharp.dll"], folder),
        }
        runs = best_seconds(programs, 25)
        print_ratio("hello world in Scheme / in C#", runs["scheme"], runs["csharp"])


def prepare_csharp(folder: Path, *more: str) -> Command:
    """Writes the C# program, and returns the command that compiles it. `more` names assemblies under System."""
    (folder / "csharp.cs").write_text('System.Console.WriteLine("Hello, world!");')
    configuration = json.dumps({"runtimeOptions": CSHARP_RUNTIME_OPTIONS})
    (folder / "csharp.runtimeconfig.json").write_text(configuration)
    dotnet = Path(os.environ["DOTNET_ROOT"])
    csc = max(dotnet.glob("sdk/10.*/Roslyn/bincore/csc.dll"))
    references = max(dotnet.glob("packs/Microsoft.NETCore.App.Ref/10.*/ref/net10.0"))
    names = ("Runtime", "Console", "Collections", *more)
    needed = [f"-reference:{references}/System.{name}.dll" for name in names]
    return ["dotnet", csc, "-nologo", "-optimize", "-out:csharp.dll", *needed, "csharp.cs"]


if __name__ == "__main__":
    main()
