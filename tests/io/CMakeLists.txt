weft_lacks_module(lacking "The tests of files" weft::io)
if(lacking)
    return()
endif()

# The types and the world that the tests, the fuzzers and the golden files share.
add_library(io_sample STATIC sample.cpp zoo.cpp)
weft_target_defaults(io_sample)
target_compile_options(io_sample PRIVATE ${WEFT_TEST_OPTIONS})
target_link_libraries(io_sample PUBLIC weft::io)

file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
weft_add_test(io_test SOURCES ${sources} LIBRARIES io_sample)
target_compile_definitions(io_test PRIVATE "WEFT_IO_TESTS=\"${CMAKE_CURRENT_SOURCE_DIR}\"")

add_executable(io_resume resume.cpp)
weft_target_defaults(io_resume)
target_compile_options(io_resume PRIVATE ${WEFT_TEST_OPTIONS})
target_link_libraries(io_resume PRIVATE io_sample)
add_test(NAME io_save_mid_run COMMAND io_resume start resume.weft)
add_test(NAME io_resume_in_a_new_process COMMAND io_resume continue resume.weft)
add_test(NAME io_resume_before_adding_systems COMMAND io_resume load-first resume.weft)
set_tests_properties(io_save_mid_run PROPERTIES FIXTURES_SETUP io_saved)
set_tests_properties(io_resume_in_a_new_process io_resume_before_adding_systems
    PROPERTIES FIXTURES_REQUIRED io_saved)

if(NOT MSVC)
    add_executable(io_odd_host odd_host.cpp)
    weft_target_defaults(io_odd_host)
    target_compile_options(io_odd_host PRIVATE ${WEFT_TEST_OPTIONS} -ffast-math)
    target_link_options(io_odd_host PRIVATE -ffast-math)
    target_link_libraries(io_odd_host PRIVATE io_sample)
    add_test(NAME io_under_fast_math COMMAND io_odd_host)
    if(EXISTS /usr/share/i18n/locales/ps_AF AND NOT CMAKE_CROSSCOMPILING)
        add_test(NAME io_make_locale COMMAND localedef -i ps_AF -f UTF-8 ./ps_AF.UTF-8)
        add_test(NAME io_under_a_locale COMMAND io_odd_host ps_AF.UTF-8)
        set_tests_properties(io_make_locale PROPERTIES FIXTURES_SETUP io_locale)
        set_tests_properties(io_under_a_locale PROPERTIES
            FIXTURES_REQUIRED io_locale ENVIRONMENT "LOCPATH=${CMAKE_CURRENT_BINARY_DIR}")
    endif()
endif()

if(WEFT_FUZZ)
    weft_find_dependencies(missing PKG_CONFIG libxxhash)
endif()
foreach(reader IN ITEMS save scene delta merge)
    weft_add_fuzzer(fuzz_${reader} SOURCES fuzz/${reader}.cpp LIBRARIES io_sample PkgConfig::libxxhash
        CORPUS golden ARGS -max_len=16384 -malloc_limit_mb=256)
endforeach()
if(TARGET fuzz_merge)
    target_compile_definitions(fuzz_merge PRIVATE "WEFT_GOLDEN=\"${CMAKE_CURRENT_SOURCE_DIR}/golden\"")
endif()

# Not a test: it prints the times and sizes that docs/files.md quotes.
add_executable(io_scale EXCLUDE_FROM_ALL scale.cpp)
weft_target_defaults(io_scale)
target_link_libraries(io_scale PRIVATE weft::io)
