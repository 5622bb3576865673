weft_module(io PACKAGES "nlohmann_json 3.11" PKG_CONFIG libxxhash libzstd)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
weft_add_library(io SOURCES ${sources})
target_link_libraries(weft_io
    PUBLIC weft::core
    PRIVATE nlohmann_json::nlohmann_json PkgConfig::libxxhash PkgConfig::libzstd)
# The readers unwind to their entry point on bad input, whatever the embedding project's flags.
target_compile_options(weft_io PRIVATE $<IF:$<BOOL:${MSVC}>,/EHsc,-fexceptions>)
# Nearly every file includes the core's internals, which are most of the time that it takes to compile.
set_target_properties(weft_io PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 9)
target_compile_options(weft_io PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
