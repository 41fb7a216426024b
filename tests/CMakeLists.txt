pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

add_library(test_support STATIC reference.c support.c)
target_include_directories(test_support PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(test_support PUBLIC libvivace PkgConfig::CMOCKA)

# The oracle is not what the sanitizers are for, and would take most of their time.
set_source_files_properties(reference.c support.c PROPERTIES COMPILE_OPTIONS "-O3;-fno-sanitize=all")

# Each test_NAME.c is a program of its own, run in this folder.
file(GLOB test_sources CONFIGURE_DEPENDS test_*.c)
foreach(source ${test_sources})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE test_support)
  add_test(NAME ${name} COMMAND ${name} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
endforeach()

add_test(NAME example COMMAND acorn)
set_tests_properties(example PROPERTIES PASS_REGULAR_EXPRESSION "633 cells")

# The command is tested from outside. Debian's pytest belongs to the system's Python.
if(NOT CMAKE_CROSSCOMPILING)
  add_test(NAME cli COMMAND /usr/bin/python3 -B -m pytest -q -p no:cacheprovider cli
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(cli PROPERTIES ENVIRONMENT VIVACE=$<TARGET_FILE:vivace>)
endif()
