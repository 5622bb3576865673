"""A Conan 2 recipe that packages the checkout it is in: conan create packaging/conan"""

import re
from pathlib import Path
from typing import Any

from conan import ConanFile  # type: ignore  # It exists only inside Conan.
from conan.errors import ConanInvalidConfiguration  # type: ignore
from conan.tools.build import check_min_cppstd  # type: ignore
from conan.tools.cmake import CMake, CMakeDeps, CMakeToolchain, cmake_layout  # type: ignore
from conan.tools.files import copy, rmdir  # type: ignore

required_conan_version = ">=2.0.9"

# Each optional library, which is also an option, and the packages that it needs.
MODULES: dict[str, list[str]] = {
    "tbb": ["onetbb/[>=2021.8]"],
    "io": ["nlohmann_json/[>=3.11 <4]", "xxhash/[>=0.8.1 <1]", "zstd/[>=1.5 <2]"],
    "net": [],
    "c": [],
    "inspector": ["cpp-httplib/[>=0.11.4 <1]"],
}
HEADER_ONLY = ("nlohmann_json/", "cpp-httplib/")


class Weft(ConanFile):  # type: ignore
    name = "weft"
    description = "An Entity Component System for C++20"
    license = "MIT"
    topics = ("ecs", "entity-component-system", "gamedev", "simulation")
    package_type = "library"
    settings: Any = "os", "arch", "compiler", "build_type"
    options = {name: [True, False] for name in ("shared", *MODULES)}
    default_options = {name: False for name in ("shared", *MODULES)}

    def _root(self) -> Path:
        return Path(self.recipe_folder).parents[1]

    def _has(self, module: str) -> bool:
        return bool(getattr(self.options, module))

    def set_version(self) -> None:
        text = (self._root() / "CMakeLists.txt").read_text("utf-8")
        self.version = re.findall(r"project\(weft VERSION (\S+)", text)[0]

    def export_sources(self) -> None:
        for pattern in ("CMakeLists.txt", "LICENSE"):
            copy(self, pattern, self._root(), self.export_sources_folder, excludes="*/*")
        for folder in ("cmake", "debuggers", "include", "src"):
            copy(self, "*", self._root() / folder, Path(self.export_sources_folder) / folder)

    def requirements(self) -> None:
        for module in filter(self._has, MODULES):
            for reference in MODULES[module]:
                # A host may then use any other version of these.
                self.requires(reference, visible=not reference.startswith(HEADER_ONLY))

    def validate(self) -> None:
        if self.settings.compiler.get_safe("cppstd"):
            check_min_cppstd(self, 20)
        for module in ("net", "inspector"):
            if self._has(module) and not self._has("io"):
                raise ConanInvalidConfiguration(f"weft::{module} needs weft::io. Add -o 'weft/*:io=True'.")

    def layout(self) -> None:
        cmake_layout(self)

    def generate(self) -> None:
        toolchain = CMakeToolchain(self)
        # weft::mpi must be built with the MPI of the machine that runs it.
        toolchain.cache_variables.update(BUILD_TESTING=False, WEFT_BUILD_EXAMPLES=False, WEFT_MPI=False)
        for module in MODULES:
            toolchain.cache_variables[f"WEFT_{module.upper()}"] = self._has(module)
        toolchain.generate()
        dependencies = CMakeDeps(self)
        # oneTBB's major version is a year, and a later one will do.
        dependencies.set_property("onetbb", "cmake_config_version_compat", "AnyNewerVersion")
        dependencies.generate()

    def build(self) -> None:
        cmake = CMake(self)
        cmake.configure()
        cmake.build()

    def package(self) -> None:
        CMake(self).install()
        package = Path(self.package_folder)
        copy(self, "LICENSE", self.source_folder, package / "licenses", excludes="*/*")
        for folder in ("lib/cmake", "lib/pkgconfig", "share/doc"):
            rmdir(self, package / folder)

    def package_info(self) -> None:
        needs = {
            "core": [],
            "tbb": ["core", "onetbb::libtbb"],
            "io": ["core", "xxhash::xxhash", "zstd::zstd"],
            "net": ["io", "xxhash::xxhash"],
            "c": ["core", *filter(self._has, ("tbb", "io", "net"))],
            "inspector": ["io"],
        }
        for name in ("core", *filter(self._has, MODULES)):
            component = self.cpp_info.components[name]
            component.set_property("cmake_target_name", f"weft::{name}")
            component.libs = [f"weft_{name}"]
            component.requires = needs[name]
            if self.settings.os in ("Linux", "FreeBSD"):
                component.system_libs = ["dl", "m", "pthread"]
            elif self.settings.os == "Windows" and name == "inspector":
                component.system_libs = ["ws2_32"]
