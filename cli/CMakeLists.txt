pkg_check_modules(COMMAND_NEEDS REQUIRED IMPORTED_TARGET popt jansson)

file(GLOB command_sources CONFIGURE_DEPENDS *.c)
list(FILTER command_sources EXCLUDE REGEX "/main.c$")
add_library(command_line STATIC ${command_sources})
target_include_directories(command_line INTERFACE .)
target_link_libraries(command_line PUBLIC libvivace PkgConfig::COMMAND_NEEDS)

add_executable(vivace main.c)
set_target_properties(vivace PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(vivace PRIVATE command_line)

# Loading shared libraries is a quarter of a short run. zlib stays shared, as it reads strangers'
# files and should get the system's fixes.
option(VIVACE_QUICK_START "Link the command with static libraries where they are installed" ON)
if(VIVACE_QUICK_START AND NOT CMAKE_CROSSCOMPILING)
  target_link_libraries(vivace PRIVATE libvivace)
  foreach(name popt jansson gmp png16 nettle)
    find_library(${name}_archive lib${name}.a)
    if(${name}_archive)
      target_link_libraries(vivace PRIVATE ${${name}_archive})
    endif()
  endforeach()
  target_link_options(vivace PRIVATE LINKER:--as-needed)
endif()
