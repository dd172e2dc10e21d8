#!/usr/bin/env python3
"""Loads examples/notes and the same service in C# with `wrk`, over loopback.

Run it through `./dev exec`, which sets DOTNET_ROOT, with `wrk` on PATH. Both are Release builds of Web SDK
projects, and take turns. The targets are 0.8 of C#'s requests a second, and memory that stays flat over a
million requests.
"""

import os
import re
import shutil
import subprocess
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from typing import NamedTuple

from measuring import CHECKOUT, argument_parser, run, scratch_folder

PATHS = {"a route": "/sum/4?second=5", "a route with a service": "/notes/1/words", "a controller": "/notes/1"}
CSHARP_PROJECT = """<Project Sdk="Microsoft.NET.Sdk.Web"><PropertyGroup>
  <TargetFramework>net10.0</TargetFramework><ImplicitUsings>enable</ImplicitUsings><Nullable>enable</Nullable>
</PropertyGroup></Project>"""
NO_FEED = "<configuration><packageSources><clear /></packageSources></configuration>"


class Service(NamedTuple):
    address: str
    process: int

    def load(self, path: str, seconds: int) -> tuple[int, float]:
        """How many requests it answered, and how many a second."""
        report = run(["wrk", "-t1", "-c32", f"-d{seconds}s", self.address + path], CHECKOUT).stdout
        counts = re.search(r"(\d+) requests in.*Requests/sec: +([\d.]+)", report, re.DOTALL)
        if not counts or "Non-2xx" in report:
            raise SystemExit(report)
        return int(counts[1]), float(counts[2])

    def megabytes(self) -> float:
        pages = int(Path(f"/proc/{self.process}/statm").read_text().split()[1])
        return pages * os.sysconf("SC_PAGE_SIZE") / 2**20


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--seconds", type=int, default=5, help="the length of each load")
    options = parser.parse_args()
    with scratch_folder() as folder:
        build(options.feersum, folder)
        with started(folder / "scheme") as scheme, started(folder / "csharp") as csharp:
            for name, path in PATHS.items():
                # The first round only warms up the JIT.
                rounds = [[it.load(path, options.seconds)[1] for it in (scheme, csharp)] for _ in range(4)][1:]
                ours, theirs = (median(rates) for rates in zip(*rounds))
                print(f"{name:24} {ours:8.0f} / {theirs:8.0f} requests a second = {ours / theirs:.2f}")
            watch_memory(scheme)


def build(feersum: Path, folder: Path) -> None:
    example = CHECKOUT / "examples/notes"
    shutil.copytree(example, folder / "scheme", ignore=shutil.ignore_patterns("bin", "obj"))
    shutil.copytree(CHECKOUT / "bench/web", folder / "csharp")
    shutil.copy(example / "appsettings.json", folder / "csharp")
    (folder / "csharp/Notes.csproj").write_text(CSHARP_PROJECT)
    (folder / "csharp/nuget.config").write_text(NO_FEED)
    home = {"HOME": str(folder), "DOTNET_CLI_HOME": str(folder), "DOTNET_GENERATE_ASPNET_CERTIFICATE": "false"}
    run([feersum, "sdk", "install"], folder, environment=home)
    for project in ("scheme", "csharp"):
        command = ["dotnet", "build", "-c", "Release", "-o", "out", "--disable-build-servers"]
        run(command, folder / project, environment=home)


@contextmanager
def started(project: Path) -> Iterator[Service]:
    command = ["dotnet", "out/Notes.dll", "--urls", "http://127.0.0.1:0"]
    with subprocess.Popen(command, cwd=project, stdout=subprocess.PIPE, text=True) as process:
        try:
            address = next(line.split()[-1] for line in process.stdout or [] if "Now listening" in line)
            body, headers = b'{"text": "tea and jam"}', {"Content-Type": "application/json"}
            note = urllib.request.Request(f"{address}/notes", body, headers)
            urllib.request.build_opener(urllib.request.ProxyHandler({})).open(note).close()
            yield Service(address, process.pid)
        finally:
            process.terminate()


def watch_memory(service: Service) -> None:
    answered, sizes = 0, [service.megabytes()]
    while answered < 1_000_000:
        answered += sum(service.load(path, 2)[0] for path in PATHS.values())
        sizes.append(service.megabytes())
    print(f"megabytes over {answered} more requests:", " ".join(f"{size:.0f}" for size in sizes))


if __name__ == "__main__":
    main()
