cmake_minimum_required(VERSION 3.25)
project(weft VERSION 0.1.0 DESCRIPTION "An Entity Component System for C++20" LANGUAGES CXX)

option(WEFT_INSTALL "Generate install rules" ${PROJECT_IS_TOP_LEVEL})
option(WEFT_WERROR "Treat warnings in Weft's own code as errors" OFF)
option(WEFT_FEW_UNITS "Compile the libraries as a few large files: less work, on fewer cores" OFF)
mark_as_advanced(WEFT_FEW_UNITS)

include(GNUInstallDirs)
include(cmake/WeftDependencies.cmake)
include(cmake/WeftLibrary.cmake)

if(PROJECT_IS_TOP_LEVEL)
    include(cmake/WeftDevelopment.cmake)
endif()

set(core_patterns base reflect storage relations query mutation world schedule snapshot join index prefab plugin doors)
list(TRANSFORM core_patterns REPLACE ".+" "src/\\0/*.cpp")
file(GLOB core_sources CONFIGURE_DEPENDS ${core_patterns})
weft_add_library(core SOURCES ${core_sources})
target_compile_features(weft_core PUBLIC cxx_std_20)
target_link_libraries(weft_core PRIVATE ${CMAKE_DL_LIBS})
if(MSVC)
    # The linker puts the debugger's views into each program's debug information.
    target_sources(weft_core INTERFACE
        "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/debuggers/weft.natvis>"
        "$<INSTALL_INTERFACE:${CMAKE_INSTALL_DATADIR}/weft/weft.natvis>")
endif()

# Each layer is one translation unit: it builds several times sooner, and its files inline each other.
set_target_properties(weft_core PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
foreach(source IN LISTS core_sources)
    cmake_path(GET source PARENT_PATH layer)
    cmake_path(GET layer FILENAME layer)
    # The plugin layer includes the system's headers, whose macros must not reach the others.
    if(WEFT_FEW_UNITS AND NOT layer STREQUAL "plugin")
        set(layer core)
    endif()
    set_source_files_properties("${source}" PROPERTIES UNITY_GROUP ${layer})
endforeach()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # GCC takes an included source for a header, where anonymous namespaces are suspect.
    target_compile_options(weft_core PRIVATE -Wno-subobject-linkage)
endif()

# A module may use those listed before it.
foreach(module IN ITEMS tbb io net mpi c inspector)
    add_subdirectory(src/${module})
endforeach()

if(WEFT_INSTALL)
    include(cmake/WeftInstall.cmake)
endif()

# A project that embeds Weft gets the libraries and nothing else.
if(PROJECT_IS_TOP_LEVEL)
    if(WEFT_BUILD_EXAMPLES)
        add_subdirectory(examples)
    endif()
    if(BUILD_TESTING)
        add_subdirectory(tests)
    endif()
    if(BUILD_TESTING AND WEFT_TEST_DOCS)
        add_subdirectory(docs)
    endif()
    if(WEFT_BUILD_BENCHMARKS AND EXISTS "${PROJECT_SOURCE_DIR}/bench")
        add_subdirectory(bench)
    endif()
endif()
