weft_example_needs(outpost PACKAGES SDL2 CLI11 PKG_CONFIG stb libenet)
weft_lacks_module(lacking outpost weft::io weft::net weft::inspector)
if(lacking)
    return()
endif()

# One translation unit for each folder compiles in a fraction of the time.
set(CMAKE_UNITY_BUILD ON)

file(GLOB sources CONFIGURE_DEPENDS rules/*.cpp)
add_library(outpost_rules MODULE ${sources})
weft_target_defaults(outpost_rules)
target_include_directories(outpost_rules PRIVATE .)
target_link_libraries(outpost_rules PRIVATE weft::core)

# All but the screen, the network and the command line, so that tests/outpost can link it.
add_library(outpost_game STATIC game.cpp streaming.cpp view/panels.cpp view/view.cpp)
weft_target_defaults(outpost_game)
target_include_directories(outpost_game PUBLIC .)
target_link_libraries(outpost_game PUBLIC weft::core weft::io)
target_compile_definitions(outpost_game PUBLIC
    OUTPOST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data" OUTPOST_RULES="$<TARGET_FILE:outpost_rules>")
add_dependencies(outpost_game outpost_rules)

file(GLOB sources CONFIGURE_DEPENDS app/*.cpp net/*.cpp)
weft_add_example(outpost
    SOURCES main.cpp view/canvas.cpp view/painter.cpp ${sources}
    LIBRARIES outpost_game weft::net weft::inspector SDL2::SDL2 CLI11::CLI11 PkgConfig::stb
              PkgConfig::libenet
    TEST_ARGS --headless --script "${CMAKE_CURRENT_SOURCE_DIR}/data/skirmish.json" --png example.png)
# Optimising the flag parser would take longer than compiling the rest of the game.
set_source_files_properties(app/options.cpp PROPERTIES
    COMPILE_OPTIONS $<IF:$<BOOL:${MSVC}>,/Od,-O0> SKIP_UNITY_BUILD_INCLUSION ON)
