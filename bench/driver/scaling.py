"""Measures how Weft's cost for an operation grows with the world."""

import statistics
from collections.abc import Iterator
from dataclasses import replace

import report
from runner import Runner

WORKLOADS = """
    move_100k move_combinations create spawn_bulk destroy destroy_shuffled get_random add_remove
    batch_tag hierarchy_build hierarchy_destroy retarget transforms capture restore
""".split()
SUBJECTS = ["weft", "arrays", "memcpy"]

# Each column's entities, and the component types in use besides the workload's own.
SIZES = [(100_000, 10), (1_000_000, 10), (10_000_000, 10), (100_000, 1000), (100_000, 10_000)]
REPETITIONS = 3


def figures(runner: Runner, workload: str, subject: str) -> list[str]:
    """Measure the sizes in turn, so that a slow spell of the machine falls on them all."""
    runners = [replace(runner, entities=n, types=types, repetitions=1) for n, types in SIZES]
    rounds = [
        [sized.sample(workload, [subject])[0].value for sized in runners]
        for _ in range(runner.repetitions or REPETITIONS)
    ]
    return [report.figure(statistics.median(values)) for values in zip(*rounds)]


def table(runner: Runner, plan: dict[str, list[str]], markdown: bool) -> Iterator[str]:
    """Yield the lines as they are measured. Plain arrays and memcpy show what the caches dictate."""
    headings = ["workload", "subject", *(f"{n:,} / {types:,}" for n, types in SIZES)]
    widths = [19, 7, *map(len, headings[2:])]
    yield report.heading(markdown, headings, widths)
    for workload, subjects in plan.items():
        for subject in subjects:
            yield report.line([workload, subject, *figures(runner, workload, subject)], markdown, widths)
