if(NOT TARGET outpost)
    return()
endif()
weft_add_test(outpost_test LIBRARIES outpost_game)

find_package(Python3 REQUIRED COMPONENTS Interpreter)
add_test(NAME outpost_processes
    COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/processes_test.py"
            $<TARGET_FILE:outpost>)
set_tests_properties(outpost_processes PROPERTIES LABELS example TIMEOUT 300)
