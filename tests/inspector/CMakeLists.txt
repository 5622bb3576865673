# The tests' client uses POSIX sockets.
if(NOT UNIX)
    return()
endif()

weft_add_test(inspector_test
    SOURCES editing_test.cpp guards_test.cpp looking_test.cpp timeline_test.cpp world_test.cpp
    LIBRARIES weft::inspector weft::io LABELS threads)

# The program that `run` shows to a browser.
if(TARGET weft::inspector)
    add_executable(inspector_host host.cpp)
    weft_target_defaults(inspector_host)
    target_compile_options(inspector_host PRIVATE ${WEFT_TEST_OPTIONS})
    target_link_libraries(inspector_host PRIVATE weft::inspector Threads::Threads)
endif()
