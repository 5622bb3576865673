weft_module(c)

# These are used if they are built. Without them, the functions that need them fail with a status.
set(optional_modules "")
foreach(module IN ITEMS tbb io net)
    if(TARGET weft::${module})
        list(APPEND optional_modules ${module})
    endif()
endforeach()
if(BUILD_SHARED_LIBS OR EMSCRIPTEN)
    # They are then not linked in, so the installed package must import them before this one.
    set(weft_module_dependencies MODULES ${optional_modules})
endif()

weft_add_library(c SHARED)
target_link_libraries(weft_c PRIVATE weft::core)
target_compile_definitions(weft_c PRIVATE WEFT_C_BUILDING WEFT_C_VERSION="${weft_VERSION}")
foreach(module IN LISTS optional_modules)
    string(TOUPPER ${module} name)
    target_link_libraries(weft_c PRIVATE weft::${module})
    target_compile_definitions(weft_c PRIVATE WEFT_C_HAS_${name})
endforeach()
# Every file includes the core's internals, which are most of the time that it takes to compile.
set_target_properties(weft_c PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(weft_c PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)

# The C interface only grows, so its version is independent of the C++ libraries'.
set_target_properties(weft_c PROPERTIES
    SOVERSION 1 VERSION 1.0.0 WINDOWS_EXPORT_ALL_SYMBOLS OFF)

# Only the C names are exported, so that the copy of weft::core inside cannot be mixed up with a
# host's. The library is never unloaded, as a host's world may hold pointers to its code.
if(APPLE)
    target_link_options(weft_c PRIVATE "LINKER:-exported_symbol,_weft_*")
elseif(UNIX AND NOT EMSCRIPTEN)
    set(exports "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
    target_link_options(weft_c PRIVATE "LINKER:--version-script=${exports}" "LINKER:-z,nodelete")
    set_property(TARGET weft_c APPEND PROPERTY LINK_DEPENDS "${exports}")
endif()

if(WEFT_INSTALL)
    # Paths are relative to the file itself, so that an installation can be moved.
    set(pkgconfig_directory "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig")
    cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR BASE_DIRECTORY "${pkgconfig_directory}"
               OUTPUT_VARIABLE relative_includedir)
    configure_file(weft.pc.in weft.pc @ONLY)
    install(FILES "${CMAKE_CURRENT_BINARY_DIR}/weft.pc"
            DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endif()
