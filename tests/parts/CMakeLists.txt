weft_lacks_module(lacking "The tests of parts of worlds" weft::io)
if(lacking)
    return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
weft_add_test(parts_test SOURCES ${sources} LIBRARIES io_sample weft_test_support)
target_compile_definitions(parts_test PRIVATE "WEFT_IO_TESTS=\"${weft_SOURCE_DIR}/tests/io\"")

add_executable(parts_resume resume.cpp)
weft_target_defaults(parts_resume)
target_compile_options(parts_resume PRIVATE ${WEFT_TEST_OPTIONS})
target_link_libraries(parts_resume PRIVATE weft::io)
add_test(NAME parts_stream_out COMMAND parts_resume start)
add_test(NAME parts_stream_in_a_new_process COMMAND parts_resume continue)
set_tests_properties(parts_stream_out PROPERTIES FIXTURES_SETUP parts_saved)
set_tests_properties(parts_stream_in_a_new_process PROPERTIES FIXTURES_REQUIRED parts_saved)

# Not a test: it prints the times that docs/streaming.md quotes.
add_executable(parts_scale EXCLUDE_FROM_ALL scale.cpp)
weft_target_defaults(parts_scale)
target_link_libraries(parts_scale PRIVATE weft::io)
