find_package(Python3 3.10 QUIET COMPONENTS Interpreter)
if(NOT Python3_FOUND)
    message(STATUS "bench_driver is left out: could not find Python 3.10")
    return()
endif()

add_test(NAME bench_driver
    COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/driver_test.py")
set_tests_properties(bench_driver PROPERTIES
    ENVIRONMENT "PYTHONPATH=${weft_SOURCE_DIR}/bench/driver")
