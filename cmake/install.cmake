# The shared library, and what `make install` and `make package` put where.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(packaging ${PROJECT_SOURCE_DIR}/packaging)
set(made ${PROJECT_BINARY_DIR}/packaging)

file(READ include/vivace.h header)
string(REGEX MATCH "VIVACE_VERSION \"(([0-9]+\\.[0-9]+)\\.[0-9]+)\"" version "${header}")
set(version ${CMAKE_MATCH_1})
set(abi_version ${CMAKE_MATCH_2}) # the public structs may grow with each minor version

# It is linked from the static library's objects, so nothing is compiled twice.
add_library(libvivace_shared SHARED EXCLUDE_FROM_ALL $<TARGET_OBJECTS:libvivace>)
foreach(width ${widths})
  target_sources(libvivace_shared PRIVATE $<TARGET_OBJECTS:kernels_${width}>)
endforeach()
set_target_properties(libvivace_shared PROPERTIES
  OUTPUT_NAME vivace VERSION ${version} SOVERSION ${abi_version}
  LINK_DEPENDS ${packaging}/exports.map LIBRARY_OUTPUT_DIRECTORY ${made})
target_link_libraries(libvivace_shared PRIVATE libvivace)
target_link_options(libvivace_shared PRIVATE
  LINKER:--version-script=${packaging}/exports.map LINKER:--as-needed LINKER:--no-undefined)

# Both descriptions find the installation from their own place, so it can be moved.
file(RELATIVE_PATH lib_to_include ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
set(static_needs ${LIBRARY_NEEDS_LIBRARIES} ${CMAKE_DL_LIBS} pthread m)
list(JOIN static_needs " -l" static_flags)
configure_file(${packaging}/vivace.pc.in ${made}/vivace.pc @ONLY)
configure_file(${packaging}/vivace-config.cmake.in ${made}/vivace-config.cmake @ONLY)
write_basic_package_version_file(${made}/vivace-config-version.cmake
  VERSION ${version} COMPATIBILITY SameMinorVersion)

add_custom_target(installable
  COMMAND python3 -B ${packaging}/from_help.py $<TARGET_FILE:vivace> ${made} VERBATIM)
add_dependencies(installable vivace libvivace_shared)

install(TARGETS vivace vivace-render)
if(TARGET vivace-view)
  install(TARGETS vivace-view)
endif()
if(TARGET vivace-mpi)
  add_dependencies(installable vivace-mpi)
  set_target_properties(vivace-mpi PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS vivace-mpi COMPONENT mpi)
endif()
install(TARGETS libvivace libvivace_shared)
install(FILES include/vivace.h TYPE INCLUDE)
install(FILES ${made}/vivace.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
install(FILES ${made}/vivace-config.cmake ${made}/vivace-config-version.cmake
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/vivace)
install(FILES LICENSE TYPE DOC RENAME copyright)
install(DIRECTORY docs/ TYPE DOC)
install(FILES ${made}/vivace.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${made}/vivace.bash RENAME vivace
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES ${made}/vivace.fish DESTINATION ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)
# Debian's zsh looks in a folder of its own under /usr, and in the usual one elsewhere.
install(CODE "
  set(zsh_folder site-functions)
  if(CMAKE_INSTALL_PREFIX MATCHES \"(^|_CPack_Packages.*)/usr/?$\" AND EXISTS /etc/debian_version)
    set(zsh_folder vendor-completions)
  endif()")
install(FILES ${made}/vivace.zsh RENAME _vivace
        DESTINATION "${CMAKE_INSTALL_DATADIR}/zsh/\${zsh_folder}")

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_VERSION ${version})
set(CPACK_PACKAGE_CONTACT "The vivace project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "exact and fast Game of Life engine")
set(CPACK_PACKAGE_DESCRIPTION "The vivace command, and its C library with the header.")
# The package leaves out vivace-mpi, which each cluster builds against its own MPI.
set(CPACK_INSTALL_CMAKE_PROJECTS ${PROJECT_BINARY_DIR} vivace Unspecified /)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
# For a Makefile, CPack would first build every test and benchmark.
set(CPACK_CMAKE_GENERATOR Ninja)
include(CPack)
