weft_add_test(world_test
    SOURCES allocation.cpp arguments.cpp clearing.cpp exhaustion.cpp lifetime.cpp mistakes.cpp
            modules.cpp moved.cpp mutable_get.cpp reports.cpp
    LIBRARIES weft_test_support)
set_source_files_properties(mutable_get.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
weft_add_test(world_peaks_test SOURCES peaks.cpp LIBRARIES weft_test_support)
weft_add_test(world_threads_test SOURCES threads.cpp LABELS threads)
