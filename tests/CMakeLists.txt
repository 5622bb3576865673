# Each tests/<directory>/CMakeLists.txt is picked up, and declares its tests with these functions.

find_package(GTest REQUIRED)
# scripts/cross builds GoogleTest for its platform, and does without the property tests.
if(NOT CMAKE_CROSSCOMPILING)
    find_package(rapidcheck REQUIRED)
endif()
find_package(Threads REQUIRED)

add_compile_definitions(WEFT_CONST_GET)

# The preset named beside each target builds it alone, and runs the tests with its label.
add_custom_target(weft_tests_threads)        # tsan
add_custom_target(weft_tests_no_exceptions)  # no-exceptions

function(_weft_add_test_program name)
    add_executable(${name} ${ARGN})
    weft_target_defaults(${name})
    target_include_directories(${name} PRIVATE "${weft_SOURCE_DIR}/tests" "${weft_SOURCE_DIR}/src")
    target_compile_options(${name} PRIVATE ${WEFT_TEST_OPTIONS} $<$<BOOL:${MSVC}>:/bigobj>)
    target_link_libraries(${name} PRIVATE weft::core)
endfunction()

# Reading these headers is a third of the time that a test takes to compile.
file(CONFIGURE OUTPUT precompiled.cpp CONTENT "")
add_library(weft_test_headers OBJECT EXCLUDE_FROM_ALL "${CMAKE_CURRENT_BINARY_DIR}/precompiled.cpp")
weft_target_defaults(weft_test_headers)
target_compile_options(weft_test_headers PRIVATE ${WEFT_TEST_OPTIONS})
target_link_libraries(weft_test_headers PRIVATE weft::core GTest::gmock Threads::Threads)
target_precompile_headers(weft_test_headers PRIVATE
    <algorithm> <filesystem> <fstream> <random> <thread> <gmock/gmock.h> <weft/weft.hpp>)

# weft_add_test(<name> [SOURCES <file>...] [LIBRARIES <target>...] [LABELS <label>...] [NO_UNITY]
#               [NO_PRECOMPILED])
#
# Adds a GoogleTest program as one CTest test, linked with weft::core and GoogleMock. SOURCES
# defaults to the .cpp files of the current directory. Property tests name the library `rapidcheck`;
# the test presets seed them. A test that names an absent weft:: module is left out.
#
# Sources are compiled several to a translation unit, so names at namespace scope, anonymous
# namespaces included, must be unique within the program. NO_UNITY compiles each by itself.
# NO_PRECOMPILED is for a test with compiler options of its own, or with macros for Weft's headers.
function(weft_add_test name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "NO_UNITY;NO_PRECOMPILED" "" "SOURCES;LIBRARIES;LABELS")
    weft_lacks_module(lacking ${name} ${arg_LIBRARIES})
    if(lacking OR ("rapidcheck" IN_LIST arg_LIBRARIES AND NOT TARGET rapidcheck))
        return()
    endif()
    if(NOT arg_SOURCES)
        file(GLOB arg_SOURCES CONFIGURE_DEPENDS *.cpp)
    endif()
    _weft_add_test_program(${name} ${arg_SOURCES})
    target_link_libraries(${name} PRIVATE
        ${arg_LIBRARIES} GTest::gmock GTest::gtest_main Threads::Threads)
    if(NOT arg_NO_PRECOMPILED AND NOT CMAKE_CROSSCOMPILING AND NOT MSVC)
        target_precompile_headers(${name} REUSE_FROM weft_test_headers)
    endif()
    if(NOT arg_NO_UNITY)
        set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 8)
        # GCC takes an included source for a header, where anonymous namespaces are suspect.
        target_compile_options(${name} PRIVATE
            $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)
    endif()

    add_test(NAME ${name} COMMAND ${name} --gtest_brief=1)
    set_tests_properties(${name} PROPERTIES LABELS "${arg_LABELS}" TIMEOUT 600)
    foreach(label IN LISTS arg_LABELS)
        if(TARGET weft_tests_${label})
            add_dependencies(weft_tests_${label} ${name})
        endif()
    endforeach()
endfunction()

# weft_add_compile_fail_test(<name> <source> <regex> [<macro>...])
#
# Passes if the source is refused with a message that matches. Only the syntax is checked. The
# macros are defined for the run, so one file can hold several cases.
function(weft_add_compile_fail_test name source expected)
    cmake_path(ABSOLUTE_PATH source)
    list(TRANSFORM ARGN PREPEND -D OUTPUT_VARIABLE options)
    if(MSVC)
        list(APPEND options /nologo /std:c++20 /EHsc /Zs)
    else()
        list(APPEND options -std=c++20 -fsyntax-only)
    endif()
    weft_add_failure_test(${name} "${expected}" "${CMAKE_CXX_COMPILER}" ${options}
        "-I${weft_SOURCE_DIR}/include" "-I${weft_SOURCE_DIR}/tests" "${source}")
    set_tests_properties(${name} PROPERTIES LABELS compile_fail)
endfunction()

# weft_add_fuzzer(<name> SOURCES <file>... [LIBRARIES <target>...] [CORPUS <directory>]
#                 [ARGS <libFuzzer flag>...])
#
# Where WEFT_FUZZ is on, adds a libFuzzer program and a test that runs it for three seconds. CORPUS
# holds seed inputs and is only read; new inputs and crashes go to the build tree.
function(weft_add_fuzzer name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "CORPUS" "SOURCES;LIBRARIES;ARGS")
    if(NOT WEFT_FUZZ)
        return()
    endif()
    weft_lacks_module(lacking ${name} ${arg_LIBRARIES})
    if(lacking)
        return()
    endif()
    _weft_add_test_program(${name} ${arg_SOURCES})
    target_compile_options(${name} PRIVATE -fsanitize=fuzzer)
    target_link_options(${name} PRIVATE -fsanitize=fuzzer)
    target_link_libraries(${name} PRIVATE ${arg_LIBRARIES})

    set(findings "${CMAKE_CURRENT_BINARY_DIR}/${name}-corpus")
    file(MAKE_DIRECTORY "${findings}")
    if(arg_CORPUS)
        cmake_path(ABSOLUTE_PATH arg_CORPUS)
    endif()
    add_test(NAME ${name}
        COMMAND ${name} -seed=1 -max_total_time=3 -timeout=20 ${arg_ARGS} "${findings}" ${arg_CORPUS})
    set_tests_properties(${name} PROPERTIES LABELS fuzz TIMEOUT 120)
endfunction()

# `package` is an outside project, built by its own `run` script.
weft_add_subdirectories(package)
