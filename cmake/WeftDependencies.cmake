# Finds third-party libraries. The build and the installed package share this file.

# _weft_find_library(<name> TARGETS <target>... PACKAGE <arguments of find_package>...
#                    [PKG_CONFIG <name>])
#
# Defines weft_uses::<name> from the first of: a target that the host's project already has, a CMake
# package, a pkg-config package. Its property WEFT_ORIGIN names the target behind it.
function(_weft_find_library name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "PKG_CONFIG" "TARGETS;PACKAGE")
    if(TARGET weft_uses::${name})
        return()
    endif()
    foreach(weft_source IN ITEMS host package pkg-config)
        if(weft_source STREQUAL "package")
            find_package(${arg_PACKAGE} CONFIG QUIET)
        elseif(weft_source STREQUAL "pkg-config" AND arg_PKG_CONFIG)
            _weft_find_pkg_config(${arg_PKG_CONFIG})
            set(arg_TARGETS PkgConfig::${arg_PKG_CONFIG})
        endif()
        foreach(weft_target IN LISTS arg_TARGETS)
            if(TARGET ${weft_target})
                add_library(weft_uses::${name} INTERFACE IMPORTED)
                set_target_properties(weft_uses::${name} PROPERTIES
                    INTERFACE_LINK_LIBRARIES ${weft_target} WEFT_ORIGIN ${weft_target})
                return()
            endif()
        endforeach()
    endforeach()
endfunction()

function(_weft_find_pkg_config name)
    find_package(PkgConfig QUIET)
    if(PKG_CONFIG_FOUND)
        pkg_check_modules(${name} QUIET IMPORTED_TARGET ${name})
    endif()
endfunction()

# The names under which Debian, conda-forge, vcpkg, Conan and each library's own build offer it.
function(_weft_find_known_library name)
    if(name STREQUAL "nlohmann_json")
        _weft_find_library(${name} TARGETS nlohmann_json::nlohmann_json nlohmann_json
            PACKAGE nlohmann_json 3.11)
    elseif(name STREQUAL "xxhash")
        _weft_find_library(${name} TARGETS xxHash::xxhash PACKAGE xxHash PKG_CONFIG libxxhash)
    elseif(name STREQUAL "zstd")
        _weft_find_library(${name}
            TARGETS zstd::libzstd zstd::libzstd_shared zstd::libzstd_static
                    libzstd libzstd_shared libzstd_static
            PACKAGE zstd PKG_CONFIG libzstd)
    elseif(name STREQUAL "cpp-httplib")
        _weft_find_library(${name} TARGETS httplib::httplib PACKAGE httplib PKG_CONFIG cpp-httplib)
    elseif(name STREQUAL "oneTBB")
        _weft_find_library(${name} TARGETS TBB::tbb PACKAGE TBB 2021)
    elseif(name STREQUAL "MPI")
        # CMake finds it with a module of its own. Weft uses none of the old C++ bindings.
        if(NOT TARGET MPI::MPI_CXX AND CMAKE_CXX_COMPILER_LOADED AND NOT CMAKE_CROSSCOMPILING)
            set(MPI_CXX_SKIP_MPICXX ON)
            find_package(MPI 3.0 QUIET COMPONENTS CXX)
        endif()
        if(MPI_CXX_FOUND OR (TARGET MPI::MPI_CXX AND NOT DEFINED MPI_CXX_FOUND))
            _weft_find_library(${name} TARGETS MPI::MPI_CXX)
        endif()
    else()
        message(FATAL_ERROR "Add ${name} to ${CMAKE_CURRENT_FUNCTION_LIST_FILE}.")
    endif()
endfunction()

# weft_find_dependencies(<missing> [LIBRARIES <name>...] [HEADERS <name>...]
#                        [PACKAGES "<name> [<version>]"...] [PKG_CONFIG <name>...]
#                        [MODULES <module>...])
#
# Looks quietly for the libraries above (each gives weft_uses::<name>; HEADERS are those that only
# the build needs), for CMake packages, for pkg-config packages (each gives PkgConfig::<name>) and
# for Weft's own modules. Sets <missing> to the names of those not found, as text; empty if all were.
function(weft_find_dependencies missing)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "LIBRARIES;HEADERS;PACKAGES;PKG_CONFIG;MODULES")
    set(weft_absent "")
    foreach(weft_library IN LISTS arg_LIBRARIES arg_HEADERS)
        _weft_find_known_library(${weft_library})
        if(NOT TARGET weft_uses::${weft_library})
            list(APPEND weft_absent ${weft_library})
        endif()
    endforeach()
    foreach(weft_request IN LISTS arg_PACKAGES)
        string(REPLACE " " ";" weft_words "${weft_request}")
        list(GET weft_words 0 weft_package)
        find_package(${weft_words} QUIET)
        if(NOT ${weft_package}_FOUND)
            list(APPEND weft_absent "${weft_request}")
        endif()
    endforeach()
    foreach(weft_package IN LISTS arg_PKG_CONFIG)
        _weft_find_pkg_config(${weft_package})
        if(NOT TARGET PkgConfig::${weft_package})
            list(APPEND weft_absent "${weft_package} (through pkg-config)")
        endif()
    endforeach()
    foreach(weft_module IN LISTS arg_MODULES)
        if(NOT TARGET weft::${weft_module})
            list(APPEND weft_absent "weft::${weft_module}")
        endif()
    endforeach()
    list(JOIN weft_absent ", " weft_absent)
    set(${missing} "${weft_absent}" PARENT_SCOPE)
endfunction()
