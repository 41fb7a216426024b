pkg_check_modules(VIEWER_NEEDS REQUIRED IMPORTED_TARGET libmicrohttpd)

# The page is part of the program: the assembler includes each of its files.
file(GLOB page_files CONFIGURE_DEPENDS page/*)
set(page_list "")
foreach(path ${page_files})
  get_filename_component(name ${path} NAME)
  string(MAKE_C_IDENTIFIER page_${name} symbol)
  string(APPEND page_list "PAGE_FILE(${symbol}, \"${name}\", \"${path}\")\n")
endforeach()
file(GENERATE OUTPUT page_files.inc CONTENT "${page_list}")
set_source_files_properties(page.c PROPERTIES OBJECT_DEPENDS "${page_files}")

file(GLOB viewer_sources CONFIGURE_DEPENDS *.c)
list(FILTER viewer_sources EXCLUDE REGEX "/(main|server).c$")
add_library(viewer STATIC ${viewer_sources})
target_include_directories(viewer INTERFACE . PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(viewer PUBLIC command_line)

add_executable(vivace-view main.c server.c)
set_target_properties(vivace-view PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(vivace-view PRIVATE viewer PkgConfig::VIEWER_NEEDS)
add_dependencies(vivace vivace-view)
