"""Takes the measurements, each in a process of its own."""

import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass

from catalog import (
    COMPILED_SUBJECTS,
    LIBRARY_OF,
    PEERS,
    WORKLOADS,
    BenchError,
    Row,
    counts_bytes,
    program_of,
)
from programs import ROOT, Manifest, Program
from summary import values_of

# Unless the user gives a number, a quick workload gets more repetitions than a slow one.
FEWEST_REPETITIONS = 5
MOST_REPETITIONS = 21
SECONDS_PER_WORKLOAD = 1.0
# Compiling takes seconds and varies little.
COMPILE_REPETITIONS = 3
# In a slow workload, a peer that takes this many times as long as another is not repeated further.
OUTRUN = 2.0


def output_of(command: list[str], environment: dict[str, str] | None = None) -> str:
    result = subprocess.run(command, capture_output=True, text=True, env=environment, check=False)
    if result.returncode != 0:
        raise BenchError(
            f"This failed with status {result.returncode}: {' '.join(command)}\n{result.stderr}"
        )
    return result.stdout


def offered_rows(program: Program) -> set[tuple[str, str]]:
    """Return the (workload, subject) pairs that a program can measure."""
    if not program.path.exists():
        raise BenchError(f"{program.path} is not built. Run without --no-build.")
    rows = {("compile", s) for s in COMPILED_SUBJECTS if LIBRARY_OF[s] == program.name}
    for name in output_of([str(program.path), "--benchmark_list_tests"]).split():
        workload, subject = name.split("/")[:2]
        if workload not in WORKLOADS or subject not in LIBRARY_OF:
            raise BenchError(f"{workload}/{subject} is unknown. Add it to bench/driver/catalog.py.")
        rows.add((workload, subject))
    return rows


def contenders(samples: list[Row], subjects: list[str]) -> list[str]:
    """Leave out the peers that cannot be the best: even their least time is far behind."""
    times = {name: values_of(samples, name) for name in subjects if name in PEERS}
    bar = OUTRUN * min([max(own) for own in times.values()], default=0.0)
    return [name for name in subjects if name not in times or min(times[name]) <= bar]


@dataclass(frozen=True)
class Runner:
    manifest: Manifest
    repetitions: int | None
    entities: int
    types: int = 0

    def sample(self, workload: str, subjects: list[str]) -> list[Row]:
        """Measure the subjects in turn, so that a slow spell of the machine falls on them all."""
        samples = []
        start = time.perf_counter()
        done = 0
        while self._wants_more(workload, done, time.perf_counter() - start):
            done += 1
            rows = [self._measure(workload, subject) for subject in subjects]
            samples += [row for row in rows if row]
            subjects = [row.subject for row in rows if row]
            if not self.repetitions and time.perf_counter() - start > SECONDS_PER_WORKLOAD:
                subjects = contenders(samples, subjects)
            subjects = subjects[1:] + subjects[:1]
        return samples

    def _wants_more(self, workload: str, done: int, seconds: float) -> bool:
        if counts_bytes(workload):
            return done < 1
        if self.repetitions:
            return done < self.repetitions
        if workload == "compile":
            return done < COMPILE_REPETITIONS
        return done < (MOST_REPETITIONS if seconds < SECONDS_PER_WORKLOAD else FEWEST_REPETITIONS)

    def _measure(self, workload: str, subject: str) -> Row | None:
        program = self.manifest.programs[program_of(workload, subject)]
        if workload == "compile":
            return Row(workload, subject, self._seconds_to_compile(program), "s")

        environment = dict(os.environ)
        if counts_bytes(workload):
            # glibc counts the freed blocks in its per-thread cache as in use.
            environment["GLIBC_TUNABLES"] = "glibc.malloc.tcache_count=0"
        command = [str(program.path), f"--benchmark_filter=^{workload}/{subject}/"]
        command += ["--benchmark_format=json", f"--entities={self.entities}"]
        command += [f"--types={self.types}"]
        result = json.loads(output_of(command, environment))["benchmarks"][0]
        if result.get("error_occurred"):
            print(f"{workload}: {subject} is skipped: {result['error_message']}", file=sys.stderr)
            return None
        check = int(result["check"]) if "check" in result else None
        return Row(workload, subject, result["value"], result["label"], check)

    def _seconds_to_compile(self, program: Program) -> float:
        source = ROOT / "bench" / "compile" / f"{program.name}.cpp"
        with tempfile.TemporaryDirectory() as scratch:
            command = [self.manifest.compiler, "-std=c++20", "-O0", "-c", str(source)]
            command += [f"-I{directory}" for directory in program.includes]
            command += ["-o", os.path.join(scratch, "compile.o")]
            # The compiler may be a link to ccache.
            environment = os.environ | {"CCACHE_DISABLE": "1"}
            start = time.perf_counter()
            output_of(command, environment)
            return time.perf_counter() - start
