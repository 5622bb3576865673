# An overlay port that builds the checkout it is in.
get_filename_component(SOURCE_PATH "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

vcpkg_check_features(OUT_FEATURE_OPTIONS options
    FEATURES c WEFT_C inspector WEFT_INSPECTOR io WEFT_IO net WEFT_NET tbb WEFT_TBB)
if("c" IN_LIST FEATURES)
    # weft::c is a shared library whatever the triplet says.
    set(VCPKG_POLICY_DLLS_IN_STATIC_LIBRARY enabled)
endif()

# weft::mpi must be built with the MPI of the machine that runs it.
vcpkg_cmake_configure(SOURCE_PATH "${SOURCE_PATH}"
    OPTIONS ${options} -DBUILD_TESTING=OFF -DWEFT_BUILD_EXAMPLES=OFF -DWEFT_MPI=OFF)
vcpkg_cmake_install()
vcpkg_cmake_config_fixup(CONFIG_PATH lib/cmake/weft)
vcpkg_fixup_pkgconfig()
vcpkg_copy_pdbs()

file(REMOVE_RECURSE "${CURRENT_PACKAGES_DIR}/debug/include" "${CURRENT_PACKAGES_DIR}/debug/share"
    "${CURRENT_PACKAGES_DIR}/share/doc")
file(INSTALL "${CMAKE_CURRENT_LIST_DIR}/usage" DESTINATION "${CURRENT_PACKAGES_DIR}/share/${PORT}")
vcpkg_install_copyright(FILE_LIST "${SOURCE_PATH}/LICENSE")
