weft_add_test(prefab_test SOURCES links_test.cpp editing_test.cpp random_test.cpp
    LIBRARIES weft_test_support)

weft_add_compile_fail_test(prefab_refuses_mutable_inherited refused.cpp "Inherited<const T>" MUTABLE)
