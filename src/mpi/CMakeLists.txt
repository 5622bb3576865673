weft_module(mpi MODULES io LIBRARIES MPI)
weft_add_library(mpi)
target_link_libraries(weft_mpi PUBLIC weft::core weft_uses::MPI PRIVATE weft::io)
# As in weft::io: a failure unwinds to the entry point, and the core's internals are compiled once.
target_compile_options(weft_mpi PRIVATE $<IF:$<BOOL:${MSVC}>,/EHsc,-fexceptions>)
set_target_properties(weft_mpi PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(weft_mpi PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
