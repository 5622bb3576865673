weft_add_test(schedule_test
    SOURCES commands_test.cpp events_test.cpp export_test.cpp large_values_test.cpp
            mistakes_test.cpp order_test.cpp systems_test.cpp time_test.cpp)

weft_add_test(schedule_planning_test SOURCES planning_test.cpp)

weft_add_test(schedule_allocation_test SOURCES allocation_test.cpp)

if(NOT EMSCRIPTEN)
    weft_add_test(schedule_threads_test LABELS threads
        SOURCES determinism_test.cpp rollback_test.cpp threads_test.cpp)
    set(schedules 16)
    if(CMAKE_CXX_FLAGS MATCHES "sanitize=")
        set(schedules 6)
    endif()
    target_compile_definitions(schedule_threads_test PRIVATE WEFT_TEST_SCHEDULES=${schedules}U)
    # A oneTBB that was built without ThreadSanitizer would only give it false alarms.
    if(TARGET weft::tbb AND NOT CMAKE_CXX_FLAGS MATCHES "sanitize=thread")
        foreach(test IN ITEMS schedule_allocation_test schedule_threads_test)
            target_link_libraries(${test} PRIVATE weft::tbb)
            target_compile_definitions(${test} PRIVATE WEFT_TEST_TBB)
        endforeach()
    endif()
endif()

function(schedule_refuses case message)
    string(TOLOWER ${case} name)
    weft_add_compile_fail_test(schedule_refuses_${name} refused.cpp "${message}" ${case})
endfunction()
schedule_refuses(GENERIC_CALLBACK "needs one fixed signature")
schedule_refuses(WORLD_IN_EACH "runs alone and once a step")
schedule_refuses(COMPONENT_IN_RUN "For components, use each")
schedule_refuses(WRITING_CONDITION "a run condition only reads")
