weft_add_test(flow_test LIBRARIES weft_test_support
    SOURCES bubbling_test.cpp changes_test.cpp groups_test.cpp memory_test.cpp states_test.cpp
            timers_test.cpp)

if(NOT EMSCRIPTEN)
    weft_add_test(flow_model_test SOURCES model_test.cpp LABELS threads)
endif()

weft_add_test(flow_files_test SOURCES files_test.cpp LIBRARIES weft::io)
if(TARGET flow_files_test)
    target_compile_definitions(flow_files_test PRIVATE
        "WEFT_GOLDEN=\"${weft_SOURCE_DIR}/tests/io/golden\"")
endif()

function(flow_refuses case message)
    string(TOLOWER ${case} name)
    weft_add_compile_fail_test(flow_refuses_${name} refused.cpp "${message}" ${case})
endfunction()
flow_refuses(TWO_ENUMS "enumerators of one enum")
flow_refuses(STATE_CALLBACK "need a callback that takes")
flow_refuses(LISTENER_PARAMETERS "takes .Entity at, Event&.")
flow_refuses(LISTENER_RESULT "returns a weft::Bubble, or nothing")
