weft_add_test(fields_test SOURCES described_test.cpp move_only_test.cpp runtime_test.cpp text_test.cpp)

foreach(case IN ITEMS PLAIN BESIDE_ARRAY INHERITED EMPTY_BASE)
    string(TOLOWER ${case} name)
    weft_add_compile_fail_test(fields_refuse_missing_${name} refused.cpp
        "WEFT_FIELDS leaves out a member of Subject" MISSING_${case})
endforeach()
weft_add_compile_fail_test(fields_refuse_pointer refused.cpp "the member `a` has a type" POINTER)
weft_add_compile_fail_test(fields_refuse_late refused.cpp "before the type is first used" LATE)
