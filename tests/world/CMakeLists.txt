weft_add_test(world_test
    SOURCES allocation.cpp exhaustion.cpp lifetime.cpp mistakes.cpp modules.cpp reports.cpp
    LIBRARIES weft_test_support)
weft_add_test(world_threads_test SOURCES threads.cpp LABELS threads)
