weft_lacks_module(lacking js_native weft::io weft::net)
if(lacking)
    return()
endif()

# bindings/js/check builds and runs it.
add_executable(js_native EXCLUDE_FROM_ALL native.cpp)
weft_target_defaults(js_native)
target_link_libraries(js_native PRIVATE weft::io weft::net)
target_compile_options(js_native PRIVATE ${WEFT_TEST_OPTIONS})
