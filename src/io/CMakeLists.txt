weft_module(io HEADERS nlohmann_json LIBRARIES xxhash zstd)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
weft_add_library(io SOURCES ${sources})
target_link_libraries(weft_io
    PUBLIC weft::core
    PRIVATE $<BUILD_INTERFACE:weft_uses::nlohmann_json> weft_uses::xxhash weft_uses::zstd)
# The readers unwind to their entry point on bad input, whatever the embedding project's flags.
target_compile_options(weft_io PRIVATE $<IF:$<BOOL:${MSVC}>,/EHsc,-fexceptions>)
# Nearly every file includes the core's internals, which are most of the time that it takes to compile.
set_target_properties(weft_io PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 9)
if(WEFT_FEW_UNITS)
    set_target_properties(weft_io PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
endif()
target_compile_options(weft_io PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
