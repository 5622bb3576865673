# The views are read only by Visual Studio. Their expressions are C++, though, so the test compiles
# them against the headers, with private members laid open, and runs them on a world.
find_package(Python3 3.10 QUIET COMPONENTS Interpreter)
if(NOT Python3_FOUND OR MSVC)
    message(STATUS "natvis_test is left out: it needs Python 3.10, and GCC or Clang")
    return()
endif()

# Made while configuring, so that the linter finds it too.
set(natvis "${weft_SOURCE_DIR}/debuggers/weft.natvis")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${natvis}" translate.py)
execute_process(COMMAND "${Python3_EXECUTABLE}" -B "${CMAKE_CURRENT_SOURCE_DIR}/translate.py" "${natvis}"
    OUTPUT_VARIABLE views COMMAND_ERROR_IS_FATAL ANY)
file(CONFIGURE OUTPUT views.inc CONTENT "@views@" @ONLY)

weft_add_test(natvis_test NO_PRECOMPILED)
target_include_directories(natvis_test SYSTEM PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_compile_options(natvis_test PRIVATE -fno-access-control)
