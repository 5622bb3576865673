weft_add_test(world_test
    SOURCES allocation_test.cpp arguments_test.cpp clearing_test.cpp exhaustion_test.cpp
            lifetime_test.cpp mistakes_test.cpp modules.cpp moved_test.cpp
            mutable_get_test.cpp reports_test.cpp
    LIBRARIES weft_test_support)
set_source_files_properties(mutable_get_test.cpp PROPERTIES
    SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON)
weft_add_test(world_peaks_test SOURCES peaks_test.cpp LIBRARIES weft_test_support)
weft_add_test(world_threads_test SOURCES threads_test.cpp LABELS threads)
