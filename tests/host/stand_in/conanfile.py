"""Offers a library that is on this machine under its name and targets in Conan Center, so that
Weft's recipe can be tested without a network. The name and the version come from the command line."""

import os

from conan import ConanFile  # type: ignore  # It exists only inside Conan.

# The CMake package, the Conan component, the CMake target and the libraries of each.
KNOWN = {
    "onetbb": ("TBB", "libtbb", "TBB::tbb", ["tbb"]),
    "xxhash": ("xxHash", "libxxhash", "xxHash::xxhash", ["xxhash"]),
    "zstd": ("zstd", "zstdlib", "zstd::libzstd_static", ["zstd"]),
    "nlohmann_json": ("nlohmann_json", None, "nlohmann_json::nlohmann_json", []),
    "cpp-httplib": ("httplib", None, "httplib::httplib", []),
}


class StandIn(ConanFile):  # type: ignore
    def package_info(self) -> None:
        package, component, target, libraries = KNOWN[self.name]
        self.cpp_info.set_property("cmake_file_name", package)
        part = self.cpp_info.components[component] if component else self.cpp_info
        part.set_property("cmake_target_name", target)
        part.system_libs = libraries
        part.libdirs = []
        part.includedirs = [os.environ["HTTPLIB_DIR"]] if self.name == "cpp-httplib" else []
