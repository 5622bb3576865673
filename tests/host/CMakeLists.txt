# `run` has the checks that need other people's headers and tools.

file(GLOB headers CONFIGURE_DEPENDS RELATIVE "${weft_SOURCE_DIR}/include"
    "${weft_SOURCE_DIR}/include/weft/*.hpp")
list(TRANSFORM headers REPLACE ".+" "#include <\\0>\n")
list(JOIN headers "" includes)
file(CONFIGURE OUTPUT every_header.hpp CONTENT "@includes@" @ONLY)

# The first file brings in the standard headers through one of libstdc++'s own.
include(CheckIncludeFileCXX)
check_include_file_cxx(bits/c++config.h WEFT_HAS_LIBSTDCXX)
if(WEFT_HAS_LIBSTDCXX)
    weft_add_test(macros_test NO_PRECOMPILED SOURCES macros_test.cpp)
    target_include_directories(macros_test PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
endif()

if(CMAKE_NM AND CMAKE_SYSTEM_NAME STREQUAL "Linux")
    set(libraries "")
    foreach(name IN ITEMS core tbb io net inspector)
        if(TARGET weft_${name})
            list(APPEND libraries $<TARGET_FILE:weft_${name}>)
        endif()
    endforeach()
    add_test(NAME libraries_export_no_data
        COMMAND "${CMAKE_COMMAND}" "-DNM=${CMAKE_NM}" "-DLIBRARIES=${libraries}"
                -P "${CMAKE_CURRENT_SOURCE_DIR}/ExpectNoData.cmake")
endif()
