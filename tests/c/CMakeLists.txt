weft_lacks_module(lacking c_tests weft::c)
if(lacking)
    return()
endif()

function(weft_add_c_test name)
    add_executable(${name} ${ARGN})
    weft_target_defaults(${name})
    # A sanitizer's run-time support for the library's C++ comes only with the C++ driver.
    set_target_properties(${name} PROPERTIES
        C_STANDARD 11 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF LINKER_LANGUAGE CXX)
    target_compile_options(${name} PRIVATE $<$<NOT:$<BOOL:${MSVC}>>:-Wpedantic -Wstrict-prototypes>)
    target_link_libraries(${name} PRIVATE weft::c)
    add_test(NAME ${name} COMMAND ${name})
    set_tests_properties(${name} PROPERTIES TIMEOUT 300)
endfunction()

file(GLOB sources CONFIGURE_DEPENDS *.c)
weft_add_c_test(c_tests ${sources})
target_compile_definitions(c_tests PRIVATE
    HAS_IO=$<TARGET_EXISTS:weft::io> HAS_NET=$<TARGET_EXISTS:weft::net>
    HAS_TBB=$<TARGET_EXISTS:weft::tbb>)

weft_add_test(c_host_tests LIBRARIES weft::c)
target_compile_definitions(c_host_tests PRIVATE HAS_IO=$<TARGET_EXISTS:weft::io>)

# The manual's C program.
set(page "${weft_SOURCE_DIR}/docs/c-api.md")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${page}")
file(READ "${page}" text)
if(NOT text MATCHES "```c[ \r]*\n([^`]*)```")
    message(FATAL_ERROR "${page} has no c block.")
endif()
set(code "${CMAKE_MATCH_1}")
file(CONFIGURE OUTPUT manual.c CONTENT "@code@" @ONLY)
weft_add_c_test(c_manual "${CMAKE_CURRENT_BINARY_DIR}/manual.c")
