# A host that embeds Weft and has its own nlohmann/json and its own cpp-httplib. `run` builds it with
# the host's cpp-httplib in one form and Weft's in the other.
cmake_minimum_required(VERSION 3.25)
project(host LANGUAGES CXX)

# As add_subdirectory() of that library would define it. The macro shows that Weft used this target.
add_library(nlohmann_json INTERFACE)
add_library(nlohmann_json::nlohmann_json ALIAS nlohmann_json)
target_compile_definitions(nlohmann_json INTERFACE THE_HOSTS_JSON)
set(CMAKE_DISABLE_FIND_PACKAGE_nlohmann_json ON)

add_subdirectory(../../.. weft)

add_executable(host main.cpp)
target_link_libraries(host PRIVATE weft::inspector)
if(HOSTS_HEADER_DIR)
    target_include_directories(host SYSTEM PRIVATE "${HOSTS_HEADER_DIR}")
else()
    find_package(PkgConfig REQUIRED)
    pkg_check_modules(hosts_httplib REQUIRED IMPORTED_TARGET cpp-httplib)
    target_link_libraries(host PRIVATE PkgConfig::hosts_httplib)
endif()

find_package(GTest REQUIRED)
add_executable(guards_test EXCLUDE_FROM_ALL ../../inspector/guards_test.cpp)
target_link_libraries(guards_test PRIVATE weft::inspector GTest::gmock GTest::gtest_main)
