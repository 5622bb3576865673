if(EMSCRIPTEN OR APPLE OR MSVC)
    return()
endif()

# With a static weft::core, each library has a copy of its own. The even builds of the rules keep
# the default visibility, under which GCC makes unique symbols.
function(add_test_library name source)
    add_library(${name} MODULE ${source})
    weft_target_defaults(${name})
    target_compile_options(${name} PRIVATE ${WEFT_TEST_OPTIONS})
    target_compile_definitions(${name} PRIVATE ${ARGN})
    target_link_libraries(${name} PRIVATE weft::core)
    set_target_properties(${name} PROPERTIES PREFIX "" SUFFIX ".plugin")
    add_dependencies(reload_libraries ${name})
endfunction()

add_custom_target(reload_libraries)
foreach(build RANGE 1 4)
    add_test_library(rules_${build} rules.cpp BUILD=${build})
endforeach()
foreach(build RANGE 1 2)
    add_test_library(story_${build} story.cpp BUILD=${build})
endforeach()
add_test_library(odd_shared odd.cpp OTHER_POSITION)
add_test_library(odd_renamed odd.cpp RENAMED)
add_test_library(odd_empty odd.cpp)
set_target_properties(rules_1 rules_3 PROPERTIES CXX_VISIBILITY_PRESET hidden)
if(NOT WIN32)
    foreach(name IN ITEMS rules_1 rules_3)
        target_compile_options(${name} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-gnu-unique>)
        target_link_options(${name} PRIVATE LINKER:--exclude-libs,ALL)
    endforeach()
endif()

weft_add_test(reload_test
    SOURCES reloads_test.cpp failures_test.cpp unloading_test.cpp own_loader_test.cpp flow_test.cpp
    LIBRARIES weft_test_support ${CMAKE_DL_LIBS})
weft_add_test(reload_files_test SOURCES files_test.cpp LIBRARIES weft::io ${CMAKE_DL_LIBS})
foreach(test IN ITEMS reload_test reload_files_test)
    if(TARGET ${test})
        target_compile_definitions(${test} PRIVATE LIBRARIES="${CMAKE_CURRENT_BINARY_DIR}")
        add_dependencies(${test} reload_libraries)
    endif()
endforeach()
if(TARGET reload_files_test AND NOT WIN32)
    # Its plugins then use the host's copy of the core, and could be bound to the host's templates.
    set_target_properties(reload_files_test PROPERTIES ENABLE_EXPORTS ON)
    # Each has a copy of the same globals, so only copies that differ in size are a fault.
    set_tests_properties(reload_files_test PROPERTIES ENVIRONMENT ASAN_OPTIONS=detect_odr_violation=1)
endif()

weft_add_fuzzer(library_image_fuzzer SOURCES fuzzer.cpp)
weft_add_compile_fail_test(plugin_refuses_other_setup refused.cpp "WEFT_PLUGIN needs a function")
