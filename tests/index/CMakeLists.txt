weft_add_test(index_test
    SOURCES freshness.cpp keys.cpp lookup.cpp memory.cpp sorted.cpp space.cpp
    LIBRARIES weft_test_support)
weft_add_test(index_files_test SOURCES files.cpp LIBRARIES weft::io)
weft_add_test(index_threads_test SOURCES threads.cpp LABELS threads)

weft_add_compile_fail_test(index_refuses_generic_key refused.cpp "a key is a member" GENERIC_KEY)
weft_add_compile_fail_test(index_refuses_unhashable refused.cpp "needs a key with std::hash" UNHASHABLE)
weft_add_compile_fail_test(index_refuses_mixed_axes refused.cpp "numbers of one component" MIXED_AXES)
