# Installs the headers and the package files. Each library installs itself in weft_add_library().

include(CMakePackageConfigHelpers)

get_property(libraries GLOBAL PROPERTY WEFT_INSTALLED_LIBRARIES)
list(JOIN libraries ", " libraries_text)
configure_file("${CMAKE_CURRENT_LIST_DIR}/weft-config.cmake.in" weft-config.cmake @ONLY)
write_basic_package_version_file(weft-config-version.cmake COMPATIBILITY SameMinorVersion)

install(DIRECTORY include/weft TYPE INCLUDE)
install(FILES debuggers/weft_gdb.py debuggers/weft.natvis DESTINATION "${CMAKE_INSTALL_DATADIR}/weft")
install(FILES LICENSE DESTINATION "${CMAKE_INSTALL_DATADIR}/doc/weft")
install(FILES
    "${PROJECT_BINARY_DIR}/weft-config.cmake"
    "${PROJECT_BINARY_DIR}/weft-config-version.cmake"
    "${CMAKE_CURRENT_LIST_DIR}/WeftDependencies.cmake"
    DESTINATION "${CMAKE_INSTALL_LIBDIR}/cmake/weft")
