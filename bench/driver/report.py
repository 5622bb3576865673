"""Turns rows into a table or into JSON."""

import json
import os
import platform
import re
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from catalog import BASELINES, PEERS, Row
from summary import best_peer

HEADINGS = ["workload", "unit", "weft", "baseline", *PEERS, "/ baseline", "/ best peer"]
WIDTHS = [21, 5, *(max(len(heading), 9) for heading in HEADINGS[2:-2]), 12, 12]


def machine() -> str:
    name = platform.machine()
    cpuinfo = Path("/proc/cpuinfo")
    if cpuinfo.exists():
        if model := re.search(r"^model name\s*: (.+)$", cpuinfo.read_text(), re.MULTILINE):
            name = model[1]
    return f"{name}, {os.cpu_count()} cores"


def figure(value: float | None) -> str:
    if value is None:
        return "-"
    return f"{value:,.0f}" if abs(value) >= 100 or value == 0 else f"{value:#.3g}"


def ratio_text(row: Row | None) -> str:
    """Return Weft's ratio to the row, with its spread if it has one."""
    if row is None or row.ratio is None:
        return "-"
    decimals = 0 if row.ratio >= 100 else 3 if 0 < row.ratio < 0.05 else 2
    text = f"{row.ratio:.{decimals}f}"
    return text if row.spread is None else f"{text} ±{row.spread:.{decimals}f}"


def cells(rows: list[Row]) -> list[str]:
    """Return one workload's line of the table."""
    of = {row.subject: row for row in rows}
    baseline = next((of[name] for name in BASELINES if name in of), None)
    shown = of.get("weft"), baseline, *map(of.get, PEERS)
    figures = [figure(row.value if row else None) for row in shown]
    ratios = ratio_text(baseline), ratio_text(best_peer(rows))
    return [rows[0].workload, rows[0].unit, *figures, *ratios]


def line(texts: list[str], markdown: bool, widths: Sequence[int] = WIDTHS) -> str:
    padded = [
        text.ljust(width) if column < 2 else text.rjust(width)
        for column, (text, width) in enumerate(zip(texts, widths))
    ]
    return f"| {' | '.join(padded)} |" if markdown else "  ".join(padded)


def heading(markdown: bool, texts: list[str] = HEADINGS, widths: Sequence[int] = WIDTHS) -> str:
    if not markdown:
        return line(texts, markdown, widths)
    rule = ["-" * w if column < 2 else "-" * (w - 1) + ":" for column, w in enumerate(widths)]
    return f"{line(texts, markdown, widths)}\n{line(rule, markdown, widths)}"


def to_json(rows: list[Row]) -> str:
    objects = ({k: v for k, v in asdict(row).items() if v is not None} for row in rows)
    return "[\n" + ",\n".join(f"  {json.dumps(item)}" for item in objects) + "\n]\n"
