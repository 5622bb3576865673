weft_example_needs(epidemic PACKAGES CLI11)

# Optimising the flag parser would take longer than compiling all the rest.
add_library(epidemic_support STATIC chart.cpp options.cpp)
weft_target_defaults(epidemic_support)
target_compile_options(epidemic_support PRIVATE $<IF:$<BOOL:${MSVC}>,/Od,-O0>)
target_link_libraries(epidemic_support PRIVATE CLI11::CLI11)

# A fused multiply-add rounds differently, and a compiler may use one for only some of a loop.
add_compile_options($<$<NOT:$<BOOL:${MSVC}>>:-ffp-contract=off>)
set(CMAKE_UNITY_BUILD ON)

set(arguments SOURCES main.cpp model.cpp TEST_ARGS --agents 2000 --steps 20 LIBRARIES epidemic_support)
if(TARGET weft::mpi)
    weft_add_example(epidemic ${arguments} weft::mpi)
    target_compile_definitions(epidemic PRIVATE EPIDEMIC_MPI)
    # What `epidemic` is where there is no MPI.
    weft_add_example(epidemic_alone ${arguments} TEST_ARGS --picture alone.svg)
else()
    weft_add_example(epidemic ${arguments})
endif()
