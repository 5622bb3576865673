# The driver runs random calls against a world and a naive reference; driver.hpp says how to add
# calls. RapidCheck and libFuzzer only differ in where the randomness comes from.
file(GLOB driver_sources CONFIGURE_DEPENDS driver/*.cpp)
add_library(weft_model STATIC ${driver_sources})
weft_target_defaults(weft_model)
target_compile_options(weft_model PRIVATE ${WEFT_TEST_OPTIONS}
    $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)
target_link_libraries(weft_model PUBLIC weft_test_support)
set_target_properties(weft_model PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

weft_add_test(model_test SOURCES properties_test.cpp LIBRARIES weft_model rapidcheck)
weft_add_fuzzer(model_fuzzer SOURCES fuzzer.cpp LIBRARIES weft_model ARGS -max_len=800)
