weft_add_test(join_test
    SOURCES brute_force_test.cpp chains_test.cpp plans_test.cpp solutions_test.cpp text_test.cpp
        wildcards_test.cpp
    LIBRARIES weft_test_support)
weft_add_test(join_systems_test SOURCES systems_test.cpp LABELS threads)
weft_add_test(join_saves_test SOURCES saves_test.cpp LIBRARIES weft::io)
weft_add_fuzzer(join_text_fuzzer SOURCES fuzzer.cpp CORPUS corpus ARGS -max_len=5000)
