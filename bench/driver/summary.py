"""Reduces the repetitions of one workload to medians, ratios and their spreads."""

import statistics
from dataclasses import replace

from catalog import PEERS, SUBJECTS, Row


def values_of(samples: list[Row], subject: str) -> list[float]:
    return [sample.value for sample in samples if sample.subject == subject]


def spread(own: list[float], other: list[float]) -> float | None:
    """Return half the interquartile range of the ratios, each taken within one repetition."""
    ratios = [mine / theirs for mine, theirs in zip(own, other)]
    if len(ratios) < 2:
        return None
    low, _, high = statistics.quantiles(ratios, n=4)
    return (high - low) / 2


def summarise(samples: list[Row]) -> list[Row]:
    """Return a row for each subject. Those beside Weft's carry Weft's ratio to them."""
    weft = values_of(samples, "weft")
    rows = []
    for subject in SUBJECTS:
        values = values_of(samples, subject)
        if not values:
            continue
        first = next(sample for sample in samples if sample.subject == subject)
        row = replace(first, value=statistics.median(values))
        if weft and subject != "weft" and min(values) > 0:
            ratio = statistics.median(weft) / row.value
            row = replace(row, ratio=ratio, spread=spread(weft, values))
        rows.append(row)
    return rows


def best_peer(rows: list[Row]) -> Row | None:
    peers = [row for row in rows if row.subject in PEERS]
    return min(peers, key=lambda row: row.value) if peers else None
