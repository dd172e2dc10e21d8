"""What the benchmarks share: running commands, and timing rivals side by side."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent

Command = Sequence[str | Path]


def argument_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument(
        "--feersum",
        type=lambda path: Path(path).resolve(),
        default=CHECKOUT / "target/release/feersum",
        help="the compiler to measure (default: the checkout's release build)",
    )
    return parser


@contextmanager
def scratch_folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder)


def run(
    command: Command,
    folder: Path,
    stdin: str = "",
    environment: Mapping[str, str] | None = None,
) -> subprocess.CompletedProcess[str]:
    """Runs a command to its end. A failure ends the benchmark."""
    done = subprocess.run(
        command,
        cwd=folder,
        input=stdin,
        env={**os.environ, **(environment or {})},
        capture_output=True,
        text=True,
        check=False,
    )
    if done.returncode:
        sys.exit(f"{' '.join(map(str, command))} exited with {done.returncode}:\n{done.stderr}")
    return done


def peak_megabytes(command: Command, folder: Path) -> float:
    """The most memory that a command had at once. A failure ends the benchmark."""
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{' '.join(map(str, command))} failed")
    # Linux counts in kilobytes.
    return usage.ru_maxrss / 1024


def seconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def best_seconds(rivals: Mapping[str, Callable[[], object]], rounds: int) -> dict[str, float]:
    """Each rival's least wall time. They take turns, so that a busy spell hurts all alike."""
    times: dict[str, list[float]] = {name: [] for name in rivals}
    for _ in range(rounds):
        for name, action in rivals.items():
            times[name].append(seconds(action))
    return {name: min(taken) for name, taken in times.items()}


def print_ratio(title: str, ours: float, theirs: float) -> None:
    print(f"{title:44} {ours * 1000:9.1f} ms / {theirs * 1000:9.1f} ms = {ours / theirs:6.3f}")
