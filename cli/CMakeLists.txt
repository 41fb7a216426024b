pkg_check_modules(COMMAND_NEEDS REQUIRED IMPORTED_TARGET popt jansson)

file(GLOB command_sources CONFIGURE_DEPENDS *.c)
list(FILTER command_sources EXCLUDE REGEX "/(main|render).c$")
add_library(command_line STATIC ${command_sources})
target_include_directories(command_line INTERFACE .)
target_link_libraries(command_line PUBLIC libvivace PkgConfig::COMMAND_NEEDS)

add_executable(vivace main.c)
add_executable(vivace-render render.c)
foreach(program vivace vivace-render)
  set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  target_link_libraries(${program} PRIVATE command_line)
endforeach()
add_dependencies(vivace vivace-render)

# Loading shared libraries is a quarter of a short run. Even libm is 5%, so only the companions
# call it.
option(VIVACE_QUICK_START "Link the command with static libraries where they are installed" ON)
if(VIVACE_QUICK_START AND NOT CMAKE_CROSSCOMPILING)
  target_link_libraries(vivace PRIVATE libvivace c) # for ldexp, which libm has too
  foreach(name popt jansson gmp nettle)
    find_library(${name}_archive lib${name}.a)
    if(${name}_archive)
      target_link_libraries(vivace PRIVATE ${${name}_archive})
    endif()
  endforeach()
  target_link_options(vivace PRIVATE LINKER:--as-needed LINKER:--gc-sections)
endif()
