if(NOT UNIX OR EMSCRIPTEN)
    return()
endif()

# With a static weft::core, the plugin and its host each have a copy of the library.
add_library(weft_test_plugin MODULE plugin.cpp)
weft_target_defaults(weft_test_plugin)
target_compile_options(weft_test_plugin PRIVATE ${WEFT_TEST_OPTIONS})
target_link_libraries(weft_test_plugin PRIVATE weft::core)

weft_add_test(plugin_test NO_PRECOMPILED SOURCES host_test.cpp LIBRARIES ${CMAKE_DL_LIBS})
target_compile_definitions(plugin_test PRIVATE WEFT_PLUGIN_PATH="$<TARGET_FILE:weft_test_plugin>")
add_dependencies(plugin_test weft_test_plugin)
set_target_properties(weft_test_plugin plugin_test PROPERTIES
    CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
