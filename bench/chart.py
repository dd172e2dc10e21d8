#!/usr/bin/env python3
"""Draws docs/performance.svg from the table of programs in docs/performance.md."""

import math
import re
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from measuring import CHECKOUT

TABLE_ROW = re.compile(r"^\| `([\w-]+)` \| ([\d.]+) \|$", re.MULTILINE)

WIDTH, ROW_HEIGHT, TOP, LEFT = 720, 14, 64, 100
LEAST, MOST = 1 / 32, 8
COLOUR = "#2b6cb0"


def main() -> None:
    page = CHECKOUT / "docs/performance.md"
    rows = TABLE_ROW.findall(page.read_text(encoding="utf-8"))
    bottom = TOP + ROW_HEIGHT * len(rows)
    svg = Element("svg", xmlns="http://www.w3.org/2000/svg", viewBox=f"0 0 {WIDTH} {bottom + 8}")
    svg.attrib.update({"font-family": "sans-serif", "font-size": "11"})
    draw(svg, "rect", width=WIDTH, height=bottom + 8, fill="white")
    draw(svg, "text", "Feersum's time over Chez Scheme's: left of 1 is faster", x=LEFT, y=20)

    for mark in (0.05, 0.1, 0.2, 0.5, 1, 2, 5):
        x = position(mark)
        draw(svg, "line", x1=x, x2=x, y1=TOP - 8, y2=bottom, stroke="black" if mark == 1 else "#ddd")
        draw(svg, "text", str(mark), x=x, y=TOP - 14, text_anchor="middle")

    for index, (name, ratio) in enumerate(rows):
        y = TOP + ROW_HEIGHT * index
        start, end = sorted((position(1), position(float(ratio))))
        draw(svg, "text", name, x=LEFT - 8, y=y + 9, text_anchor="end")
        draw(svg, "rect", x=start, y=y, width=max(end - start, 1), height=10, fill=COLOUR)

    indent(svg)
    page.with_suffix(".svg").write_text(tostring(svg, "unicode") + "\n", encoding="utf-8")


def position(ratio: float) -> int:
    """The x coordinate of a ratio, on a logarithmic scale."""
    share = math.log(min(max(ratio, LEAST), MOST) / LEAST, MOST / LEAST)
    return round(LEFT + share * (WIDTH - LEFT - 10))


def draw(parent: Element, tag: str, text: str = "", **attributes: float | str) -> None:
    named = {name.replace("_", "-"): str(value) for name, value in attributes.items()}
    SubElement(parent, tag, named).text = text


if __name__ == "__main__":
    main()
