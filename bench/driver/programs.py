"""Configures and builds the benchmark programs, and reads what the build offers."""

import hashlib
import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from catalog import BenchError

ROOT = Path(__file__).resolve().parents[2]


@dataclass(frozen=True)
class Program:
    name: str
    path: Path
    version: str
    includes: list[str]


@dataclass(frozen=True)
class Manifest:
    compiler: str
    compiler_name: str
    programs: dict[str, Program]


class Build:
    """A build tree. Each compiler and set of flags has its own, so switching rebuilds nothing."""

    def __init__(self, portable: bool) -> None:
        self.flags = "-O2" if portable else "-O3 -march=native"
        name = "bench-portable" if portable else "bench"
        if compiler := os.environ.get("CXX", "").strip():
            digest = hashlib.sha256(compiler.encode()).hexdigest()[:6]
            name += f"-{Path(compiler.split()[0]).name}-{digest}"
        self.directory = ROOT / "build" / name

    def configure(self) -> None:
        options = {
            "CMAKE_BUILD_TYPE": "Release",
            "CMAKE_CXX_FLAGS_RELEASE": f"{self.flags} -DNDEBUG",
            "WEFT_BUILD_BENCHMARKS": "ON",
            "WEFT_C": "ON",
            "WEFT_IO": "AUTO",
        }
        unwanted = "BUILD_EXAMPLES", "INSTALL", "INSPECTOR"
        options |= {"BUILD_TESTING": "OFF"} | {f"WEFT_{name}": "OFF" for name in unwanted}
        command = ["cmake", "-S", str(ROOT), "-B", str(self.directory), "-G", "Ninja"]
        command += ["--log-level=WARNING", "--no-warn-unused-cli"]
        command += [f"-D{name}={value}" for name, value in options.items()]
        if subprocess.run(command, stdout=subprocess.DEVNULL, check=False).returncode != 0:
            raise BenchError("CMake could not configure the benchmarks; its messages are above.")

    def compile(self, programs: list[Program]) -> None:
        command = ["cmake", "--build", str(self.directory), "--target"]
        command += [f"weft_bench_{program.name}" for program in programs]
        if subprocess.run(command, stdout=sys.stderr, check=False).returncode != 0:
            raise BenchError("The benchmarks did not build; the compiler's messages are above.")

    def manifest(self) -> Manifest:
        path = self.directory / "bench" / "manifest.json"
        if not path.exists():
            raise BenchError(f"Nothing is built in {self.directory}. Run without --no-build.")
        data = json.loads(path.read_text(encoding="utf-8"))
        programs = {
            name: Program(
                name,
                Path(entry["path"]),
                entry["version"],
                [directory for directory in entry["includes"].split("|") if directory],
            )
            for name, entry in data["programs"].items()
        }
        return Manifest(data["compiler"], data["compiler_name"], programs)
