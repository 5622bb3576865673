# Links weft::c for the npm package. bindings/js/build configures it with Emscripten, and gives it
# SOURCES: a folder with the sources of zstd and xxHash, and the headers of nlohmann/json.
cmake_minimum_required(VERSION 3.25)
project(weft_wasm LANGUAGES C CXX)

# The package is downloaded, so size comes first.
add_compile_options(-Oz -fwasm-exceptions -DNDEBUG)

file(GLOB zstd_sources "${SOURCES}/libzstd/lib/*compress/*.c" "${SOURCES}/libzstd/lib/common/*.c")
add_library(libzstd STATIC ${zstd_sources})
target_include_directories(libzstd SYSTEM PUBLIC "${SOURCES}/libzstd/lib")
target_compile_definitions(libzstd PRIVATE ZSTD_NO_INLINE ZSTD_DISABLE_ASM HUF_FORCE_DECOMPRESS_X1
    ZSTD_FORCE_DECOMPRESS_SEQUENCES_SHORT ZSTD_TRACE=0)

add_library(xxhash STATIC "${SOURCES}/xxhash/xxhash.c")
target_include_directories(xxhash SYSTEM PUBLIC "${SOURCES}/xxhash")
add_library(xxHash::xxhash ALIAS xxhash)

add_library(nlohmann_json INTERFACE)
target_include_directories(nlohmann_json SYSTEM INTERFACE "${SOURCES}/include")

foreach(module IN ITEMS IO NET C)
    set(WEFT_${module} ON)
endforeach()
set(WEFT_TBB OFF)
set(WEFT_INSPECTOR OFF)
add_subdirectory(../../.. weft)
# Nothing is linked dynamically, and position-independent code is larger.
set_target_properties(weft_core weft_io weft_net weft_c PROPERTIES POSITION_INDEPENDENT_CODE OFF)
# As one translation unit, the core takes less time to compile, and its layers inline each other.
set_target_properties(weft_core PROPERTIES UNITY_BUILD_MODE BATCH UNITY_BUILD_BATCH_SIZE 0)

# link(<name> <file>...): <name>.wasm, which exports the functions that the files in src/ list.
function(link name)
    set(exports "")
    foreach(file IN LISTS ARGN)
        set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "../src/${file}")
        file(STRINGS "../src/${file}" lines REGEX "^  (weft_[a-z_]+|malloc|free)\\(")
        list(APPEND exports ${lines})
    endforeach()
    list(TRANSFORM exports REPLACE "^  ([a-z_]+).*" "-Wl,--export=\\1")
    add_executable(${name} $<TARGET_OBJECTS:glue>)
    set_target_properties(${name} PROPERTIES SUFFIX .wasm LINKER_LANGUAGE CXX)
    target_link_libraries(${name} PRIVATE weft::c)
    # Only the linker runs, and split.js does the rest. The stack comes first, so that its overflow
    # is a trap. getenv() brings a constructor, and those must all be in the first part.
    target_link_options(${name} PRIVATE ${exports} -O1 -g2 -fwasm-exceptions --no-entry
        --oformat=bare -Wno-experimental -sSTANDALONE_WASM -sSTRICT -sSUPPORT_LONGJMP=0
        -sIMPORTED_MEMORY -sALLOW_MEMORY_GROWTH -sINITIAL_MEMORY=4MB -sMAXIMUM_MEMORY=2GB
        -sSTACK_SIZE=1MB -Wl,--export=getenv -Wl,--growable-table
        -Wl,--stack-first,--no-demangle,--strip-debug,--keep-section=name)
endfunction()

add_library(glue OBJECT glue.c)
target_link_libraries(glue PRIVATE weft::c)
target_compile_options(glue PRIVATE -Wall -Wextra -Wconversion -Werror)
link(core abi.ts)
link(search abi.ts abi-search.ts)
link(whole abi.ts abi-search.ts abi-files.ts)

find_program(NODE node REQUIRED)
set(parts weft.wasm weft-search.wasm weft-files.wasm)
add_custom_command(OUTPUT ${parts} COMMAND ${NODE} "${PROJECT_SOURCE_DIR}/split.js"
    DEPENDS core search whole split.js VERBATIM)
add_custom_target(parts ALL DEPENDS ${parts})
