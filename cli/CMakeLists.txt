pkg_check_modules(COMMAND_NEEDS REQUIRED IMPORTED_TARGET popt jansson)

file(GLOB command_sources CONFIGURE_DEPENDS *.c)
add_executable(vivace ${command_sources})
set_target_properties(vivace PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(vivace PRIVATE libvivace PkgConfig::COMMAND_NEEDS)
