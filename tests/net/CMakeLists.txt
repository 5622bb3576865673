weft_lacks_module(lacking "The tests of replication" weft::net)
if(lacking)
    return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
# It replaces operator new, so it is a program of its own.
list(FILTER sources EXCLUDE REGEX "/allocation_test\\.cpp$")
weft_add_test(net_test SOURCES ${sources} LIBRARIES weft::net LABELS threads)
target_compile_definitions(net_test PRIVATE "WEFT_NET_TESTS=\"${CMAKE_CURRENT_SOURCE_DIR}\"")
weft_add_test(net_allocation_test SOURCES allocation_test.cpp LIBRARIES weft::net)

weft_add_fuzzer(fuzz_replica SOURCES fuzz/replica.cpp LIBRARIES weft::net weft::io
    CORPUS golden/feed ARGS -max_len=4096 -malloc_limit_mb=16)
weft_add_fuzzer(fuzz_ack SOURCES fuzz/ack.cpp LIBRARIES weft::net
    CORPUS golden/ack ARGS -max_len=1024 -malloc_limit_mb=16)

# Not a test: it prints the figures that docs/replication.md quotes.
add_executable(net_scale EXCLUDE_FROM_ALL scale.cpp)
weft_target_defaults(net_scale)
target_link_libraries(net_scale PRIVATE weft::net Threads::Threads)
