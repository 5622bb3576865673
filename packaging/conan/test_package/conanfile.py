"""Builds and runs tests/package, which has a program for each of Weft's libraries."""

from conan import ConanFile  # type: ignore  # It exists only inside Conan.
from conan.tools.build import can_run  # type: ignore
from conan.tools.cmake import CMake, cmake_layout  # type: ignore


class WeftTest(ConanFile):  # type: ignore
    settings = "os", "arch", "compiler", "build_type"
    generators = "CMakeDeps", "CMakeToolchain", "VirtualRunEnv"

    def requirements(self) -> None:
        self.requires(self.tested_reference_str)

    def layout(self) -> None:
        cmake_layout(self, src_folder="../../../tests/package")

    def build(self) -> None:
        modules = ";".join(self.dependencies["weft"].cpp_info.components)
        cmake = CMake(self)
        cmake.configure({"FROM": "package", "MODULES": modules})
        cmake.build()

    def test(self) -> None:
        if can_run(self):
            CMake(self).ctest(["--output-on-failure", "--no-tests=error"])
