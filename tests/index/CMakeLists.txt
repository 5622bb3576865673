weft_add_test(index_test
    SOURCES freshness_test.cpp keys_test.cpp lookup_test.cpp memory_test.cpp
            sorted_test.cpp space_test.cpp
    LIBRARIES weft_test_support)
weft_add_test(index_files_test SOURCES files_test.cpp LIBRARIES weft::io)
weft_add_test(index_threads_test SOURCES threads_test.cpp LABELS threads)

weft_add_compile_fail_test(index_refuses_generic_key refused.cpp "a key is a member" GENERIC_KEY)
weft_add_compile_fail_test(index_refuses_unhashable refused.cpp "needs a key with std::hash" UNHASHABLE)
weft_add_compile_fail_test(index_refuses_mixed_axes refused.cpp "numbers of one component" MIXED_AXES)
