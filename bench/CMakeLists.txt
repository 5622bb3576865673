# A program holds rows of one library, so that no subject shares a heap or a build with another.
# scripts/bench learns what there is from the manifest.json written here.

find_package(benchmark REQUIRED)

add_library(weft_bench_harness OBJECT
    harness/heap.cpp harness/main.cpp harness/plans.cpp harness/run.cpp)
weft_target_defaults(weft_bench_harness)
target_include_directories(weft_bench_harness PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(weft_bench_harness PUBLIC benchmark::benchmark)

set(entries "")

# weft_add_bench(<library> [VARIANT <suffix>] [VERSION <version>] [LINK <target>]
#                [OPTIONS <compiler option>...] TOPICS <topic>...)
#
# Builds subjects/<library>/<topic>.cpp as weft_bench_<library>, or weft_bench_<library>_<suffix>,
# and enters it in the manifest.
function(weft_add_bench library)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "VARIANT;VERSION;LINK" "OPTIONS;TOPICS")
    string(JOIN _ name ${library} ${arg_VARIANT})
    set(target weft_bench_${name})
    list(TRANSFORM arg_TOPICS REPLACE ".+" "subjects/${library}/\\0.cpp" OUTPUT_VARIABLE sources)
    add_executable(${target} ${sources})
    weft_target_defaults(${target})
    target_compile_options(${target} PRIVATE ${arg_OPTIONS})
    target_link_libraries(${target} PRIVATE weft_bench_harness ${arg_LINK})

    set(includes "")
    if(arg_LINK AND NOT arg_VARIANT)
        set(includes "$<TARGET_PROPERTY:${arg_LINK},INTERFACE_INCLUDE_DIRECTORIES>")
        # scripts/bench compiles this file itself. The target shows it to editors and linters.
        add_library(${target}_compile OBJECT EXCLUDE_FROM_ALL compile/${library}.cpp)
        weft_target_defaults(${target}_compile)
        target_link_libraries(${target}_compile PRIVATE ${arg_LINK})
    endif()
    list(APPEND entries "\"${name}\": {\"path\": \"$<TARGET_FILE:${target}>\", \
\"version\": \"${arg_VERSION}\", \"includes\": \"$<JOIN:${includes},|>\"}")
    set(entries "${entries}" PARENT_SCOPE)
endfunction()

set(topics iteration memory ported relations scenes searches small structure worlds)
# The debug rows have programs of their own. Beside optimised rows, the linker could give them
# optimised copies of the library's inline functions.
set(unoptimised $<IF:$<CXX_COMPILER_ID:MSVC>,/Od,-O0>)

weft_add_bench(arrays TOPICS iteration searches snapshot)

weft_add_bench(weft VERSION "${weft_VERSION}" LINK weft::core
    TOPICS ${topics} cliffs joins prefabs schedule snapshot)
weft_add_bench(weft VARIANT debug LINK weft::core OPTIONS ${unoptimised} TOPICS debug)
weft_lacks_module(lacking "The C API's benchmark" weft::c)
if(NOT lacking)
    weft_add_bench(weft VARIANT c LINK weft::c TOPICS c)
endif()
weft_lacks_module(lacking "The parallel workload" weft::tbb)
if(NOT lacking)
    target_sources(weft_bench_weft PRIVATE subjects/weft/parallel.cpp)
    target_link_libraries(weft_bench_weft PRIVATE weft::tbb)
endif()
weft_lacks_module(lacking "The replication workloads" weft::net)
if(NOT lacking)
    target_sources(weft_bench_weft PRIVATE subjects/weft/feeds.cpp)
    target_link_libraries(weft_bench_weft PRIVATE weft::net)
endif()

find_package(EnTT 3.16 QUIET)
if(EnTT_FOUND)
    weft_add_bench(entt VERSION "${EnTT_VERSION}" LINK EnTT::EnTT TOPICS ${topics})
    weft_add_bench(entt VARIANT debug LINK EnTT::EnTT OPTIONS ${unoptimised} TOPICS debug)
    # Signals cost nothing in the topics that only iterate.
    weft_add_bench(entt VARIANT bare LINK EnTT::EnTT OPTIONS -DENTT_NO_MIXIN
        TOPICS ported scenes small structure worlds)
    weft_add_bench(entt VARIANT bare_debug LINK EnTT::EnTT OPTIONS -DENTT_NO_MIXIN ${unoptimised}
        TOPICS debug)
else()
    message(STATUS "The EnTT benchmarks are skipped: could not find EnTT 3.16")
endif()

# The flecs package states no version, so it is read from the header.
find_package(flecs QUIET)
set(flecs_target flecs::flecs_static)
if(NOT TARGET ${flecs_target})
    set(flecs_target flecs::flecs)
endif()
set(flecs_version 0)
if(TARGET ${flecs_target})
    get_target_property(flecs_includes ${flecs_target} INTERFACE_INCLUDE_DIRECTORIES)
    find_file(flecs_header flecs.h PATHS ${flecs_includes} NO_DEFAULT_PATH NO_CACHE REQUIRED)
    file(STRINGS "${flecs_header}" flecs_version REGEX "define FLECS_VERSION_(MAJOR|MINOR|PATCH) ")
    string(REGEX MATCHALL "[0-9]+" flecs_version "${flecs_version}")
    list(JOIN flecs_version . flecs_version)
endif()
if(flecs_version VERSION_GREATER_EQUAL 4.1.6)
    weft_add_bench(flecs VERSION "${flecs_version}" LINK ${flecs_target}
        TOPICS ${topics} joins prefabs)
    weft_add_bench(flecs VARIANT debug LINK ${flecs_target} OPTIONS ${unoptimised} TOPICS debug)
else()
    message(STATUS "The flecs benchmarks are skipped: could not find flecs 4.1.6")
endif()

list(JOIN entries ",\n    " entries)
file(GENERATE OUTPUT manifest.json CONTENT "{
  \"compiler\": \"${CMAKE_CXX_COMPILER}\",
  \"compiler_name\": \"${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}\",
  \"programs\": {
    ${entries}
  }
}
")
