# Options and defaults that apply only when Weft is the top-level project.

enable_language(C)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The build type" FORCE)
endif()
if(WIN32)
    # Windows looks for a program's DLLs beside it.
    set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
endif()

# Someone who only wants to install the library need not have the test frameworks.
if(NOT DEFINED BUILD_TESTING)
    weft_find_dependencies(missing PACKAGES GTest rapidcheck)
    if(missing)
        message(STATUS "The tests are off: could not find ${missing}")
        set(BUILD_TESTING OFF)
    endif()
endif()

option(BUILD_TESTING "Build the tests" ON)
option(WEFT_BUILD_EXAMPLES "Build the examples" ON)
option(WEFT_REQUIRE_EXAMPLES "Fail if an example lacks a dependency" OFF)
option(WEFT_BUILD_BENCHMARKS "Build the benchmarks" OFF)
option(WEFT_TEST_DOCS "Compile and run the manual's programs as tests" ON)
option(WEFT_FUZZ "Build the libFuzzer targets (needs Clang and a sanitizer)" OFF)
set(WEFT_TEST_OPTIONS "" CACHE STRING "Extra compiler options for test code, as a list")
mark_as_advanced(WEFT_REQUIRE_EXAMPLES WEFT_TEST_DOCS WEFT_FUZZ WEFT_TEST_OPTIONS)

if(BUILD_TESTING)
    enable_testing()
endif()

# weft_add_subdirectories([<name to leave out>...])
#
# Adds each directory below the current one that has a CMakeLists.txt.
function(weft_add_subdirectories)
    file(GLOB lists CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */CMakeLists.txt)
    foreach(list IN LISTS lists)
        cmake_path(GET list PARENT_PATH directory)
        if(NOT directory IN_LIST ARGN)
            add_subdirectory(${directory})
        endif()
    endforeach()
endfunction()

# weft_add_failure_test(<name> <regex> <command>...)
#
# Adds a test that passes if the command fails with a message that matches.
function(weft_add_failure_test name expected)
    add_test(NAME ${name} COMMAND "${CMAKE_COMMAND}" "-DCOMMAND=${ARGN}" "-DEXPECTED=${expected}"
                                  -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/ExpectFailure.cmake")
endfunction()

# weft_lacks_module(<result> <program> <library>...)
#
# Tells whether one of the libraries is a Weft module that is switched off, and if so says that the
# program is left out.
function(weft_lacks_module result program)
    set(${result} FALSE PARENT_SCOPE)
    foreach(library IN LISTS ARGN)
        if(library MATCHES "^weft::(tbb|io|net|mpi|c|inspector)$" AND NOT TARGET ${library})
            message(STATUS "${program} is left out: ${library} is off")
            set(${result} TRUE PARENT_SCOPE)
            return()
        endif()
    endforeach()
endfunction()
