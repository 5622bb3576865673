weft_lacks_module(lacking "The tests of partitions" weft::mpi)
if(lacking)
    return()
endif()

# For Open MPI: as any user, with more ranks than cores, and through this machine's memory alone.
set(environment
    OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
    OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
    OMPI_MCA_hwloc_base_binding_policy=none OMPI_MCA_mpi_yield_when_idle=0
    OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_oob_tcp_if_include=lo
    OMPI_MCA_plm_rsh_agent=false OMPI_MCA_ess_singleton_isolated=1)
list(APPEND environment "LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/leaks.txt")
set(launch "${MPIEXEC_EXECUTABLE}" ${MPIEXEC_NUMPROC_FLAG})

file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
weft_add_test(mpi_test SOURCES main.cpp ${sources} LIBRARIES weft::mpi weft::io weft_test_support
    NO_PRECOMPILED)
set_target_properties(mpi_test PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
# Optimising them would take far longer than it saves.
target_compile_options(mpi_test PRIVATE $<IF:$<BOOL:${MSVC}>,/Od,-O0>)
target_compile_definitions(mpi_test PRIVATE "WEFT_MPI_TESTS=\"${CMAKE_CURRENT_SOURCE_DIR}\"")
add_test(NAME mpi_test_4_ranks COMMAND ${launch} 4 $<TARGET_FILE:mpi_test> --gtest_brief=1)

find_package(Python3 REQUIRED COMPONENTS Interpreter)
set(programs --tests $<TARGET_FILE:mpi_test>)
if(TARGET epidemic_alone)
    list(APPEND programs --epidemic $<TARGET_FILE:epidemic> --alone $<TARGET_FILE:epidemic_alone>)
endif()
add_test(NAME mpi_processes
    COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/processes.py" ${programs} -- ${launch})

set_tests_properties(mpi_test mpi_test_4_ranks mpi_processes PROPERTIES
    ENVIRONMENT "${environment}" LABELS mpi TIMEOUT 600)

weft_add_fuzzer(fuzz_checkpoint SOURCES fuzzer.cpp LIBRARIES weft::mpi weft::io
    CORPUS golden/v1 ARGS -max_len=4096 -malloc_limit_mb=64)
weft_add_compile_fail_test(partition_refuses_members_of_two_components refused.cpp
    "two or three numeric members of one component" TWO_COMPONENTS)
weft_add_compile_fail_test(partition_refuses_an_undescribed_event refused.cpp
    "needs WEFT_FIELDS" UNDESCRIBED_EVENT)
