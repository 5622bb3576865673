include(httplib.cmake)
set(WEFT_HTTPLIB_DIR "" CACHE PATH "A folder with cpp-httplib's single header, for weft::inspector")
set(search "")
if(NOT WEFT_HTTPLIB_DIR)
    set(search HEADERS cpp-httplib)
endif()
weft_module(inspector ${search} PACKAGES Threads MODULES io)

weft_inspect_httplib(httplib_directories httplib_library)
if(httplib_library)
    list(APPEND weft_module_dependencies LIBRARIES cpp-httplib)
endif()
weft_add_library(inspector)
if(httplib_library)
    target_link_libraries(weft_inspector PRIVATE weft_uses::cpp-httplib ${CMAKE_DL_LIBS})
    target_compile_definitions(weft_inspector PRIVATE "WEFT_HTTPLIB_LIBRARY=\"${httplib_library}\"")
else()
    # The header alone, without the TLS and compression libraries that its target may bring.
    target_include_directories(weft_inspector SYSTEM PRIVATE "${httplib_directories}")
endif()

file(GLOB page CONFIGURE_DEPENDS page/*.html page/*.css page/*.js)
set(embedded "${CMAKE_CURRENT_BINARY_DIR}/assets.cpp")
add_custom_command(OUTPUT "${embedded}"
    COMMAND "${CMAKE_COMMAND}" "-DFILES=${page}" "-DOUTPUT=${embedded}"
            -P "${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake"
    DEPENDS ${page} embed.cmake
    COMMENT "Embedding the inspector's page"
    VERBATIM)
target_sources(weft_inspector PRIVATE "${embedded}")

target_link_libraries(weft_inspector
    PUBLIC weft::core PRIVATE weft::io Threads::Threads $<$<PLATFORM_ID:Windows>:ws2_32>)
# A bad request unwinds to where it is answered, whatever the embedding project's flags.
target_compile_options(weft_inspector PRIVATE $<IF:$<BOOL:${MSVC}>,/EHsc,-fexceptions>)

# Most files include the core's internals, which are most of the time that they take to compile.
set_target_properties(weft_inspector PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 32)
set_source_files_properties(httplib_clash.cpp server.cpp sockets.cpp
    PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_compile_options(weft_inspector PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
