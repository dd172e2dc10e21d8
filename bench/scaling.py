#!/usr/bin/env python3
"""Times jobs that a simple method would make quadratic, at ten times a size against that size."""

from measuring import CHECKOUT, argument_parser, print_ratio, run, scratch_folder


def main() -> None:
    feersum = argument_parser(__doc__).parse_args().feersum
    with scratch_folder() as folder:
        report = run([feersum, "run", CHECKOUT / "bench/scaling.scm"], folder).stdout
    for line in report.splitlines():
        name, small, large = line.split("|")
        print_ratio(name, float(large) / 1e6, float(small) / 1e6)


if __name__ == "__main__":
    main()
