weft_module(net MODULES io LIBRARIES xxhash)
weft_add_library(net)
target_link_libraries(weft_net PUBLIC weft::core PRIVATE weft::io weft_uses::xxhash)
# As in weft::io: the readers unwind on bad input, and the core's internals are compiled once.
target_compile_options(weft_net PRIVATE $<IF:$<BOOL:${MSVC}>,/EHsc,-fexceptions>)
set_target_properties(weft_net PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(weft_net PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
