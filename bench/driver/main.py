"""Builds the benchmarks, runs them, and prints medians and ratios. See docs/benchmarks.md."""

import argparse
import re
import sys
from pathlib import Path

import chart
import report
import scaling
from catalog import SUBJECTS, WORKLOADS, BenchError, Row, disagreement, program_of
from programs import Build, Manifest, Program
from runner import Runner, offered_rows
from summary import summarise


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="scripts/bench",
        description=__doc__,
        epilog="CXX picks the compiler; CMAKE_PREFIX_PATH says where EnTT and flecs are.",
    )
    add = parser.add_argument
    add("--filter", metavar="REGEX", default="", help="run the workloads whose names match")
    add("--subjects", metavar="A,B", default=",".join(SUBJECTS), help="default: %(default)s")
    add("--repetitions", metavar="N", type=int, help="default: 5, or more for a quick workload")
    add("--entities", metavar="N", type=int, default=100_000, help="default: %(default)s")
    add("--portable", action="store_true", help="build with -O2, not -O3 -march=native")
    add("--scaling", action="store_true", help="measure Weft in worlds of several sizes")
    add("--json", metavar="FILE", type=Path, help="write the rows to FILE as well")
    add("--chart", metavar="FILE", type=Path, help="draw the ratios to the best peer as SVG")
    add("--markdown", action="store_true", help="print the table as Markdown")
    stage = parser.add_mutually_exclusive_group()
    stage.add_argument("--no-build", action="store_true", help="run what is already built")
    stage.add_argument("--build-only", action="store_true", help="build, and run nothing")
    arguments = parser.parse_args()

    known = scaling.WORKLOADS if arguments.scaling else WORKLOADS
    try:
        arguments.workloads = [name for name in known if re.search(arguments.filter, name)]
    except re.error as error:
        parser.error(f"--filter is not a regular expression: {error}")
    if not arguments.workloads:
        parser.error(f"--filter matches none of: {', '.join(known)}")
    named = arguments.subjects.split(",")
    if unknown := [name for name in named if name not in SUBJECTS]:
        parser.error(f"'{unknown[0]}' is no subject; choose from: {', '.join(SUBJECTS)}")
    arguments.subjects = [name for name in SUBJECTS if name in named]
    if arguments.scaling:
        if arguments.json or arguments.chart:
            parser.error("--scaling prints a table, and takes neither --json nor --chart")
        arguments.subjects = [name for name in arguments.subjects if name in scaling.SUBJECTS]
        if not arguments.subjects:
            parser.error(f"--scaling measures only these subjects: {', '.join(scaling.SUBJECTS)}")
    if arguments.repetitions is not None and arguments.repetitions < 1:
        parser.error("--repetitions must be 1 or more")
    if arguments.entities < 1000:
        parser.error("--entities must be 1000 or more")
    for flag, path in (("--json", arguments.json), ("--chart", arguments.chart)):
        if path and (path.is_dir() or not path.parent.is_dir()):
            parser.error(f"{flag} needs a file in a directory that exists, not {path}")
    return arguments


def needed_programs(manifest: Manifest, workloads: list[str], subjects: list[str]) -> list[Program]:
    programs = []
    for name in dict.fromkeys(program_of(w, subject) for subject in subjects for w in workloads):
        if name in manifest.programs:
            programs.append(manifest.programs[name])
        else:
            print(f"{name} is skipped: CMake did not find it.", file=sys.stderr)
    if not programs:
        raise BenchError("None of these subjects is available. Add them to CMAKE_PREFIX_PATH.")
    return programs


def plan_run(
    workloads: list[str], subjects: list[str], offered: set[tuple[str, str]]
) -> dict[str, list[str]]:
    """The subjects of each workload. Weft has a row for all, so a missing one is announced."""
    plan = {}
    for workload in workloads:
        if "weft" in subjects and (workload, "weft") not in offered:
            print(f"Weft's {workload} is skipped: its module was not built.", file=sys.stderr)
        if present := [name for name in subjects if (workload, name) in offered]:
            plan[workload] = present
    if not plan:
        raise BenchError("These subjects have no row for these workloads.")
    return plan


def run(arguments: argparse.Namespace) -> None:
    build = Build(arguments.portable)
    if not arguments.no_build:
        build.configure()
    manifest = build.manifest()
    programs = needed_programs(manifest, arguments.workloads, arguments.subjects)
    if not arguments.no_build:
        build.compile(programs)
    if arguments.build_only:
        return

    offered = {row for program in programs for row in offered_rows(program)}
    plan = plan_run(arguments.workloads, arguments.subjects, offered)

    setting = [report.machine(), f"{manifest.compiler_name} {build.flags}"]
    setting += [f"{p.name} {p.version}" for p in manifest.programs.values() if p.version]
    runner = Runner(manifest, arguments.repetitions, arguments.entities)
    if arguments.scaling:
        print("; ".join(setting) + ". Nanoseconds, by entities / further types.\n")
        for line in scaling.table(runner, plan, arguments.markdown):
            print(line, flush=True)
        return

    setting += [f"{arguments.entities:,} entities"]
    print("; ".join(setting) + ".\n")
    print(report.heading(arguments.markdown), flush=True)
    rows: list[Row] = []
    faults = []
    for workload, subjects in plan.items():
        try:
            samples = runner.sample(workload, subjects)
        except BenchError as error:
            faults.append(str(error))
            continue
        if not samples:
            continue
        if fault := disagreement(samples):
            faults.append(fault)
        result = summarise(samples)
        print(report.line(report.cells(result), arguments.markdown), flush=True)
        rows += result

    if arguments.json:
        arguments.json.write_text(report.to_json(rows), encoding="utf-8")
    if arguments.chart:
        arguments.chart.write_text(chart.to_svg(rows), encoding="utf-8")
    if faults:
        raise BenchError("\n".join(faults))


def main() -> int:
    try:
        run(parse_arguments())
    except (BenchError, OSError) as error:
        print(error, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())
