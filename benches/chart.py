#!/usr/bin/env python3
"""Draw Touchup beside the best peer on the GPU, as an SVG bar chart: chart.py BENCH_JSON OUT_SVG."""

import argparse
import json
import math
from html import escape
from pathlib import Path
from typing import Any

GPU_PEERS = ["vello", "vello-culled", "vello-gpu", "femtovg", "skia-gl", "skia-gl-msaa8"]
WIDTH, LEFT, TOP, ROW, DECADE = 760, 150, 44, 38, 190
OURS, THEIRS = "#1f6feb", "#9aa4b2"


def text(x: float, y: float, words: str, anchor: str = "start") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{escape(words)}</text>'


def x_of(microseconds: float) -> float:
    return LEFT + DECADE * math.log10(max(microseconds, 10) / 10)


def bar(y: int, microseconds: float, color: str, name: str) -> str:
    end = x_of(microseconds)
    shape = f'<rect x="{LEFT}" y="{y}" width="{end - LEFT:.0f}" height="14" fill="{color}"/>'
    return shape + text(end + 5, y + 11, f"{microseconds:,.0f} {name}")


def chart(results: dict[str, Any]) -> str:
    parts, y = [text(10, 20, f"Median microseconds a frame on {results['device']}, on a logarithmic scale")], TOP
    for case, renderers in results["cases"].items():
        peers = [(renderers[name]["median_us"], name) for name in GPU_PEERS if name in renderers]
        if peers and "touchup" in renderers:
            time, name = min(peers)
            parts.append(text(LEFT - 8, y + 19, case, "end"))
            parts += [bar(y, renderers["touchup"]["median_us"], OURS, "touchup"), bar(y + 15, time, THEIRS, name)]
            y += ROW
    ticks = [text(x_of(value), y + 10, f"{value:,}", "middle") for value in (10, 100, 1000, 10_000)]
    size = f'width="{WIDTH + 60}" height="{y + 20}"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="12">'
    return "\n".join([head, f'<rect {size} fill="white"/>', *parts, *ticks, "</svg>\n"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path)
    parser.add_argument("output", type=Path)
    args = parser.parse_args()
    args.output.write_text(chart(json.loads(args.results.read_text(encoding="utf-8"))), encoding="utf-8")


if __name__ == "__main__":
    main()
