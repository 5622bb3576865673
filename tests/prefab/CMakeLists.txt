weft_add_test(prefab_test SOURCES links_test.cpp editing_test.cpp random_test.cpp
    LIBRARIES weft_test_support)

weft_add_compile_fail_test(prefab_refuses_mutable_inherited refused.cpp "Inherited<const T>" MUTABLE)

weft_add_test(prefab_files_test SOURCES files_test.cpp LIBRARIES weft::io)
if(TARGET prefab_files_test)
    target_compile_definitions(prefab_files_test PRIVATE
        "WEFT_GOLDEN=\"${weft_SOURCE_DIR}/tests/io/golden\"")

    # Not a test: it prints the times and sizes that docs/prefabs.md quotes.
    add_executable(prefab_scale EXCLUDE_FROM_ALL scale.cpp)
    weft_target_defaults(prefab_scale)
    target_link_libraries(prefab_scale PRIVATE weft::io)
endif()
