# One run of the compiler checks every case of a file, as a run for each would take a minute.
if(MSVC)
    set(options /nologo /std:c++20 /EHsc /Zs)
else()
    set(options -std=c++20 -fsyntax-only)
endif()
if(CMAKE_CXX_COMPILER_ID MATCHES "Clang" AND NOT MSVC)
    list(APPEND options -ferror-limit=0)
endif()
foreach(cases IN ITEMS misuse system_misuse)
    add_test(NAME ${cases}_test COMMAND "${CMAKE_COMMAND}"
        "-DCOMPILE=${CMAKE_CXX_COMPILER};${options};-I${weft_SOURCE_DIR}/include"
        "-DSOURCE=${CMAKE_CURRENT_SOURCE_DIR}/${cases}.cpp"
        -P "${CMAKE_CURRENT_SOURCE_DIR}/ExpectMessages.cmake")
    set_tests_properties(${cases}_test PROPERTIES LABELS compile_fail)
endforeach()
