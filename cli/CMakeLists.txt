pkg_check_modules(COMMAND_NEEDS REQUIRED IMPORTED_TARGET popt jansson)

file(GLOB command_sources CONFIGURE_DEPENDS *.c)
list(FILTER command_sources EXCLUDE REGEX "/main.c$")
add_library(command_line STATIC ${command_sources})
target_include_directories(command_line INTERFACE .)
target_link_libraries(command_line PUBLIC libvivace PkgConfig::COMMAND_NEEDS)

add_executable(vivace main.c)
set_target_properties(vivace PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(vivace PRIVATE command_line)
