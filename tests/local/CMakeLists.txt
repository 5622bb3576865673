weft_add_test(local_test SOURCES entities_test.cpp pages_test.cpp reports_test.cpp)
weft_add_test(local_twin_test SOURCES twin_test.cpp LIBRARIES weft::io)
