find_package(Python3 3.10 QUIET COMPONENTS Interpreter)
find_program(WEFT_GDB gdb)
mark_as_advanced(WEFT_GDB)
if(NOT WEFT_GDB OR NOT Python3_FOUND OR NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
    message(STATUS "gdb_printers is left out: it needs Linux, GDB and Python 3.10")
    return()
endif()

# The programs have debug information even if the library has none, as with an installed release.
foreach(name IN ITEMS subject optimised other_release)
    add_executable(gdb_${name} ${name}.cpp)
    weft_target_defaults(gdb_${name})
    target_link_libraries(gdb_${name} PRIVATE weft::core)
    target_compile_options(gdb_${name} PRIVATE -g $<$<CXX_COMPILER_ID:Clang>:-fstandalone-debug>)
endforeach()
target_compile_options(gdb_subject PRIVATE -O0)
target_compile_options(gdb_other_release PRIVATE -O0)
target_compile_options(gdb_optimised PRIVATE -O2)

add_test(NAME gdb_printers
    COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/check_printers.py" "${WEFT_GDB}"
            "${weft_SOURCE_DIR}/debuggers/weft_gdb.py"
            $<TARGET_FILE:gdb_subject> $<TARGET_FILE:gdb_optimised>
            $<TARGET_FILE:gdb_other_release>)
set_tests_properties(gdb_printers PROPERTIES TIMEOUT 300)
