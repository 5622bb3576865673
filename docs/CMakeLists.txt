# Every fenced `cpp` block that contains `int main`, in the README and the manual, is compiled and
# run as the test docs_<page>_<n>. Its includes decide which of Weft's libraries it links.

# Unoptimised, so that they compile quickly, and with their assertions on.
set(options $<IF:$<BOOL:${MSVC}>,/Od,-O0> -UNDEBUG -DWEFT_CONST_GET)

function(weft_docs_target_defaults target)
    target_link_libraries(${target} PRIVATE weft::core)
    target_compile_options(${target} PRIVATE ${options})
    set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF CXX_SCAN_FOR_MODULES OFF)
endfunction()

# Only weft.hpp is precompiled, so a program that forgets a standard header still fails.
file(CONFIGURE OUTPUT precompiled.cpp CONTENT "")
add_library(docs_precompiled OBJECT EXCLUDE_FROM_ALL "${CMAKE_CURRENT_BINARY_DIR}/precompiled.cpp")
weft_docs_target_defaults(docs_precompiled)
target_precompile_headers(docs_precompiled PRIVATE <weft/weft.hpp>)

function(weft_add_docs_program name code)
    set(modules "")
    foreach(module IN ITEMS tbb io net inspector)
        if(code MATCHES "#include <weft/${module}\\.hpp>")
            list(APPEND modules weft::${module})
        endif()
    endforeach()
    if(code MATCHES "#include <weft/(weft\\.h|c\\.hpp)>")
        list(APPEND modules weft::c)
    endif()
    weft_lacks_module(lacking ${name} ${modules})
    if(lacking)
        return()
    endif()

    # Each program has a directory of its own for the files that it writes. Its source is touched
    # only when it changes, so that editing a page's prose rebuilds little.
    set(directory "${CMAKE_CURRENT_BINARY_DIR}/programs/${name}")
    file(CONFIGURE OUTPUT "${directory}/main.cpp" CONTENT "@code@" @ONLY)
    add_executable(${name} "${directory}/main.cpp")
    weft_docs_target_defaults(${name})
    target_link_libraries(${name} PRIVATE ${modules})
    # A module may add compiler flags, which would not match the precompiled header's.
    if(NOT modules AND code MATCHES "#include <weft/weft\\.hpp>")
        target_precompile_headers(${name} REUSE_FROM docs_precompiled)
    endif()
    add_test(NAME ${name} COMMAND ${name} WORKING_DIRECTORY "${directory}")
    set_tests_properties(${name} PROPERTIES LABELS docs TIMEOUT 60)
endfunction()

# The text is never held in a list, where its semicolons and brackets would be syntax.
function(weft_add_docs_page page)
    cmake_path(GET page STEM stem)
    string(MAKE_C_IDENTIFIER "docs_${stem}" stem)
    string(TOLOWER "${stem}" stem)
    file(READ "${page}" text)
    set(count 0)
    while(text MATCHES "```cpp[ \r]*\n(.*)")
        set(text "${CMAKE_MATCH_1}")
        string(FIND "${text}" "```" length)
        if(length EQUAL -1)
            message(FATAL_ERROR "${page} has a cpp block that is never closed.")
        endif()
        string(SUBSTRING "${text}" 0 ${length} code)
        string(SUBSTRING "${text}" ${length} -1 text)
        if(code MATCHES "int main")
            math(EXPR count "${count} + 1")
            weft_add_docs_program(${stem}_${count} "${code}")
        endif()
    endwhile()
endfunction()

file(GLOB pages CONFIGURE_DEPENDS "${weft_SOURCE_DIR}/README.md" *.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${pages})
foreach(page IN LISTS pages)
    weft_add_docs_page("${page}")
endforeach()
