# Defines Weft's libraries. An optional module's src/<module>/CMakeLists.txt reads:
#
#   weft_module(io HEADERS nlohmann_json LIBRARIES zstd)
#   weft_add_library(io)
#   target_link_libraries(weft_io
#       PUBLIC weft::core PRIVATE $<BUILD_INTERFACE:weft_uses::nlohmann_json> weft_uses::zstd)

# weft_target_defaults(<target>)
#
# Compiles a target as standard C++20 with the project's warnings. Its users inherit neither.
function(weft_target_defaults target)
    target_compile_features(${target} PRIVATE cxx_std_20)
    set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF CXX_SCAN_FOR_MODULES OFF)
    if(MSVC)
        target_compile_options(${target} PRIVATE /W4 /utf-8 $<$<BOOL:${WEFT_WERROR}>:/WX>)
    else()
        target_compile_options(${target} PRIVATE
            -Wall -Wextra -Wconversion $<$<BOOL:${WEFT_WERROR}>:-Werror>)
    endif()
    if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
        # When optimising, GCC 12 sees an overlap in "text" + std::string where there is none.
        target_compile_options(${target} PRIVATE $<$<NOT:$<CONFIG:Debug>>:-Wno-restrict>)
    endif()
endfunction()

# weft_module(<module> <arguments of weft_find_dependencies>...)
#
# Declares the option WEFT_<MODULE> (AUTO, ON or OFF) and finds the module's dependencies. Returns
# from the calling file if the module is off. A missing dependency switches it off under AUTO and
# fails the configure step under ON.
macro(weft_module module)
    _weft_resolve_module(${module} ${ARGN})
    if(NOT weft_module_enabled)
        return()
    endif()
endmacro()

function(_weft_resolve_module module)
    string(TOUPPER "WEFT_${module}" option)
    set(${option} AUTO CACHE STRING "Build weft::${module}: AUTO, ON or OFF")
    string(TOUPPER "${${option}}" choice)
    if(NOT choice MATCHES "^(AUTO|ON|OFF|TRUE|FALSE|YES|NO|1|0)$")
        message(FATAL_ERROR "${option} is '${${option}}', but must be AUTO, ON or OFF.")
    endif()

    set(weft_module_enabled FALSE PARENT_SCOPE)
    if(NOT choice)
        return()
    endif()
    weft_find_dependencies(missing ${ARGN})
    if(NOT missing)
        set(weft_module_enabled TRUE PARENT_SCOPE)
        set(weft_module_dependencies ${ARGN} PARENT_SCOPE)
    elseif(choice STREQUAL "AUTO")
        message(STATUS "weft::${module} is off: could not find ${missing}")
    else()
        message(FATAL_ERROR "weft::${module} needs ${missing}, which could not be found. "
                            "Install it, or configure with -D${option}=OFF.")
    endif()
endfunction()

# weft_add_library(<name> [SHARED] [SOURCES <file>...])
#
# Adds the target weft_<name> and its alias weft::<name>, with install and export rules. SOURCES
# defaults to the .cpp files of the current directory. Without SHARED, or on a platform that has no
# shared libraries, BUILD_SHARED_LIBS decides. The caller links it, to third parties PRIVATE.
function(weft_add_library name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "SHARED" "" "SOURCES")
    if(NOT arg_SOURCES)
        file(GLOB arg_SOURCES CONFIGURE_DEPENDS *.cpp)
    endif()
    set(target weft_${name})
    get_property(platform_has_shared GLOBAL PROPERTY TARGET_SUPPORTS_SHARED_LIBS)
    if(arg_SHARED AND platform_has_shared)
        add_library(${target} SHARED ${arg_SOURCES})
    else()
        add_library(${target} ${arg_SOURCES})
    endif()
    add_library(weft::${name} ALIAS ${target})

    weft_target_defaults(${target})
    # Its code is position-independent, but is no plugin's: see detail/reflect/binary.hpp.
    target_compile_definitions(${target} PRIVATE WEFT_BUILDING)
    target_include_directories(${target}
        PUBLIC "$<BUILD_INTERFACE:${weft_SOURCE_DIR}/include>"
               "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>"
        PRIVATE "${weft_SOURCE_DIR}/src")
    set_target_properties(${target} PROPERTIES
        EXPORT_NAME ${name}
        VERSION ${weft_VERSION}
        SOVERSION ${weft_VERSION_MAJOR}.${weft_VERSION_MINOR}
        POSITION_INDEPENDENT_CODE ON
        CXX_VISIBILITY_PRESET default
        WINDOWS_EXPORT_ALL_SYMBOLS ON)
    if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
        # In position-independent code GCC would otherwise inline no exported function.
        target_compile_options(${target} PRIVATE -fno-semantic-interposition)
    endif()
    if(NOT MSVC)
        # Values and input may be infinite or NaN, whatever the embedding project assumes of its own.
        target_compile_options(${target} PRIVATE -fno-finite-math-only -fsigned-zeros)
    endif()
    if(WEFT_FUZZ)
        target_compile_options(${target} PRIVATE -fsanitize=fuzzer-no-link)
    endif()

    if(NOT weft_IS_TOP_LEVEL)
        # The embedding project's warning flags do not apply to Weft's headers.
        set_target_properties(${target} PROPERTIES SYSTEM ON)
    endif()
    if(WEFT_INSTALL)
        _weft_install_library(${name})
    elseif(NOT weft_IS_TOP_LEVEL)
        # The embedding project compiles only the libraries that it links.
        set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL ON)
    endif()
endfunction()

# Installs a library with two files that weft-config.cmake reads: weft-<name>-targets.cmake, and
# weft-<name>-dependencies.cmake, which repeats the search made by weft_module().
function(_weft_install_library name)
    set(target weft_${name})
    set(destination "${CMAKE_INSTALL_LIBDIR}/cmake/weft")
    set_property(GLOBAL APPEND PROPERTY WEFT_INSTALLED_LIBRARIES ${name})
    set_property(TARGET ${target} APPEND PROPERTY
        INSTALL_RPATH "$<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>")
    install(TARGETS ${target} EXPORT weft-${name}-targets)
    install(EXPORT weft-${name}-targets NAMESPACE weft:: DESTINATION "${destination}")

    cmake_parse_arguments(needs "" "" "LIBRARIES;HEADERS;PACKAGES;PKG_CONFIG;MODULES"
        ${weft_module_dependencies})
    get_target_property(type ${target} TYPE)
    if(type STREQUAL "SHARED_LIBRARY")
        # It is already linked to its third-party libraries, so its users need not find them,
        # except for MPI, which they call too.
        list(FILTER needs_LIBRARIES INCLUDE REGEX "^MPI$")
        set(needs_PACKAGES "")
        set(needs_PKG_CONFIG "")
    endif()
    set(snippet "${CMAKE_CURRENT_BINARY_DIR}/weft-${name}-dependencies.cmake")
    configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/weft-dependencies.cmake.in" "${snippet}" @ONLY)
    install(FILES "${snippet}" DESTINATION "${destination}")
endfunction()
