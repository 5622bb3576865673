# cmake -DNM=<nm> -DLIBRARIES=<list> -P ExpectNoData.cmake
#
# Fails if a library defines a variable that other libraries could refer to. CMake exports a DLL's
# functions by itself, but MSVC cannot import its data unless each declaration is marked.

execute_process(COMMAND "${NM}" --demangle --defined-only --extern-only ${LIBRARIES}
    OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
if(NOT symbols MATCHES " T weft::")
    message(FATAL_ERROR "${NM} listed none of Weft's functions.")
endif()
string(REGEX MATCHALL " [BDGRS] weft::[^\n]*" variables "${symbols}")
if(variables)
    list(JOIN variables "\n" variables)
    message(FATAL_ERROR "Make these inline constants, or reach them through a function:\n${variables}")
endif()
