# Each examples/<directory>/CMakeLists.txt is picked up, and declares its program with these.

# weft_example_needs(<name> <arguments of weft_find_dependencies>...)
#
# Finds an example's dependencies. If one is missing, says so and returns from the calling file;
# with WEFT_REQUIRE_EXAMPLES it fails the configure step instead.
macro(weft_example_needs name)
    weft_find_dependencies(missing ${ARGN})
    if(missing AND WEFT_REQUIRE_EXAMPLES)
        message(FATAL_ERROR "The example ${name} needs ${missing}, which could not be found.")
    elseif(missing)
        message(STATUS "The example ${name} is left out: could not find ${missing}")
        return()
    endif()
endmacro()

# weft_add_example(<name> [SOURCES <file>...] [LIBRARIES <target>...] [TEST_ARGS <argument>...])
#
# Adds a program linked with weft::core, and the test example_<name>, which runs it with TEST_ARGS
# and expects success. SOURCES defaults to the .cpp files of the current directory. An example that
# names an absent weft:: module is left out.
function(weft_add_example name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES;TEST_ARGS")
    weft_lacks_module(lacking ${name} ${arg_LIBRARIES})
    if(lacking)
        return()
    endif()
    if(NOT arg_SOURCES)
        file(GLOB arg_SOURCES CONFIGURE_DEPENDS *.cpp)
    endif()
    add_executable(${name} ${arg_SOURCES})
    weft_target_defaults(${name})
    target_link_libraries(${name} PRIVATE weft::core ${arg_LIBRARIES})
    if(BUILD_TESTING)
        add_test(NAME example_${name} COMMAND ${name} ${arg_TEST_ARGS})
        set_tests_properties(example_${name} PROPERTIES LABELS example TIMEOUT 300)
    endif()
endfunction()

add_compile_definitions(WEFT_CONST_GET)
weft_add_subdirectories()
