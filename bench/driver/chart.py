"""Draws Weft's time as a share of the best peer's, for each workload that has both."""

import math

from catalog import Row
from summary import best_peer

LOWEST, HIGHEST = 1 / 32, 16.0
LEFT, WIDTH, TOP, STEP = 170, 520, 48, 19
TITLE = "Weft's time / the best peer's, with its spread (less is better)"


def ratios(rows: list[Row]) -> list[tuple[float, float, str]]:
    """Return the ratio, the spread and the name of each timed workload, least ratio first."""
    found = []
    for workload in {row.workload for row in rows if row.unit != "bytes"}:
        best = best_peer([row for row in rows if row.workload == workload])
        if best and best.ratio is not None:
            found.append((best.ratio, best.spread or 0, workload))
    return sorted(found)


def position(ratio: float) -> float:
    clamped = min(max(ratio, LOWEST), HIGHEST)
    return LEFT + WIDTH * math.log(clamped / LOWEST) / math.log(HIGHEST / LOWEST)


def text(x: float, y: float, anchor: str, words: str) -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{words}</text>'


def to_svg(rows: list[Row]) -> str:
    bars = ratios(rows)
    bottom = TOP + STEP * len(bars)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{LEFT + WIDTH + 50}" '
        f'height="{bottom + 12}" font-family="sans-serif" font-size="12">',
        '<rect width="100%" height="100%" fill="white"/>',
        text(LEFT + WIDTH / 2, 18, "middle", TITLE),
    ]
    for power in range(round(math.log2(LOWEST)), round(math.log2(HIGHEST)) + 1):
        x = position(2.0**power)
        parts.append(f'<path d="M{x:.0f} {TOP - 4}V{bottom}" stroke="#dddddd"/>')
        parts.append(text(x, TOP - 8, "middle", f"1/{2**-power}" if power < 0 else f"{2**power}"))
    for index, (ratio, spread, workload) in enumerate(bars):
        y = TOP + STEP * index
        start, end = sorted((position(1), position(ratio)))
        low, high = position(ratio - spread), position(ratio + spread)
        colour = "#2a7ab0" if ratio <= 1 else "#c8553d"
        parts += [
            text(LEFT - 34, y + 12, "end", workload),
            f'<rect x="{start:.0f}" y="{y + 1}" width="{max(end - start, 1):.0f}" height="14" '
            f'fill="{colour}"/>',
            f'<path d="M{low:.0f} {y + 8}H{high:.0f}" stroke="black"/>',
            text(low - 4, y + 12, "end", f"{ratio:.2f}")
            if ratio <= 1
            else text(high + 4, y + 12, "start", f"{ratio:.2f}"),
        ]
    return "\n".join([*parts, "</svg>\n"])
