if(TARGET swarm_game)
    weft_add_test(swarm_test NO_PRECOMPILED LIBRARIES swarm_game weft::tbb)
endif()
