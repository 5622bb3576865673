# A oneTBB that was built without ThreadSanitizer would only give it false alarms, so the test has
# no `threads` label.
if(TARGET weft::tbb)
    weft_find_dependencies(missing LIBRARIES oneTBB)
    weft_add_test(tbb_test LIBRARIES weft::tbb weft_uses::oneTBB)
endif()
