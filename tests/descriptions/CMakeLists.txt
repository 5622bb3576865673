weft_add_test(descriptions_test SOURCES enums_test.cpp containers_test.cpp prefabs_test.cpp
    failures_test.cpp walk_test.cpp)

weft_add_test(descriptions_io_test SOURCES files_test.cpp changes_test.cpp LIBRARIES weft::io io_sample)
if(TARGET descriptions_io_test)
    target_compile_definitions(descriptions_io_test PRIVATE
        "WEFT_IO_TESTS=\"${weft_SOURCE_DIR}/tests/io\"")
endif()

weft_add_fuzzer(enumerators_fuzzer SOURCES fuzzer.cpp CORPUS corpus)

weft_add_compile_fail_test(enum_refuse_struct refused.cpp "WEFT_ENUM is for enums" STRUCT)
weft_add_compile_fail_test(enum_refuse_late refused.cpp "before a type that holds" LATE)
weft_add_compile_fail_test(enum_refuse_long refused.cpp "up to 256 enumerators" LONG_LIST)
weft_add_compile_fail_test(fields_refuse_in_container refused.cpp "the member `a` has a type" INSIDE)
weft_add_compile_fail_test(for_each_field_refuse refused.cpp "needs a type with WEFT_FIELDS" WALK)
